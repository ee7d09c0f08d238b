//! The tables of intervals and tests.

use super::{Named, figures, numbers, tables, texts};
use crate::inference::{
    BootstrapDistribution, Comparison, ComparisonTable, ConfidenceInterval, ErrorDecomposition, JackknifeEstimate,
    McNemar, Optimism, OutOfBagScores, PermutationOutcome, PermutationScores, PredictionIntervals, SubgroupScores,
};

fn comparisons<'a>(all: impl Iterator<Item = &'a Comparison> + Clone) -> [Named; 6] {
    let intervals = all.clone().map(|comparison| comparison.interval(0.95).ok());
    [
        numbers("difference", all.clone().map(Comparison::difference)),
        numbers("standard error", all.clone().map(Comparison::standard_error)),
        numbers("low", intervals.clone().map(|interval| Some(interval?.low()))),
        numbers("high", intervals.map(|interval| Some(interval?.high()))),
        numbers("t", all.clone().map(Comparison::t)),
        numbers("p", all.map(Comparison::p_value)),
    ]
}

tables! {
    /// One row: the `difference`, its `standard error`, the `low` and `high` bounds at 95%, `t` and `p`.
    impl[] Comparison: |this| comparisons([this].into_iter());

    /// One row a pair: the `first` and `second` model, the columns of [`Comparison::to_table`], and the `Holm p`.
    impl[] ComparisonTable: |this| {
        let rows = this.rows().iter();
        [texts("first", rows.clone().map(|row| Some(row.names().0))), texts("second", rows.clone().map(|row| Some(row.names().1)))]
            .into_iter()
            .chain(comparisons(rows.clone().map(|row| row.comparison())))
            .chain([numbers("Holm p", rows.map(|row| row.adjusted_p_value()))])
    };

    /// One row: the `estimate`, the `low` and `high` bounds, and the `level`.
    impl[] ConfidenceInterval: |this| {
        figures([("estimate", this.estimate()), ("low", this.low()), ("high", this.high()), ("level", this.level())])
    };

    /// One row a `subgroup` or `horizon`: its `rows`, its score, the `low` and `high` bounds, and a `note` if it lacks any.
    impl[] SubgroupScores: |this| {
        let rows = this.rows().iter();
        let figure = |name: &str, index: usize| numbers(name, rows.clone().map(|row| row.figures()[index]));
        [
            texts(this.kind, rows.clone().map(|row| Some(row.name()))),
            numbers("rows", rows.clone().map(|row| row.n_rows() as f64)),
            figure(&this.title, 0),
            figure("low", 1),
            figure("high", 2),
            texts("note", rows.clone().map(|row| row.note())),
        ]
    };

    /// One row a prediction, with its `low` and `high` bounds.
    impl[] PredictionIntervals: |this| [numbers("low", this.low()), numbers("high", this.high())];

    /// One row: the `estimate`, its `bias` and its `standard error`.
    impl[] BootstrapDistribution: |this| {
        figures([("estimate", this.estimate()), ("bias", this.bias()), ("standard error", this.standard_error())])
    };

    /// One row: the `estimate`, its `bias` and its `standard error`.
    impl[] JackknifeEstimate: |this| {
        figures([("estimate", this.estimate()), ("bias", this.bias()), ("standard error", this.standard_error())])
    };

    /// One row: the `score` and `p`.
    impl[] PermutationScores: |this| figures([("score", this.score()), ("p", this.p_value())]);

    /// One row: the `statistic` and the two-sided `p`.
    impl[] PermutationOutcome: |this| figures([("statistic", this.statistic()), ("p", this.p_value())]);

    /// One row: the counts of rows with `only the first right` and `only the second right`, and `p`.
    impl[] McNemar: |this| {
        let (first, second) = this.disagreements();
        figures([("only the first right", first as f64), ("only the second right", second as f64), ("p", this.p_value())])
    };

    /// One row: the `bias` and the `corrected score`.
    impl[] Optimism: |this| figures([("bias", this.bias()), ("corrected score", this.corrected_score())]);

    /// One row: the `apparent`, `out of bag`, `.632` and `.632+` scores.
    impl[] OutOfBagScores: |this| figures([
        ("apparent", this.apparent()),
        ("out of bag", this.out_of_bag()),
        (".632", this.point_632()),
        (".632+", this.point_632_plus()),
    ]);

    /// One row: `bias squared`, `variance`, `noise` if it is known, and the `expected error`.
    impl[] ErrorDecomposition: |this| figures([
        ("bias squared", this.bias_squared()),
        ("variance", this.variance()),
        ("noise", this.noise().unwrap_or(f64::NAN)),
        ("expected error", this.expected_error()),
    ]);
}

//! The tables of confusion matrices and of curves over thresholds.

use std::fmt::Debug;

use super::{Named, numbers, printed, tables};
use crate::metrics::{
    CalibrationCurve, ClassCounts, ClassReport, ConfusionMatrix, NormalizedMatrix, PrecisionRecallCurve, RocCurve,
};

fn pairs<'a, Y: Debug + 'a>(name: &str, pairs: impl Iterator<Item = (&'a Y, &'a Y, f64)>) -> [Named; 3] {
    let (truth, predicted, values): (Vec<_>, Vec<_>, Vec<_>) = pairs.collect();
    [printed::column("truth", truth), printed::column("predicted", predicted), numbers(name, values)]
}

tables! {
    /// One row for each `truth` and `predicted` class that occur together, with their `count`.
    impl[Y: Debug] ConfusionMatrix<Y>: |this| pairs("count", this.pairs());

    /// One row for each `truth` and `predicted` class that occur together, with their `share`.
    impl[Y: Debug] NormalizedMatrix<Y>: |this| pairs("share", this.pairs());

    /// One row a `class`: its `precision`, `recall`, `F1` and `support`.
    impl[Y: Debug] ClassReport<Y>: |this| {
        let counts = this.0.class_counts().iter();
        [
            printed::column("class", this.0.classes()),
            numbers("precision", counts.clone().map(|counts| counts.precision().ok())),
            numbers("recall", counts.clone().map(|counts| counts.recall().ok())),
            numbers("F1", counts.clone().map(|counts| counts.f1().ok())),
            numbers("support", counts.map(ClassCounts::support)),
        ]
    };

    /// One row a `threshold`, with its `false positive rate` and `true positive rate`.
    impl[] RocCurve: |this| [
        numbers("threshold", this.thresholds()),
        numbers("false positive rate", this.false_positive_rates()),
        numbers("true positive rate", this.true_positive_rates()),
    ];

    /// One row a `threshold`, with its `precision` and `recall`.
    impl[] PrecisionRecallCurve: |this| {
        [numbers("threshold", this.thresholds()), numbers("precision", this.precisions()), numbers("recall", this.recalls())]
    };

    /// One row a bin: what was `predicted` and `observed`, and its `share` of the rows.
    impl[] CalibrationCurve: |this| {
        [numbers("predicted", this.predicted()), numbers("observed", this.observed()), numbers("share", this.shares())]
    };
}

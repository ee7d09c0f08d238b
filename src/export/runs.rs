//! The tables of cross-validations and searches.

use std::fmt::Debug;
use std::time::Duration;

use super::{Named, numbers, printed, tables, texts};
use crate::data::{Probabilities, Target};
use crate::evaluate::{Curve, HeldOut, Importances, Scores, Verdict};
use crate::search::{NestedScores, SearchRow, SearchTable, Tuned};
use crate::text::unquoted;

pub(super) fn mean_and_sd<'a>(
    title: &str,
    sd: &str,
    all: impl Iterator<Item = Option<&'a Scores>> + Clone,
) -> [Named; 2] {
    [numbers(title, all.clone().map(|scores| Some(scores?.mean()))), numbers(sd, all.map(|scores| scores?.fold_std()))]
}

fn predictions<Y: Debug>(
    sides: [&[Y]; 2],
    weights: Option<&[f64]>,
    probabilities: Option<&Probabilities<Y>>,
) -> Vec<Named> {
    // A column a class would be too many to use, and may not fit in memory.
    const MOST_CLASSES: usize = 255;
    let mut columns = [printed::columns("truth", sides[0]), printed::columns("predicted", sides[1])].concat();
    columns.extend(weights.map(|weights| numbers("weight", weights)));
    if let Some(table) = probabilities.filter(|table| table.classes().len() <= MOST_CLASSES) {
        let names = table.classes().iter().map(|class| format!("probability of {}", unquoted(&format!("{class:?}"))));
        columns.extend(names.zip(table.values().columns()).map(|(name, column)| numbers(name, column)));
    }
    columns
}

tables! {
    /// One row a value: its `fold`, from 1, or its `repeat` if pooled; its `test rows`; and the metric.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec![(); 4], [1.0, 3.0, 5.0, 9.0])?;
    /// let table = cross_val_score(&MeanBaseline, &data, KFold::new(2).in_order(), Mae)?.to_table();
    /// assert_eq!(table.column("MAE")?.as_numbers().unwrap(), [5.0, 5.0]);
    /// println!("{}", table.to_markdown());
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    impl[] Scores: |this| [
        match this.is_pooled() {
            true => numbers("repeat", 1..=this.values().len()),
            false => numbers("fold", this.folds().iter().map(|span| span.end)),
        },
        numbers("test rows", this.folds().iter().map(|span| this.test_sizes()[span.clone()].iter().sum::<usize>())),
        numbers(this.title(), this.values()),
    ];

    /// One row a prediction: its `row`, its `fold` from 1, the `truth`, what was `predicted`, any `weight`, and
    /// the `probability of` each of up to 255 classes.
    impl[Y: Target + Debug, M] HeldOut<Y, M>: |this| {
        let places = [numbers("row", this.rows()), numbers("fold", this.folds().iter().map(|fold| fold + 1))];
        let probabilities = this.probabilities().ok();
        places.into_iter().chain(predictions([this.truth(), this.predictions()], this.weights(), probabilities.as_ref()))
    };

    /// One row a prediction, as in [`HeldOut::to_table`], without the fold.
    impl[Y: Target + Debug] Verdict<Y>: |this| {
        let probabilities = this.all_predictions().probabilities().ok();
        let columns = predictions([this.truth(), this.predictions()], this.weights(), probabilities);
        [numbers("row", this.rows())].into_iter().chain(columns)
    };

    /// One row a candidate, in the order given: a column for each setting, its `rank`, each metric's mean, the `sd` of
    /// the folds, the `seconds` that its fits took, whether it was `chosen`, and a `note` if it has no rank.
    impl[] SearchTable: |this| {
        let (rows, indices) = (this.rows(), 0..this.rows().len());
        let mut columns = printed::of_printed("setting", &Vec::from_iter(rows.iter().map(SearchRow::settings)));
        columns.push(numbers("rank", rows.iter().map(SearchRow::rank)));
        columns.extend(mean_and_sd(&this.best_scores().title(), "sd", rows.iter().map(|row| row.scores().ok())));
        columns.extend(this.reported_titles().enumerate().map(|(index, title)| {
            numbers(title, rows.iter().map(|row| row.reported().get(index)?.as_ref().ok().map(Scores::mean)))
        }));
        columns.extend([
            numbers("seconds", indices.clone().map(|index| this.fit_times().get(index).map(Duration::as_secs_f64))),
            numbers("chosen", indices.map(|index| index == this.best_index())),
            texts("note", rows.iter().map(SearchRow::note)),
        ]);
        columns
    };

    /// As [`SearchTable::to_table`].
    impl[P, M] Tuned<P, M>: |this| {
        Vec::from_iter(this.table().to_table().columns().map(|(name, column)| (name.to_owned(), column.clone())))
    };

    /// One row an outer `fold`: its winner's settings, the `inner score`, and the outer one unless that is pooled.
    impl[P: Debug] NestedScores<P>: |this| {
        let (scores, folds) = (this.scores(), 0..this.inner_means().len());
        let outer = folds.clone().map(|fold| this.outer_value(fold));
        let figures = [numbers("inner score", this.inner_means()), numbers(scores.title(), outer)];
        [numbers("fold", folds.map(|fold| fold + 1))].into_iter().chain(printed::columns("setting", this.winners())).chain(figures)
    };

    /// One row a point: its size or settings, and the mean and sd of the training and the held-out scores.
    impl[T: Debug] Curve<T>: |this| {
        let (points, title) = (this.points.iter(), this.points.first().map(|it| it.held_out.title()).unwrap_or_default());
        let mut columns = printed::columns(&this.axis, points.clone().map(|point| &point.value));
        columns.extend(mean_and_sd(&format!("training {title}"), "training sd", points.clone().map(|it| Some(&it.training))));
        columns.extend(mean_and_sd(&format!("held-out {title}"), "held-out sd", points.map(|it| Some(&it.held_out))));
        columns
    };

    /// One row a `feature`, most important first, with its `importance` and `sd`.
    impl[] Importances: |this| {
        let ranked = this.ranked();
        [
            texts("feature", ranked.iter().map(|feature| Some(&feature.name))),
            numbers("importance", ranked.iter().map(|feature| feature.mean())),
            numbers("sd", ranked.iter().map(|feature| feature.std())),
        ]
    };
}

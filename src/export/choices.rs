//! The tables of leaderboards, ensembles and selected columns.

use std::time::Duration;

use super::runs::mean_and_sd;
use super::{numbers, tables, texts};
use crate::compose::{EnsembleModel, FittedSelection, Standings};
use crate::data::Target;
use crate::evaluate::Scores;

tables! {
    /// One row a `model`, best first: its `rank`, each metric's mean, the `sd` of the folds, its `difference` from
    /// the best with the `low` and `high` bounds, whether it `may be best`, its `seconds`, and any `failure`.
    impl[X, Y: Target] Standings<'_, X, Y>: |this| {
        let (rows, best) = (this.rows().iter(), this.best_scores());
        let mut columns = vec![texts("model", rows.clone().map(|row| Some(row.name()))), numbers("rank", rows.clone().map(|row| row.rank()))];
        columns.extend(mean_and_sd(&best.title(), "sd", rows.clone().map(|row| row.scores().ok())));
        columns.extend(this.reported_titles().into_iter().enumerate().map(|(index, title)| {
            numbers(title, rows.clone().map(|row| row.reported()[index].as_ref().ok().map(Scores::mean)))
        }));
        columns.extend([
            numbers("difference", rows.clone().map(|row| row.scores().ok().map(|scores| scores.mean() - best.mean()))),
            numbers("low", rows.clone().map(|row| row.difference().ok().map(|interval| interval.low()))),
            numbers("high", rows.clone().map(|row| row.difference().ok().map(|interval| interval.high()))),
            numbers("may be best", rows.clone().map(|row| row.may_be_best())),
            numbers("seconds", rows.clone().map(|row| row.time().as_ref().map(Duration::as_secs_f64))),
            texts("failure", rows.map(|row| row.failure().map(ToString::to_string))),
        ]);
        columns
    };

    /// One row a `member`, with its `weight`.
    impl[M, Y, Kind] EnsembleModel<M, Y, Kind>: |this| {
        [texts("member", this.names().iter().map(Some)), numbers("weight", this.weights())]
    };

    /// One row an input `column`: whether it is `kept`, and the `round` in which it was added or removed.
    impl[] FittedSelection: |this| {
        let names = this.all_names();
        let round = |column: usize| this.order().iter().position(|&changed| changed == column).map(|index| index + 1);
        [
            texts("column", names.iter().map(Some)),
            numbers("kept", (0..names.len()).map(|column| this.kept().binary_search(&column).is_ok())),
            numbers("round", (0..names.len()).map(round)),
        ]
    };
}

//! Predicting each training row with the members that did not see it.

use super::BaggingModel;
use super::members::{Members, ensure_count};
use super::model::ballot_of;
use super::tally::{Averaged, Tally};
use crate::data::{Predictions, Rows, Wants};
use crate::error::{Result, ensure};
use crate::estimator::Model;
use crate::evaluate::Truth;
use crate::metrics::Scorer;

/// What the members of a bagged model predict for the training rows that their bags missed.
///
/// It costs no further fit. Each row is judged by about 37% of the members, so with few the score is pessimistic.
///
/// ```
/// # use foldwise::prelude::*;
/// let (forest, out_of_bag) = ForestClassifier::new(50).fit_with_out_of_bag(&foldwise::datasets::iris())?;
/// assert_eq!((forest.members().len(), out_of_bag.rows().len()), (50, 150));
/// assert!(out_of_bag.score(Accuracy)? > 0.9);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias = "oob_score", alias = "oob_prediction")]
pub struct OutOfBagPredictions<Y> {
    truth: Truth<Y>,
    predictions: Predictions<Y>,
}

impl<Y> OutOfBagPredictions<Y> {
    /// The [number](crate::Dataset::row_number) of each row that has weight and that some bag missed.
    pub fn rows(&self) -> &[usize] {
        &self.truth.numbers
    }

    /// Those rows' targets.
    pub fn truth(&self) -> &[Y] {
        &self.truth.y
    }

    /// Those rows' predictions.
    pub fn predictions(&self) -> &Predictions<Y> {
        &self.predictions
    }

    /// Those rows' score, with their weights.
    ///
    /// # Errors
    /// If the score is undefined, or needs a kind of prediction that the model lacks.
    pub fn score(&self, scorer: impl Scorer<Y>) -> Result<f64> {
        self.truth.score(&scorer, 0..self.truth.y.len(), &self.predictions)
    }
}

/// A model, and its out-of-bag predictions.
pub(super) type WithOutOfBag<M, Y, Kind> = (BaggingModel<M, Y, Kind>, OutOfBagPredictions<Y>);

impl<X: Rows, Y: Averaged<Kind>, M: Model<X, Y> + Send, Kind> Members<'_, X, Y, M, Kind> {
    pub(super) fn model_with_out_of_bag(&self, count: usize) -> Result<WithOutOfBag<M, Y, Kind>> {
        let train = self.train;
        ensure_count(count)?;
        ensure!(
            train.times().is_none() || train.context().exemptions.time,
            Leak,
            "the data has times, and a row that is out of the bag would be predicted from its future; cross-validate \
             with `TimeSeriesSplit`, or leave the times out if they do not matter to your question"
        );
        train.ensure_all_unread()?;

        let vote = |model: M, copies: &[u32]| {
            let missed: Vec<usize> = (0..train.len()).filter(|&row| copies[row] == 0).collect();
            let ballot = (!missed.is_empty()).then(|| {
                let rows = train.select_rows(&missed, None);
                ballot_of(&model, rows.x(), rows.row_keys(), &self.classes).map_err(|error| rows.locate(error))
            });
            Ok((model, missed, ballot.transpose()?))
        };
        let (mut members, mut tally) = (Vec::new(), Tally::new(train.len(), self.classes.len())?);
        self.run(0..count, vote, |(model, missed, ballot)| {
            members.push(model);
            ballot.inspect(|ballot| tally.add::<Y, Kind>(missed.into_iter(), ballot));
        })?;

        let rows: Vec<usize> = (0..train.len()).filter(|&row| tally.counts[row] > 0).collect();
        ensure!(!rows.is_empty(), InvalidData, "no bag missed a row; use more members, and at least 2 rows or groups");
        let predictions = Y::outcome(tally.totals.select_rows(&rows, None), &self.classes, Wants::ALL);
        Ok((self.model_of(members), OutOfBagPredictions { truth: Truth::of(train, &rows), predictions }))
    }
}

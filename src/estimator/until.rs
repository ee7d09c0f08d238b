//! Where the fit of a model that grows ends.

use crate::data::{Predictions, RowKeys, Wants};
use crate::error::Result;

/// Where [`Estimator::fit_until`](super::Estimator::fit_until) ends.
#[non_exhaustive]
pub enum Until<'a, X, Y> {
    /// At this count, in place of the estimator's own.
    Round(usize),
    /// When the judge says so, or else at the estimator's own count. The model is that of the last round that
    /// was judged the best.
    Judged {
        /// The rows to predict after each round.
        watched: &'a X,
        /// Their [keys](crate::Dataset::row_keys).
        keys: RowKeys<'a>,
        /// The kinds of prediction that the judge needs.
        wants: Wants,
        /// It gets errors about the watched rows too, so that it can locate them.
        judge: Judge<'a, Y>,
    },
}

/// Takes the count of rounds so far, and the predictions for the watched rows.
pub type Judge<'a, Y> = &'a mut dyn FnMut(usize, Result<Predictions<Y>>) -> Result<Judgement>;

/// What a [`Judge`] makes of a round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Judgement {
    /// It is the best so far. The first round is taken to be, if the fit goes on.
    Best,
    /// It is not, but the fit goes on.
    GoOn,
    /// It is not, and the fit ends.
    Stop,
}

impl<X, Y> Until<'_, X, Y> {
    /// Runs `fit` with the same end, and with the watched rows as a fitted step changes them.
    ///
    /// # Errors
    /// If `transform` or `fit` fails.
    pub fn after_step<Z, M>(
        self,
        transform: impl FnOnce(&X) -> Result<Z>,
        fit: impl FnOnce(Until<'_, Z, Y>) -> Result<M>,
    ) -> Result<M> {
        match self {
            Self::Round(rounds) => fit(Until::Round(rounds)),
            Self::Judged { watched, keys, wants, judge } => match transform(watched) {
                Ok(watched) => fit(Until::Judged { watched: &watched, keys, wants, judge }),
                Err(error) => Err(judge(0, Err(error.clone())).err().unwrap_or(error)),
            },
        }
    }
}

//! Choosing a model's count of rounds on rows cut from its training side.

use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::{Estimator, Judgement, Model, Until, forward_model};
use crate::evaluate::Truth;
use crate::metrics::{Scorer, ensure_ranks};
use crate::split::Splitter;

const DEFAULT_PATIENCE: usize = 10;

/// Stops a model that [grows](crate::estimator::Grow) once more rounds no longer help, and keeps its best round.
///
/// The splitter cuts the stopping rows from the training side, under the rules on groups and time, so the rows
/// that are scored have no say. The estimator's own count is the most that it may reach. It may be a pipeline,
/// whose steps then do not learn from the stopping rows either.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::breast_cancer();
/// let stopped = EarlyStopping::new(ForestClassifier::new(500), HoldOut::new(0.2), LogLoss).patience(5);
/// let model = stopped.fit(&data)?;
/// assert_eq!(model.scores().len(), model.rounds() + 5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct EarlyStopping<E, S, M> {
    pub(super) estimator: E,
    splitter: S,
    scorer: M,
    patience: usize,
    refits: bool,
}

impl<E, S, M> EarlyStopping<E, S, M> {
    /// Stops by this scorer, on the test side of a splitter that gives one split, such as `HoldOut`.
    pub fn new(estimator: E, splitter: S, scorer: M) -> Self {
        Self { estimator, splitter, scorer, patience: DEFAULT_PATIENCE, refits: false }
    }

    /// Stops after this many rounds in a row without a better score. The default is 10.
    #[must_use]
    #[doc(alias = "early_stopping_rounds", alias = "n_iter_no_change")]
    pub fn patience(self, rounds: usize) -> Self {
        Self { patience: rounds, ..self }
    }

    /// Fits again with the count that was chosen, on all the rows, the stopping ones included.
    #[must_use]
    pub fn refit(self) -> Self {
        Self { refits: true, ..self }
    }
}

impl<X: Rows, Y: Target, E: Estimator<X, Y>, S: Splitter<X, Y>, M: Scorer<Y>> Estimator<X, Y>
    for EarlyStopping<E, S, M>
{
    type Model = EarlyStoppingModel<E::Model>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        const PLACE: &str = "stopping rows";
        ensure!(self.patience > 0, InvalidSetting, "the patience is 0; wait at least 1 round");
        ensure_ranks(&self.scorer)?;
        let train = train.without_weightless_rows()?;
        let (learning, stopping) = train.cut(&self.splitter).map_err(|error| error.at(PLACE))?;
        let truth = Truth::of_all(&stopping);

        let (mut scores, mut rounds, goal) = (Vec::new(), 0, self.scorer.goal());
        let judge = &mut |round: usize, predicted: Result<Predictions<Y>>| {
            let score = predicted.map_err(|error| stopping.locate(error)).and_then(|predicted| {
                predicted.ensure_rows(stopping.len())?;
                truth.score(&self.scorer, 0..stopping.len(), &predicted)
            });
            let score = score.map_err(|error| error.at(PLACE))?;
            scores.push(score);
            if rounds == 0 || goal.merit(score) > goal.merit(scores[rounds - 1]) {
                rounds = scores.len();
                return Ok(Judgement::Best);
            }
            Ok(if round - rounds < self.patience { Judgement::GoOn } else { Judgement::Stop })
        };
        let until =
            Until::Judged { watched: stopping.x(), keys: stopping.row_keys(), wants: self.scorer.wants(), judge };
        let mut model = until.fit(&self.estimator, &learning)?;
        if self.refits {
            drop(model);
            model = Until::Round(rounds).fit(&self.estimator, &train.with_context(learning.context().clone()))?;
        }
        Ok(EarlyStoppingModel { model, rounds, scores })
    }

    /// The estimator is held to the rule on weights.
    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.estimator.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.estimator.max_concurrent_fits()
    }

    /// They then take a fold one after the other, while what they [share](Dataset::shared) is at hand.
    fn shares_work_with(&self, other: &Self) -> bool {
        self.estimator.shares_work_with(&other.estimator)
    }
}

/// A fitted [`EarlyStopping`].
#[derive(Debug, Clone, PartialEq)]
pub struct EarlyStoppingModel<M> {
    pub(super) model: M,
    pub(super) rounds: usize,
    pub(super) scores: Vec<f64>,
}

impl<M> EarlyStoppingModel<M> {
    /// The count that was chosen: the first with the best score.
    #[doc(alias = "best_iteration")]
    pub fn rounds(&self) -> usize {
        self.rounds
    }

    /// The stopping rows' score after each round that was run. The best is optimistic, since it was chosen on them.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// The model with that count.
    pub fn model(&self) -> &M {
        &self.model
    }
}

impl<X, Y, M: Model<X, Y>> Model<X, Y> for EarlyStoppingModel<M> {
    forward_model!(|this, x, call| call(&this.model, x));
    forward_model!(names of |this| this.model);
}

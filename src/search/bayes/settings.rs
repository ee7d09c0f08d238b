//! A Bayesian search's constructor and options.

use std::fmt::Debug;
use std::sync::Arc;

use super::draw::printed;
use super::optimiser::Sampling;
use super::strategy::Plan;
use super::{Bayes, Draw};
use crate::metrics::Scorer;
use crate::search::{Racing, Search};
use crate::split::Splitter;

/// Tunes by Bayesian optimisation: after a few candidates spread over the space, a model of the scores
/// so far proposes each next one. All are cross-validated on the same splits, and the best is refitted.
///
/// No candidate is tried twice, so a small space ends early.
/// A candidate that fails steers the search away. The first trials do not depend on how many there are,
/// so a search with a checkpoint can be run again with more. [`Search`] has its methods, and [`Draw`]
/// the kinds of setting. It needs the feature `models`.
///
/// ```
/// # use foldwise::prelude::*;
/// #[derive(Debug)]
/// struct Params {
///     k: usize,
///     weighting: Weighting,
/// }
///
/// let search = BayesSearch::new(
///     12,
///     |draw: &mut Draw| Params {
///         k: draw.log_integer("k", 1..=300),
///         weighting: draw.choice("weighting", [Weighting::Uniform, Weighting::Distance]),
///     },
///     |p| Pipeline::new(StandardScaler::new()).then(KnnRegressor::new(p.k).weighting(p.weighting)),
///     KFold::new(5),
///     Rmse,
/// );
/// let tuned = search.seed(7).fit(&foldwise::datasets::diabetes())?;
/// assert!((8..60).contains(&tuned.best_params().k));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[doc(alias = "BayesSearchCV", alias = "optuna")]
pub type BayesSearch<'a, X, Y, P, E> = Search<'a, X, Y, P, E, Bayes<'a, P>>;

impl<'a, X, Y, P, E> BayesSearch<'a, X, Y, P, E> {
    /// A search of this many `trials`. `space` makes a candidate from its draws, and `build` its estimator.
    pub fn new(
        trials: usize,
        space: impl Fn(&mut Draw) -> P + Send + Sync + 'a,
        build: impl Fn(&P) -> E + Send + Sync + 'a,
        splitter: impl Splitter<X, Y> + 'a,
        scorer: impl Scorer<Y> + 'a,
    ) -> Self {
        let plan =
            Plan { trials, sampling: Sampling::Model, seed: None, batch: None, racing: None, starts: Vec::new() };
        let strategy = Bayes { space: Arc::new(space), plan };
        Self::from_parts(strategy, Arc::new(move |params, _| build(params)), splitter, scorer)
    }

    /// Makes other proposals. By default they follow the data's [seed](crate::Dataset::with_seed).
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.strategy.plan.seed = Some(seed);
        self
    }

    /// Tries this candidate first, as one of the trials. Call it again for more.
    ///
    /// The values go by the names that the closure draws, and must lie in their ranges. A setting that
    /// is left out takes the middle of its range, or a choice's first item.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let space = |draw: &mut Draw| (draw.integer("k", 1..=50), draw.choice("by", [Weighting::Uniform, Weighting::Distance]));
    /// let search = BayesSearch::new(4, space, |&(k, by)| KnnClassifier::new(k).weighting(by), KFold::new(5), Brier)
    ///     .start_from(&[("k", &5), ("by", &Weighting::Distance)]);
    /// assert_eq!(search.fit(&foldwise::datasets::iris())?.candidates()[0], (5, Weighting::Distance));
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "enqueue_trial")]
    pub fn start_from(mut self, values: &[(&str, &dyn Debug)]) -> Self {
        self.strategy.plan.starts.push(values.iter().map(|&(name, value)| (name.into(), printed(value))).collect());
        self
    }

    /// Proposes this many candidates at a time and scores them together, for when there are more cores or
    /// ranks than folds. Each is proposed knowing less, so keep it well below the number of trials.
    #[must_use]
    pub fn batch(mut self, candidates: usize) -> Self {
        self.strategy.plan.batch = Some(candidates);
        self
    }

    /// Stops a candidate after a few folds if a paired test shows it to be worse than the best so far, as
    /// [`Racing`] describes. It counts as a trial, and its folds still inform the model.
    ///
    /// Once three candidates have finished, their folds show how much a gap to the leader varies. One that is
    /// behind by less than the folds to come may well make up then goes on. One that is far behind stops
    /// whatever the test says, and after half as many folds unless [`Racing::first_folds`] is set.
    ///
    /// It needs at least 3 folds, and pays from about 10. Pooled scores allow no such test, so every
    /// candidate then gets every fold.
    #[must_use]
    pub fn racing(self) -> Self {
        self.racing_with(Racing::new())
    }

    /// [`racing`](Self::racing), with another test.
    #[must_use]
    pub fn racing_with(mut self, racing: Racing) -> Self {
        self.strategy.plan.racing = Some(racing);
        self
    }

    /// Draws every candidate at random, with no model. Unless they race, all are one batch.
    #[must_use]
    pub fn random(mut self) -> Self {
        self.strategy.plan.sampling = Sampling::Random;
        self
    }

    /// As [`random`](Self::random), but spreads the candidates evenly, by a scrambled Halton sequence.
    #[must_use]
    pub fn space_filling(mut self) -> Self {
        self.strategy.plan.sampling = Sampling::SpaceFilling;
        self
    }
}

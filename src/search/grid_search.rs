//! Searching a list of candidates.

use std::sync::Arc;

use super::untyped::Untyped;
use super::{Candidates, Halving, Racing, Search, Strategy, Trials};
use crate::error::Result;
use crate::estimator::Estimator;
use crate::metrics::Scorer;
use crate::split::Splitter;

/// Cross-validates each candidate on the same splits, and refits the best on all the rows.
///
/// It is an estimator, so passing it to `cross_val_score` is nested cross-validation. A candidate
/// that fails is left unranked in the table; the search fails only if none is left. [`Search`] has
/// its methods.
///
/// ```
/// # use foldwise::prelude::*;
/// let search = GridSearch::new(
///     grid![k = [1, 15], weighting = [Weighting::Uniform, Weighting::Distance]],
///     |p| Pipeline::new(StandardScaler::new()).then(KnnRegressor::new(p.k).weighting(p.weighting)),
///     KFold::new(5),
///     Rmse,
/// );
/// let tuned = search.fit(&foldwise::datasets::diabetes())?;
/// assert_eq!(tuned.best_params().k, 15);
/// println!("{}", tuned.table());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[doc(alias = "GridSearchCV")]
pub type GridSearch<'a, X, Y, P, E> = Search<'a, X, Y, P, E, Schedule>;

/// The strategy of a [`GridSearch`]: any rungs of halving, and then a race, or every fold for all who are left.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Schedule {
    halving: Option<Halving>,
    racing: Option<Racing>,
}

impl<P> Strategy<P> for Schedule {
    fn run(&self, trials: &mut dyn Trials<P>) -> Result<()> {
        self.choose(&mut Untyped::new(trials))
    }
}

impl Schedule {
    fn choose(&self, trials: &mut dyn Trials<()>) -> Result<()> {
        self.racing.iter().try_for_each(|racing| racing.check(trials))?;
        let finish = |trials: &mut dyn Trials<()>, entrants: &[usize]| match &self.racing {
            Some(racing) => racing.race(trials, entrants),
            None => trials.score(entrants, trials.folds()),
        };
        let all: Vec<usize> = (0..trials.candidates().len()).collect();
        match &self.halving {
            Some(halving) => halving.halve(trials, all, &finish),
            None => finish(trials, &all),
        }
    }
}

impl<'a, X, Y, P, E> GridSearch<'a, X, Y, P, E> {
    /// A search over [`grid!`](crate::grid), [`random_grid!`](crate::random_grid) or any iterator
    /// of settings. `build` makes a candidate's estimator.
    pub fn new(
        candidates: impl Candidates<Params = P>,
        build: impl Fn(&P) -> E + Send + Sync + 'a,
        splitter: impl Splitter<X, Y> + 'a,
        scorer: impl Scorer<Y> + 'a,
    ) -> Self
    where
        E: Estimator<X, Y>,
    {
        let build = Arc::new(move |params: &P, _| build(params));
        Self::from_parts(Schedule::default(), build, splitter, scorer).listing(candidates)
    }

    /// Successive halving over a budget, such as epochs or trees, which `build` receives.
    ///
    /// Every candidate is tried on a small budget and the best on larger ones, as [`Halving`]
    /// describes. The last rung and the refit have the whole `budget`.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// # let boosting = |_rate: f64, _trees: usize| MeanBaseline;
    /// let rates = logspace(0.01, 1.0, 20);
    /// let search = GridSearch::with_budget(rates, 270, |&rate, trees| boosting(rate, trees), KFold::new(5), Mse);
    /// let tuned = search.fit(&foldwise::datasets::diabetes())?; // 30, then 90, then 270 trees
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn with_budget(
        candidates: impl Candidates<Params = P>,
        budget: usize,
        build: impl Fn(&P, usize) -> E + Send + Sync + 'a,
        splitter: impl Splitter<X, Y> + 'a,
        scorer: impl Scorer<Y> + 'a,
    ) -> Self {
        let schedule = Schedule { halving: Some(Halving::new()), racing: None };
        let mut search = Self::from_parts(schedule, Arc::new(build), splitter, scorer).listing(candidates);
        search.parts.budget = Some(budget);
        search
    }

    fn listing(mut self, candidates: impl Candidates<Params = P>) -> Self {
        self.parts.list = Some(candidates.into_candidates().map(Arc::new));
        self
    }

    /// Successive halving over training rows: every candidate is tried on a part of each training
    /// side, and the best on more, as [`Halving`] describes. The test sides stay as they are.
    ///
    /// A part is made of whole groups, or of the latest rows if the splits go forward in time, and
    /// holds every class. It is drawn with the data's [seed](crate::Dataset::with_seed). Halving
    /// can lose a candidate that shines only on many rows; [`racing`](Self::racing) uses them all.
    #[must_use]
    #[doc(alias = "HalvingGridSearchCV")]
    pub fn halving(self) -> Self
    where
        Y: PartialEq,
    {
        self.halving_with(Halving::new())
    }

    /// [`halving`](Self::halving) with other rungs, over the budget if the search has one.
    #[must_use]
    pub fn halving_with(mut self, halving: Halving) -> Self
    where
        Y: PartialEq,
    {
        self.strategy.halving = Some(halving);
        self.subsampling()
    }

    /// After a few folds, drops the candidates that a paired test shows to be worse than the leader,
    /// as [`Racing`] describes. With halving, the last rung is raced.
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
        self.strategy.racing = Some(racing);
        self
    }

    /// Has a [`Strategy`] of your own decide which of the list to score, in place of racing and halving.
    pub fn strategy<S: Strategy<P>>(self, strategy: S) -> Search<'a, X, Y, P, E, S>
    where
        Y: PartialEq,
    {
        Search { parts: self.parts, strategy, options: self.options }.subsampling()
    }
}

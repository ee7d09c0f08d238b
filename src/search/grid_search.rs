//! A search's settings.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::selection::Selection;
use super::{Candidates, Checkpointed, Finalist, Halving, OverBudget, OverRows, Racing};
use crate::error::Result;
use crate::run::{RunOptions, run_option_methods};

/// Cross-validates each candidate on the same splits, and refits the best on all the rows.
///
/// It is an estimator, so passing it to `cross_val_score` is nested cross-validation. A candidate
/// that fails is left unranked in the table; the search fails only if none is left.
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
#[derive(Clone)]
#[doc(alias = "GridSearchCV")]
pub struct GridSearch<P, F, S, M, R = (), C = ()> {
    pub(super) candidates: Result<Arc<Vec<P>>>,
    pub(super) build: F,
    pub(super) splitter: S,
    pub(super) scorer: M,
    pub(super) reports: R,
    pub(super) saving: C,
    pub(super) racing: Option<Racing>,
    pub(super) selection: Option<Selection<P>>,
    pub(super) options: RunOptions,
}

impl<P, F, S, M> GridSearch<P, F, S, M> {
    /// A search over [`grid!`](crate::grid), [`random_grid!`](crate::random_grid) or any iterator
    /// of settings. `build` makes a candidate's estimator.
    pub fn new<E>(candidates: impl Candidates<Params = P>, build: F, splitter: S, scorer: M) -> Self
    where
        F: Fn(&P) -> E,
    {
        Self::from_parts(candidates, build, splitter, scorer)
    }

    fn from_parts(candidates: impl Candidates<Params = P>, build: F, splitter: S, scorer: M) -> Self {
        let (candidates, options) = (candidates.into_candidates().map(Arc::new), RunOptions::default());
        Self { candidates, build, splitter, scorer, reports: (), saving: (), racing: None, selection: None, options }
    }
}

impl<P, F, S, M> GridSearch<P, OverBudget<F>, S, M> {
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
    pub fn with_budget<E>(
        candidates: impl Candidates<Params = P>,
        budget: usize,
        build: F,
        splitter: S,
        scorer: M,
    ) -> Self
    where
        F: Fn(&P, usize) -> E,
    {
        Self::from_parts(candidates, OverBudget { build, full: budget, halving: Halving::new() }, splitter, scorer)
    }
}

impl<P, F, S, M, R, C> GridSearch<P, OverBudget<F>, S, M, R, C> {
    /// Sets the rungs over which the budget grows.
    #[must_use]
    pub fn halving_with(mut self, halving: Halving) -> Self {
        self.build.halving = halving;
        self
    }
}

impl<P, E, F: Fn(&P) -> E, S, M, R, C> GridSearch<P, F, S, M, R, C> {
    /// Successive halving over training rows: every candidate is tried on a part of each training
    /// side, and the best on more, as [`Halving`] describes. The test sides stay as they are.
    ///
    /// A part is made of whole groups, or of the latest rows if the splits go forward in time, and
    /// holds every class. It is drawn with the data's [seed](crate::Dataset::with_seed). Halving
    /// can lose a candidate that shines only on many rows; [`racing`](Self::racing) uses them all.
    #[must_use]
    #[doc(alias = "HalvingGridSearchCV")]
    pub fn halving(self) -> GridSearch<P, OverRows<F>, S, M, R, C> {
        self.halving_with(Halving::new())
    }

    /// [`halving`](Self::halving), with other rungs.
    #[must_use]
    pub fn halving_with(self, halving: Halving) -> GridSearch<P, OverRows<F>, S, M, R, C> {
        self.retyped(|build, reports, saving| (OverRows { build, halving }, reports, saving))
    }
}

impl<P, F, S, M, R, C> GridSearch<P, F, S, M, R, C> {
    run_option_methods!();

    /// Appends each score to this file as it comes, and skips those already there, so that a search
    /// that was killed or stopped goes on where it was. More candidates may be added later.
    ///
    /// A file of other data, splits, scorers or candidates is refused and left untouched. In nested
    /// cross-validation each outer fold has a file of its own, `PATH.fold-1` and so on.
    ///
    /// ```no_run
    /// # use foldwise::prelude::*;
    /// let search = GridSearch::new(1..100, |&k| KnnClassifier::new(k), StratifiedKFold::new(10), Accuracy);
    /// let tuned = search.checkpoint("knn.checkpoint").fit(&foldwise::datasets::iris())?;
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> GridSearch<P, F, S, M, R, Checkpointed> {
        self.retyped(|build, reports, _| (build, reports, Checkpointed(path.into())))
    }

    /// Adds a scorer's column to the table, with no more fits. The first scorer still ranks, and a
    /// candidate keeps its rank where this one is undefined.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let search = GridSearch::new([0.1, 100.0], |&alpha| Ridge::new(alpha), KFold::new(5), Rmse).also_report(Mae);
    /// let tuned = search.fit(&foldwise::datasets::diabetes())?;
    /// let mae = tuned.table().best_row().reported()[0].clone()?;
    /// assert!(mae.mean() < tuned.best_scores().mean());
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    pub fn also_report<N>(self, scorer: N) -> GridSearch<P, F, S, M, (R, N), C> {
        self.retyped(|build, reports, saving| (build, (reports, scorer), saving))
    }

    /// After a few folds, drops the candidates that a paired test shows to be worse than the leader,
    /// as [`Racing`] describes. With halving, the last rung is raced.
    ///
    /// It needs at least 3 folds and a scorer that is not pooled, and pays from about 10 folds.
    #[must_use]
    pub fn racing(self) -> Self {
        self.racing_with(Racing::new())
    }

    /// [`racing`](Self::racing), with another test.
    #[must_use]
    pub fn racing_with(self, racing: Racing) -> Self {
        Self { racing: Some(racing), ..self }
    }

    /// Chooses the simplest candidate whose mean is within one standard error of the best mean.
    ///
    /// The standard error is Breiman's: the sample standard deviation of the best candidate's fold
    /// scores, over the square root of their number, repeats included. Lower `complexity` is
    /// simpler; among equals, the better mean wins. It needs at least 2 folds and a scorer that is
    /// not pooled. Candidates that racing or halving dropped are not considered.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let search = GridSearch::new(logspace(0.01, 1e4, 7), |&alpha| Ridge::new(alpha), KFold::new(10), Mse);
    /// let data = foldwise::datasets::diabetes();
    /// let best = *search.fit(&data)?.best_params();
    /// // A larger penalty is a simpler model.
    /// assert!(*search.one_standard_error(|&alpha| -alpha).fit(&data)?.best_params() > best);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    pub fn one_standard_error<K: PartialOrd + Send + Sync + 'static>(self, complexity: impl FnMut(&P) -> K) -> Self {
        let complexities = self.candidates.iter().flat_map(|candidates| candidates.iter()).map(complexity).collect();
        Self { selection: Some(Selection::one_standard_error(complexities)), ..self }
    }

    /// Chooses the winner by a rule of your own, in place of any set before.
    ///
    /// The rule sees the candidates that were scored on every fold, best first, and gives the
    /// winner's position among them. `None` fails the search.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let search = GridSearch::new([1, 5, 9], |&k| KnnClassifier::new(k), StratifiedKFold::new(5), Accuracy)
    ///     .select_with(|finalists| finalists.iter().position(|it| *it.params > 5 && it.scores.mean() > 0.9));
    /// assert_eq!(*search.fit(&foldwise::datasets::iris())?.best_params(), 9);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    pub fn select_with(self, rule: impl Fn(&[Finalist<'_, P>]) -> Option<usize> + Send + Sync + 'static) -> Self {
        Self { selection: Some(Selection::custom(rule)), ..self }
    }

    fn retyped<G, Q, D>(self, change: impl FnOnce(F, R, C) -> (G, Q, D)) -> GridSearch<P, G, S, M, Q, D> {
        let Self { candidates, build, splitter, scorer, reports, saving, racing, selection, options } = self;
        let (build, reports, saving) = change(build, reports, saving);
        GridSearch { candidates, build, splitter, scorer, reports, saving, racing, selection, options }
    }
}

impl<P: fmt::Debug, F, S: fmt::Debug, M: fmt::Debug, R, C> fmt::Debug for GridSearch<P, F, S, M, R, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GridSearch")
            .field("candidates", &self.candidates)
            .field("splitter", &self.splitter)
            .field("scorer", &self.scorer)
            .field("racing", &self.racing)
            .finish_non_exhaustive()
    }
}

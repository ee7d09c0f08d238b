//! What every search has, whatever its strategy.

use std::fmt::{self, Debug};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use super::Finalist;
use super::selection::Selection;
use crate::data::{Dataset, Fingerprint};
use crate::error::Result;
use crate::estimator::Estimator;
use crate::evaluate::{Saving, Subsampler};
use crate::metrics::Scorer;
use crate::parallel::lock;
use crate::run::{RunOptions, run_option_methods};
use crate::split::{Splits, Splitter};

/// A search for the best settings `P` of an estimator `E`, driven by a [`Strategy`](super::Strategy) `S`.
///
/// [`GridSearch`](super::GridSearch) is the usual kind. Every kind has the options here, none of which
/// changes its type. It borrows for `'a` whatever its closure, splitter and scorers do.
pub struct Search<'a, X, Y, P, E, S> {
    pub(super) parts: Parts<'a, X, Y, P, E>,
    pub(super) strategy: S,
    pub(super) options: RunOptions,
}

/// Makes a candidate's estimator at a budget, which is 0 if the search has none.
type Build<'a, P, E> = Arc<dyn Fn(&P, usize) -> E + Send + Sync + 'a>;
/// Gives the splits with a share of each training side.
type Subsample<X, Y> = fn(&Dataset<X, Y>, &Splits, f64) -> Result<Splits>;

pub(super) struct Parts<'a, X, Y, P, E> {
    /// `None` if the strategy adds the candidates.
    pub(super) list: Option<Result<Arc<Vec<P>>>>,
    pub(super) build: Build<'a, P, E>,
    pub(super) budget: Option<usize>,
    pub(super) splitter: Arc<dyn Splitter<X, Y> + 'a>,
    /// The first ranks, and the rest are reported.
    pub(super) scorers: Vec<Arc<dyn Scorer<Y> + 'a>>,
    pub(super) selection: Option<Selection<'a, P>>,
    pub(super) saving: Option<Saving<X, Y>>,
    /// Set where the targets are known to be `PartialEq`, which a plain search does not ask.
    pub(super) subsample: Option<Subsample<X, Y>>,
    turn: Arc<Mutex<()>>,
    /// Whether a candidate that was fitted is not deterministic, which cannot be asked of one yet to be proposed.
    pub(super) has_met_chance: Arc<AtomicBool>,
}

impl<X, Y, P, E: Estimator<X, Y>> Parts<'_, X, Y, P, E> {
    /// Waits until no other run of this search is fitting, if these estimators limit their concurrent
    /// fits. Outer folds cannot know that of candidates that are yet to be proposed. It also notes any chance in them.
    pub(super) fn take_turn(&self, estimators: &[&E]) -> Option<MutexGuard<'_, ()>> {
        self.has_met_chance.fetch_or(estimators.iter().any(|estimator| !estimator.is_deterministic()), Relaxed);
        estimators.iter().any(|estimator| estimator.max_concurrent_fits().is_some()).then(|| lock(&self.turn))
    }
}

impl<'a, X, Y, P, E, S> Search<'a, X, Y, P, E, S> {
    /// A search over the candidates that a [`Strategy`](super::Strategy) adds as it goes; see there for
    /// an example. `build` makes a candidate's estimator.
    pub fn with_strategy(
        strategy: S,
        build: impl Fn(&P) -> E + Send + Sync + 'a,
        splitter: impl Splitter<X, Y> + 'a,
        scorer: impl Scorer<Y> + 'a,
    ) -> Self
    where
        Y: PartialEq,
    {
        Self::from_parts(strategy, Arc::new(move |params, _| build(params)), splitter, scorer).subsampling()
    }

    pub(super) fn from_parts(
        strategy: S,
        build: Build<'a, P, E>,
        splitter: impl Splitter<X, Y> + 'a,
        scorer: impl Scorer<Y> + 'a,
    ) -> Self {
        let (list, budget, selection, saving, subsample, turn, has_met_chance) = Default::default();
        let (splitter, scorers) = (Arc::new(splitter), vec![Arc::new(scorer) as _]);
        let parts =
            Parts { list, build, budget, splitter, scorers, selection, saving, subsample, turn, has_met_chance };
        Self { parts, strategy, options: RunOptions::default() }
    }

    pub(super) fn subsampling(mut self) -> Self
    where
        Y: PartialEq,
    {
        self.parts.subsample = Some(|data, splits, share| Subsampler::new(data, splits).splits(share));
        self
    }

    run_option_methods!();

    /// Appends each score to this file as it comes, and skips those already there, so that a search
    /// that was killed or stopped goes on where it was. Candidates may be added or removed later.
    ///
    /// Resuming repeats up to 10 stored fits, or 5% if that is more, to see that the code has not changed.
    /// A file of other data, splits, scorers or code is refused and left untouched. In nested
    /// cross-validation each outer fold has a file of its own, `PATH.fold-1` and so on.
    ///
    /// ```no_run
    /// # use foldwise::prelude::*;
    /// let search = GridSearch::new(1..100, |&k| KnnClassifier::new(k), StratifiedKFold::new(10), Accuracy);
    /// let tuned = search.checkpoint("knn.checkpoint").fit(&foldwise::datasets::iris())?;
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self
    where
        X: Fingerprint,
        Y: Debug,
    {
        self.parts.saving = Some(Saving::new(path.into()));
        self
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
    pub fn also_report(mut self, scorer: impl Scorer<Y> + 'a) -> Self {
        self.parts.scorers.push(Arc::new(scorer));
        self
    }

    /// Chooses the simplest candidate whose mean is within one standard error of the best mean.
    ///
    /// The standard error is Breiman's: the sample standard deviation of the best candidate's fold
    /// scores, over the square root of their number in one repeat, since repeats are no new data. Lower
    /// `complexity` is simpler; among equals, the better mean wins. It needs at least 2 folds, each
    /// with a score of its own. Candidates that racing or halving dropped are not considered.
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
    pub fn one_standard_error<K: PartialOrd>(mut self, complexity: impl Fn(&P) -> K + Send + Sync + 'a) -> Self {
        self.parts.selection = Some(Selection::one_standard_error(complexity));
        self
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
    pub fn select_with(mut self, rule: impl Fn(&[Finalist<'_, P>]) -> Option<usize> + Send + Sync + 'a) -> Self {
        self.parts.selection = Some(Selection::custom(rule));
        self
    }
}

// Deriving these would ask the same of every parameter.

impl<X, Y, P, E, S: Clone> Clone for Search<'_, X, Y, P, E, S> {
    fn clone(&self) -> Self {
        let parts = &self.parts;
        let parts = Parts {
            list: parts.list.clone(),
            build: parts.build.clone(),
            splitter: parts.splitter.clone(),
            scorers: parts.scorers.clone(),
            selection: parts.selection.clone(),
            saving: parts.saving.clone(),
            turn: parts.turn.clone(),
            has_met_chance: parts.has_met_chance.clone(),
            ..*parts
        };
        Self { parts, strategy: self.strategy.clone(), options: self.options.clone() }
    }
}

impl<X, Y, P: Debug, E, S: Debug> Debug for Search<'_, X, Y, P, E, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("candidates", &self.parts.list)
            .field("scorer", &self.parts.scorers[0].name())
            .field("strategy", &self.strategy)
            .finish_non_exhaustive()
    }
}

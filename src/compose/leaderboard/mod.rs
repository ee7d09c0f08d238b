//! Unlike models, ranked on the same splits.

mod printing;
mod standings;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

pub use standings::{LeaderboardRow, Standings};

use super::Combinable;
use super::declarations::declare_as_members;
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::{BoxedEstimator, BoxedModel, Estimator, Model, Unlike, forward_model};
use crate::metrics::{Scorer, ensure_ranks};
use crate::run::{RunOptions, run_option_methods};
use crate::split::Splitter;

/// Cross-validates named estimators on the same splits, beside a baseline, and ranks them.
///
/// Pipelines that begin with the same steps fit those once a fold, whatever follows. A search is nested, so its
/// score is honest. The winner's is not quite, since it won on it; a leaderboard is an estimator too, which refits
/// its winner, so cross-validating it scores the act of choosing.
///
/// ```
/// # use foldwise::prelude::*;
/// let folds = KFold::new(10);
/// let board = Leaderboard::new(folds, Rmse)
///     .add("ridge", Ridge::new(1.0))
///     .add("tuned k-NN", GridSearch::new([1, 5, 25], |&k| KnnRegressor::new(k), folds, Rmse))
///     .run(&foldwise::datasets::diabetes())?;
/// assert_eq!(board.best().name(), "ridge");
/// println!("{board}");
/// # Ok::<(), foldwise::Error>(())
/// ```
#[doc(alias = "benchmark", alias = "compare_models", alias = "workflowsets")]
pub struct Leaderboard<'a, X, Y> {
    /// The baseline comes last.
    entries: Vec<Arc<Entry<X, Y>>>,
    splitter: Arc<dyn Splitter<X, Y> + 'a>,
    /// The first ranks, and the rest are reported.
    scorers: Vec<Arc<dyn Scorer<Y> + 'a>>,
    options: RunOptions,
}

struct Entry<X, Y> {
    name: String,
    estimator: BoxedEstimator<X, Y>,
    /// Takes what is in the box, whose type it knows.
    open: fn(&dyn Any) -> Unlike<'_, X, Y>,
}

impl<'a, X: Rows + 'static, Y: Target + 'static> Leaderboard<'a, X, Y> {
    /// A leaderboard with only the baseline, which predicts the mean or the most frequent class.
    pub fn new<Kind>(splitter: impl Splitter<X, Y> + 'a, scorer: impl Scorer<Y> + 'a) -> Self
    where
        Y: Combinable<Kind>,
    {
        let (splitter, scorers) = (Arc::new(splitter), vec![Arc::new(scorer) as _]);
        let (predicts, baseline) = Y::baseline();
        Self { entries: Vec::new(), splitter, scorers, options: RunOptions::default() }
            .add(format!("baseline ({predicts})"), baseline)
    }

    /// Enters an estimator, which must own what it holds: give a search's closure `move`.
    #[must_use]
    pub fn add<E, M>(mut self, name: impl Into<String>, estimator: E) -> Self
    where
        E: Estimator<X, Y, Model = M> + Send + 'static,
        M: Model<X, Y> + Send + Sync + 'static,
    {
        let entry = Entry {
            name: name.into(),
            estimator: estimator.boxed(),
            open: |any| Unlike::new(any.downcast_ref::<E>().expect("it is what was boxed")),
        };
        self.entries.insert(self.entries.len().saturating_sub(1), Arc::new(entry));
        self
    }

    /// Adds a scorer's column, with no more fits. The first scorer still ranks.
    #[must_use]
    pub fn also_report(mut self, scorer: impl Scorer<Y> + 'a) -> Self {
        self.scorers.push(Arc::new(scorer));
        self
    }

    run_option_methods!();

    /// Cross-validates every entry. One that fails is shown as failed.
    ///
    /// # Errors
    /// If nothing was added, a name is repeated, the data cannot be split as asked, the run is stopped, or not even the
    /// baseline can be scored.
    pub fn run(&self, data: &Dataset<X, Y>) -> Result<Standings<'a, X, Y>> {
        ensure!(self.entries.len() > 1, InvalidSetting, "the leaderboard has no models; `add` at least one");
        for (index, Entry { name, .. }) in self.entries.iter().map(|entry| &**entry).enumerate() {
            let is_new = self.entries[..index].iter().all(|earlier| earlier.name != *name);
            ensure!(is_new, InvalidSetting, "two models are named {name:?}; give each a name of its own");
        }
        ensure_ranks(&*self.scorers[0])?;
        let splits = data.checked_splits(&*self.splitter)?;
        let estimators: Vec<_> = self.entries.iter().map(|entry| (entry.open)(entry.estimator.as_any())).collect();
        let held_out = self.options.hold_out_all(&estimators, data, splits, false)?;
        Standings::new(self, data, held_out)
    }
}

impl<'a, X: Rows + 'static, Y: Target + 'static> Estimator<X, Y> for Leaderboard<'a, X, Y> {
    type Model = LeaderboardModel<'a, X, Y>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let standings = self.run(train)?;
        Ok(LeaderboardModel { model: standings.fit_best()?, standings })
    }

    declare_as_members!(|this| this.entries.iter().map(|entry| &entry.estimator));
}

/// A fitted [`Leaderboard`]. It predicts with the winner, refitted on all the rows.
pub struct LeaderboardModel<'a, X, Y> {
    standings: Standings<'a, X, Y>,
    model: BoxedModel<X, Y>,
}

impl<'a, X, Y> LeaderboardModel<'a, X, Y> {
    /// How every entry did.
    pub fn standings(&self) -> &Standings<'a, X, Y> {
        &self.standings
    }

    /// The refitted winner.
    pub fn best_model(&self) -> &BoxedModel<X, Y> {
        &self.model
    }
}

impl<X, Y> Model<X, Y> for LeaderboardModel<'_, X, Y> {
    forward_model!(|this, x, call| call(&this.model, x));
    forward_model!(names of |this| this.model);
}

// Deriving these would ask the same of the features and the target.

impl<X, Y> Clone for Leaderboard<'_, X, Y> {
    fn clone(&self) -> Self {
        let Self { entries, splitter, scorers, options } = self;
        Self {
            entries: entries.clone(),
            splitter: splitter.clone(),
            scorers: scorers.clone(),
            options: options.clone(),
        }
    }
}

impl<X, Y> fmt::Debug for Leaderboard<'_, X, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.entries.iter().map(|entry| &entry.name).collect();
        f.debug_struct("Leaderboard")
            .field("entries", &names)
            .field("scorer", &self.scorers[0].name())
            .finish_non_exhaustive()
    }
}

impl<X, Y> fmt::Debug for LeaderboardModel<'_, X, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LeaderboardModel").field("standings", &self.standings).finish_non_exhaustive()
    }
}

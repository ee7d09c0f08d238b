//! The rows and the estimators that an interval is made from, and what each method finds in them.

use crate::data::{Dataset, Predictions, Rows, Target, Wants};
use crate::error::Result;
use crate::estimator::Estimator;
use crate::evaluate::cross_val_score;
use crate::inference::classes::Classes;
use crate::inference::standard_error::StandardError;
use crate::inference::units::Units;
use crate::metrics::Scorer;
use crate::random::Random;
use crate::run::RunOptions;
use crate::split::{KFold, Splits, Splitter, StratifiedKFold};
use crate::text::counted;

/// An estimator without its type, so that two of different types can be listed.
pub(super) trait Contender<X, Y>: Sync {
    fn mean_score(&self, data: &Dataset<X, Y>, splits: &Splits, scorer: &dyn Scorer<Y>) -> Result<f64>;

    /// For each split. A job's data carries its run, and so takes the default options.
    fn predictions(
        &self,
        data: &Dataset<X, Y>,
        splits: &Splits,
        wants: Wants,
        options: &RunOptions,
    ) -> Result<Vec<Predictions<Y>>>;

    fn fit_limit(&self) -> Option<usize>;
}

impl<X: Rows, Y: Target, E: Estimator<X, Y>> Contender<X, Y> for E {
    fn mean_score(&self, data: &Dataset<X, Y>, splits: &Splits, scorer: &dyn Scorer<Y>) -> Result<f64> {
        Ok(cross_val_score(self, data, splits, scorer)?.mean())
    }

    fn predictions(
        &self,
        data: &Dataset<X, Y>,
        splits: &Splits,
        wants: Wants,
        options: &RunOptions,
    ) -> Result<Vec<Predictions<Y>>> {
        Ok(options.predict(self, data, &data.checked_splits(splits)?, wants)?.0)
    }

    fn fit_limit(&self) -> Option<usize> {
        self.max_concurrent_fits()
    }
}

/// What is asked: one estimator's score, or the first one's less the second's.
pub(super) struct Question<'a, X, Y> {
    pub(super) contenders: &'a [&'a dyn Contender<X, Y>],
    pub(super) scorer: &'a dyn Scorer<Y>,
    pub(super) seed: u64,
    pub(super) options: RunOptions,
}

impl<X, Y> Question<'_, X, Y> {
    pub(super) fn fit_limit(&self) -> Option<usize> {
        self.contenders.iter().filter_map(|contender| contender.fit_limit()).min()
    }

    /// What `find` gives for each estimator.
    pub(super) fn each<T>(&self, find: impl Fn(&dyn Contender<X, Y>) -> Result<T>) -> Result<Vec<T>> {
        let named = |(index, &contender)| match find(contender) {
            Err(error) if self.contenders.len() > 1 => Err(error.at(format!("estimator {} of 2", index + 1))),
            found => found,
        };
        self.contenders.iter().enumerate().map(named).collect()
    }
}

/// The one score, or the first less the second.
pub(super) fn contrast(scores: impl IntoIterator<Item = f64>) -> f64 {
    scores.into_iter().reduce(|first, second| first - second).unwrap_or(0.0)
}

/// Each estimator's score, and the standard error of their [`contrast`].
pub(super) struct Finding {
    pub(super) estimates: Vec<f64>,
    pub(super) error: StandardError,
    pub(super) method: String,
    pub(super) covers: String,
    /// For each estimator.
    pub(super) fits: usize,
}

/// Rows that all have weight, with their units.
pub(super) struct Study<X, Y> {
    pub(super) data: Dataset<X, Y>,
    /// What folds are to share out evenly.
    pub(super) classes: Option<Classes>,
    /// Without strata.
    pub(super) units: Units,
}

impl<X: Rows, Y: Target> Study<X, Y> {
    /// A study of these ascending rows.
    pub(super) fn of(data: &Dataset<X, Y>, classes: Option<&Classes>, rows: &[usize]) -> Result<Self> {
        let data = if rows.len() == data.len() { data.clone() } else { data.select(rows)? };
        let classes = classes.map(|classes| Classes(rows.iter().map(|&row| classes.0[row]).collect()));
        Ok(Self { units: Units::independent(data.len(), data.row_roles(), None)?, data, classes })
    }

    /// One pass of random folds, of which there may be no more than units.
    pub(super) fn k_fold(&self, folds: usize, random: &mut Random) -> Result<Splits> {
        let seed = random.bits();
        match &self.classes {
            Some(Classes(codes)) => {
                StratifiedKFold::new(folds).seed(seed).ignoring_time().split(&self.data.with_y(codes.clone())?)
            }
            None => KFold::new(folds).seed(seed).ignoring_time().split(&self.data),
        }
    }

    /// The units by class, unless some group holds several classes.
    pub(super) fn stratified_units(&self) -> Units {
        let codes = self.classes.as_ref().map(|classes| &classes.0[..]);
        Units::independent(self.data.len(), self.data.row_roles(), codes).unwrap_or_else(|_| self.units.clone())
    }

    /// No splits yet. Data with times is split at random only if the caller said to ignore them.
    pub(super) fn no_splits(&self) -> Splits {
        let splits = Splits::new(self.data.len());
        if self.data.times().is_some() { splits.ignoring_time() } else { splits }
    }

    /// What an interval covers whose fits each miss one part in `parts` of the units.
    pub(super) fn covers(&self, parts: usize) -> String {
        let trained = counted(self.units.len() - self.units.len().div_ceil(parts), self.units.noun);
        format!("the score on new data, averaged over training sets of {trained}")
    }
}

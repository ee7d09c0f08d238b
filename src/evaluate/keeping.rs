//! Running the folds while keeping something of each fitted model.

use std::sync::Mutex;

use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::estimator::{Estimator, Fold, Model, fit_checked};
use crate::parallel::lock;

/// An estimator that is fitted in earnest in each fold, so that `keep` can look at the model. No
/// shortcut applies, since shortcuts make no model.
pub(super) struct Keeping<'a, E, F, T> {
    estimator: &'a E,
    keep: F,
    kept: Mutex<Vec<(usize, T)>>,
}

impl<'a, E, F, T> Keeping<'a, E, F, T> {
    /// `keep` takes the model, with the rows that it was trained on.
    pub(super) fn new<X, Y>(estimator: &'a E, keep: F) -> Self
    where
        E: Estimator<X, Y>,
        F: Fn(E::Model, &Dataset<X, Y>) -> Result<T>,
    {
        Self { estimator, keep, kept: Mutex::default() }
    }

    /// What was kept, in the order of the splits.
    pub(super) fn into_kept(self) -> Vec<T> {
        let mut kept = std::mem::take(&mut *lock(&self.kept));
        kept.sort_by_key(|(split, _)| *split);
        kept.into_iter().map(|(_, kept)| kept).collect()
    }
}

impl<X: Rows, Y: Target, E, F, T> Estimator<X, Y> for Keeping<'_, E, F, T>
where
    E: Estimator<X, Y>,
    F: Fn(E::Model, &Dataset<X, Y>) -> Result<T> + Sync,
    T: Send,
{
    type Model = E::Model;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<E::Model> {
        fit_checked(self.estimator, train)
    }

    /// `fit` applies the rule on weights to the estimator itself.
    fn uses_weights(&self) -> bool {
        true
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.estimator.max_concurrent_fits()
    }

    fn across_candidates(all: &[&Self], train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>) {
        for (candidate, this) in all.iter().enumerate() {
            let predicted = this.fit(train).and_then(|model| {
                let predicted = model.predict_all(test, fold.wants())?;
                let kept = (this.keep)(model, train).map_err(|error| train.locate(error))?;
                lock(&this.kept).push((fold.index(), kept));
                Ok(predicted)
            });
            fold.emit(candidate, predicted);
        }
    }
}

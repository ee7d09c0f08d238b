//! Bagging of any estimator.

use std::iter::repeat_n;
use std::marker::PhantomData;
use std::sync::Arc;

use super::members::{Members, growing_methods};
use super::{Averaged, BaggingModel, OutOfBagPredictions};
use crate::data::{Dataset, Rows};
use crate::error::Result;
use crate::estimator::{Estimator, Grow, Likeness, fit_checked};

/// Fits an estimator to many draws of the training rows, with replacement, and averages the models.
///
/// If the data has groups it draws whole groups, unless the enclosing splits cross them. Rows keep their
/// weights. The draws follow from the data's [seed](Dataset::seed), and the result has the same bits on any
/// number of threads.
///
/// It [grows](Grow): one fit serves every count of members, if the estimators are known to be the
/// [same](Estimator::likeness) or one bagging is made [from the other](Self::members).
///
/// ```
/// # use foldwise::prelude::*;
/// let (data, folds, tree) = (foldwise::datasets::diabetes(), KFold::new(3), TreeRegressor::new().max_depth(5));
/// let bagged = cross_val_score(&Bagging::new(tree, 20), &data, folds, Rmse)?;
/// assert!(bagged.mean() < cross_val_score(&tree, &data, folds, Rmse)?.mean());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, PartialEq)]
#[doc(alias = "BaggingClassifier", alias = "BaggingRegressor")]
pub struct Bagging<E, Kind> {
    pub(super) estimator: Arc<E>,
    count: usize,
    kind: PhantomData<fn() -> Kind>,
}

impl<E, Kind> Clone for Bagging<E, Kind> {
    fn clone(&self) -> Self {
        self.members(self.count)
    }
}

impl<E, Kind> Bagging<E, Kind> {
    /// Averages this many fits of the estimator.
    pub fn new(estimator: E, members: usize) -> Self {
        Self { estimator: Arc::new(estimator), count: members, kind: PhantomData }
    }

    /// A bagging of the same estimator with another count.
    #[must_use]
    pub fn members(&self, members: usize) -> Self {
        Self { estimator: self.estimator.clone(), count: members, kind: PhantomData }
    }

    /// The model that [`fit`](Estimator::fit) gives, and what it predicts out of the bag.
    ///
    /// # Errors
    /// If a fit fails or no bag misses a row; or if the predictions would leak, since the data has times or its
    /// features were made from its targets.
    #[expect(clippy::type_complexity, reason = "the pair reads better than a name for it")]
    pub fn fit_with_out_of_bag<X: Rows, Y: Averaged<Kind>>(
        &self,
        train: &Dataset<X, Y>,
    ) -> Result<(BaggingModel<E::Model, Y, Kind>, OutOfBagPredictions<Y>)>
    where
        E: Estimator<X, Y, Model: Send>,
    {
        self.members_on(&train.without_weightless_rows()?)?.model_with_out_of_bag(self.count)
    }

    fn members_on<'a, X: Rows, Y: Averaged<Kind>>(
        &'a self,
        train: &'a Dataset<X, Y>,
    ) -> Result<Members<'a, X, Y, E::Model, Kind>>
    where
        E: Estimator<X, Y, Model: Send>,
    {
        let estimator = &*self.estimator;
        let fit = move |copies: &[u32], seed: u64| {
            let rows: Vec<_> = (0..train.len()).flat_map(|row| repeat_n(row, copies[row] as usize)).collect();
            let mut context = train.context().clone();
            // Members are fitted at the same time, so each needs files of its own, and cannot wait for other ranks.
            context.file_suffix.push(("bag", seed as usize));
            context.ranks = None;
            fit_checked(estimator, &train.select_rows(&rows, None).with_context(context).with_seed(seed))
        };
        Members::new(train, Box::new(fit), estimator.max_concurrent_fits())
    }
}

impl<X: Rows, Y: Averaged<Kind>, E: Estimator<X, Y, Model: Send> + Send, Kind> Grow<X, Y> for Bagging<E, Kind> {
    growing_methods!(X);

    fn grows_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.estimator, &other.estimator) || self.estimator.likeness(&other.estimator) == Likeness::Same
    }
}

impl<X: Rows, Y: Averaged<Kind>, E: Estimator<X, Y, Model: Send> + Send, Kind> Estimator<X, Y> for Bagging<E, Kind> {
    type Model = BaggingModel<E::Model, Y, Kind>;

    crate::fit_by_growing!(X, Y);

    /// Each member is held to the rule on weights.
    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.estimator.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.estimator.max_concurrent_fits()
    }
}

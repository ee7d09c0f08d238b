//! Random forests: bagged trees, which look at a few random columns at each split.

use ndarray::Array2;

use super::members::{Members, growing_methods};
use super::{BaggingModel, OfClasses, OfNumbers, OutOfBagPredictions};
use crate::data::{Dataset, Label, Real};
use crate::error::Result;
use crate::estimator::{Estimator, Grow};
use crate::models::{Impurity, TreeClassifier, TreeClassifierModel, TreeRegressor, TreeRegressorModel};

/// A random forest for classes: a [`Bagging`](super::Bagging) of [`TreeClassifier`]s, from one sort of the columns.
///
/// It takes weights and gaps, and its probabilities are the mean of its trees'. A search over the count of trees
/// grows one forest a fold.
///
/// ```
/// # use foldwise::prelude::*;
/// let build = |&trees: &usize| ForestClassifier::new(trees).columns_per_split(2);
/// let tuned = GridSearch::new([1, 10, 30], build, StratifiedKFold::new(5), LogLoss).fit(&foldwise::datasets::iris())?;
/// assert!(tuned.best_model().members().len() > 1);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "RandomForestClassifier")]
pub struct ForestClassifier {
    tree: TreeClassifier,
    columns: Option<usize>,
    count: usize,
}

/// A random forest for numbers: a [`Bagging`](super::Bagging) of [`TreeRegressor`]s, from one sort of the columns.
///
/// It takes weights and gaps. A search over the count of trees grows one forest a fold.
///
/// ```
/// # use foldwise::prelude::*;
/// let forest = ForestRegressor::new(30).columns_per_split(3).min_leaf_rows(5);
/// assert!(cross_val_score(&forest, &foldwise::datasets::diabetes(), KFold::new(3), R2)?.mean() > 0.35);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "RandomForestRegressor")]
pub struct ForestRegressor {
    tree: TreeRegressor,
    columns: Option<usize>,
    count: usize,
}

/// A fitted [`ForestClassifier`].
pub type ForestClassifierModel<Y> = BaggingModel<TreeClassifierModel<Y>, Y, OfClasses>;

/// A fitted [`ForestRegressor`].
pub type ForestRegressorModel<Y = f64> = BaggingModel<TreeRegressorModel<Y>, Y, OfNumbers>;

impl ForestClassifier {
    /// Splits by this measure. The default is [`Impurity::Gini`].
    #[must_use]
    pub fn impurity(self, impurity: Impurity) -> Self {
        Self { tree: self.tree.impurity(impurity), ..self }
    }
}

macro_rules! forest {
    (
        $forest:ident -> $model:ident, of $tree:ident -> $member:ident, $target:ident, $kind:ident,
        $default_columns:expr, $default_doc:literal
    ) => {
        impl $forest {
            /// This many trees, of any depth.
            pub fn new(trees: usize) -> Self {
                Self { tree: $tree::new(), columns: None, count: trees }
            }

            /// Has each split choose among this many random columns, of those that vary in its node.
            #[doc = $default_doc]
            #[must_use]
            #[doc(alias = "max_features", alias = "mtry")]
            pub fn columns_per_split(self, columns: usize) -> Self {
                Self { columns: Some(columns), ..self }
            }

            /// Allows at most this many splits from a root to a leaf. By default there is no limit.
            #[must_use]
            pub fn max_depth(self, depth: usize) -> Self {
                Self { tree: self.tree.max_depth(depth), ..self }
            }

            /// Allows only splits that leave this many of a bag's rows on each side, with each copy counted.
            /// The default is 1.
            #[must_use]
            pub fn min_leaf_rows(self, rows: usize) -> Self {
                Self { tree: self.tree.min_leaf_rows(rows), ..self }
            }

            /// The model that [`fit`](Estimator::fit) gives, and what it predicts out of the bag.
            ///
            /// # Errors
            /// As for [`Bagging::fit_with_out_of_bag`](super::Bagging::fit_with_out_of_bag).
            pub fn fit_with_out_of_bag<F: Real, Y: $target>(
                &self,
                train: &Dataset<Array2<F>, Y>,
            ) -> Result<($model<Y>, OutOfBagPredictions<Y>)> {
                self.members_on(&train.without_weightless_rows()?)?.model_with_out_of_bag(self.count)
            }

            fn members_on<'a, F: Real, Y: $target>(
                &self,
                train: &'a Dataset<Array2<F>, Y>,
            ) -> Result<Members<'a, Array2<F>, Y, $member<Y>, $kind>> {
                let columns = self.columns.unwrap_or_else(|| $default_columns(train.x().ncols()).max(1));
                Members::new(train, Box::new(self.tree.columns_per_split(columns).on_bags(train)?), None)
            }
        }

        impl<F: Real, Y: $target> Grow<Array2<F>, Y> for $forest {
            growing_methods!(Array2<F>);

            fn grows_like(&self, other: &Self) -> bool {
                (self.tree, self.columns) == (other.tree, other.columns)
            }
        }

        impl<F: Real, Y: $target> Estimator<Array2<F>, Y> for $forest {
            type Model = $model<Y>;

            crate::fit_by_growing!(Array2<F>, Y);

            fn uses_weights(&self) -> bool {
                true
            }
        }

        impl<Y> $model<Y> {
            /// Each column's share of the fall in weighted impurity, as a mean over the trees that split.
            /// It favours columns with many values; `permutation_importance` does not.
            pub fn feature_importances(&self) -> Vec<f64> {
                mean_shares(self.members.iter().map($member::feature_importances))
            }
        }
    };
}

forest!(
    ForestClassifier -> ForestClassifierModel, of TreeClassifier -> TreeClassifierModel, Label, OfClasses,
    usize::isqrt, "The default is the square root of the number of columns, rounded down."
);
forest!(
    ForestRegressor -> ForestRegressorModel, of TreeRegressor -> TreeRegressorModel, Real, OfNumbers,
    std::convert::identity::<usize>, "The default is all of them."
);

fn mean_shares(by_tree: impl Iterator<Item = Vec<f64>>) -> Vec<f64> {
    let sums = by_tree.reduce(|sums, next| sums.iter().zip(next).map(|(sum, share)| sum + share).collect());
    let total: f64 = sums.iter().flatten().sum();
    sums.iter().flatten().map(|sum| if total > 0.0 { sum / total } else { 0.0 }).collect()
}

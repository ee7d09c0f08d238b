//! A decision tree that predicts a number.

use ndarray::{Array1, Array2};

use super::grow::{Limits, Sample, grow};
use super::methods::{bag_method, estimator_methods, limit_methods, shape_methods};
use super::nodes::Tree;
use super::sharing::{self, Fitted, Grower};
use super::squared_error::SquaredError;
use crate::data::{Dataset, Predictions, Real, Wants, ensure_finite};
use crate::error::Result;
use crate::estimator::{Estimator, Fold, Folds, Model, Scaling};

/// A decision tree for numbers. Each node takes the split that lowers the weighted squared error
/// most, until its targets are equal or a limit stops it.
///
/// Gaps, thresholds, tied splits and shared work are as for [`TreeClassifier`](super::TreeClassifier).
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[1.0], [2.0], [3.0], [4.0]], [10.0, 12.0, 30.0, 34.0])?;
/// let model = TreeRegressor::new().min_leaf_rows(2).fit(&data)?;
/// assert_eq!(model.predict(data.x())?, array![11.0, 11.0, 32.0, 32.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "DecisionTreeRegressor")]
pub struct TreeRegressor {
    limits: Limits,
}

impl TreeRegressor {
    /// A tree of any depth.
    pub fn new() -> Self {
        Self::default()
    }

    limit_methods!();
    bag_method!(TreeRegressorModel, Real);
}

/// A fitted [`TreeRegressor`], for targets of type `Y`. It predicts a leaf's weighted mean.
///
/// ```
/// # use foldwise::prelude::*;
/// let model = TreeRegressor::new().max_depth(1).fit(&foldwise::datasets::diabetes())?;
/// let used = model.feature_importances().iter().position(|&share| share == 1.0).unwrap();
/// assert_eq!(model.column_names().unwrap()[used], "s5");
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct TreeRegressorModel<Y = f64>(pub(super) Fitted<Vec<Y>>);

impl<Y> TreeRegressorModel<Y> {
    shape_methods!();
}

fn means_at<Y: Real>(means: &[Y], nodes: &[usize]) -> Array1<Y> {
    nodes.iter().map(|&node| means[node]).collect()
}

impl<Y: Real> Grower<Y> for TreeRegressor {
    type Targets = Vec<f64>;
    type Outputs = Vec<Y>;

    fn limits(&self) -> Limits {
        self.limits
    }

    fn targets(y: &[Y]) -> Result<Vec<f64>> {
        ensure_finite(y, "the target")?;
        Ok(y.iter().map(|target| target.widen()).collect())
    }

    fn grow(&self, sample: Sample<'_>, targets: &Vec<f64>, limits: Limits) -> (Tree, Vec<Y>) {
        let mut criterion = SquaredError::new(targets, sample.weights);
        (grow(sample, limits, &mut criterion), criterion.means.into_iter().map(Y::narrow).collect())
    }

    fn predictions(means: &Vec<Y>, nodes: &[usize], wants: Wants) -> Result<Predictions<Y>> {
        Ok(Predictions::new(wants.labels.then(|| means_at(means, nodes)), None, None))
    }
}

impl<F: Real, Y: Real> Estimator<Array2<F>, Y> for TreeRegressor {
    type Model = TreeRegressorModel<Y>;

    estimator_methods!(TreeRegressorModel);
}

impl<F: Real, Y: Real> Model<Array2<F>, Y> for TreeRegressorModel<Y> {
    #[inline(never)]
    fn predict(&self, x: &Array2<F>) -> Result<Array1<Y>> {
        Ok(means_at(&self.0.outputs, &self.0.tree.leaves_of(x.view())?))
    }

    fn input_names(&self) -> Option<&[String]> {
        self.column_names()
    }
}

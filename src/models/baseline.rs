//! Models that ignore the features: the scores to beat.

use std::sync::Arc;

use ndarray::{Array1, Array2};

use crate::data::{Coded, Dataset, Label, Predictions, Probabilities, Real, Rows, ensure_finite};
use crate::error::{NO_TRAINING_WEIGHT, Result, ensure};
use crate::estimator::{Estimator, Model};
use crate::stats;

/// Predicts the weighted mean of the training targets.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a', 'b'], [0.0, 10.0])?.with_weights([9.0, 1.0])?;
/// assert_eq!(MeanBaseline.fit(&data)?.mean(), 1.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "DummyRegressor")]
pub struct MeanBaseline;

/// A fitted [`MeanBaseline`].
#[derive(Debug, Clone, PartialEq)]
pub struct MeanModel<Y = f64> {
    pub(super) mean: Y,
}

impl<Y: Real> MeanModel<Y> {
    /// What it predicts.
    pub fn mean(&self) -> Y {
        self.mean
    }
}

fn total_weight<X, Y>(train: &Dataset<X, Y>) -> Result<f64> {
    let total = train.weights().map_or(train.len() as f64, |weights| weights.iter().sum());
    ensure!(total > 0.0, InvalidData, "{NO_TRAINING_WEIGHT}");
    Ok(total)
}

impl<X: Rows, Y: Real> Estimator<X, Y> for MeanBaseline {
    type Model = MeanModel<Y>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<MeanModel<Y>> {
        ensure_finite(train.y(), "the target")?;
        total_weight(train)?;
        let y: Vec<f64> = train.y().iter().map(|y| y.widen()).collect();
        Ok(MeanModel {
            mean: Y::narrow(
                train.weights().map_or_else(|| stats::mean(&y), |weights| stats::weighted_mean(&y, weights)),
            ),
        })
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl<X: Rows, Y: Real> Model<X, Y> for MeanModel<Y> {
    fn predict(&self, x: &X) -> Result<Array1<Y>> {
        Ok(Array1::from_elem(x.n_rows(), self.mean))
    }
}

/// Predicts the class with the most training weight, and the classes' shares as probabilities.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], ["cat", "dog", "dog", "dog"])?;
/// let model = MostFrequentBaseline.fit(&data)?;
/// assert_eq!(model.predict(data.x())?[0], "dog");
/// assert_eq!(model.predict_proba(data.x())?.of(&"cat")[0], 0.25);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "DummyClassifier")]
pub struct MostFrequentBaseline;

/// A fitted [`MostFrequentBaseline`].
#[derive(Debug, Clone, PartialEq)]
pub struct MostFrequentModel<Y> {
    /// Ascending, and at least one.
    pub(super) classes: Vec<Y>,
    pub(super) shares: Vec<f64>,
}

impl<Y> MostFrequentModel<Y> {
    /// What it predicts. Among classes tied to ten digits, the smallest label.
    pub fn class(&self) -> &Y {
        // Shares are sums of weights, whose rounding depends on the order of the rows.
        let tied = self.shares.iter().copied().fold(0.0, f64::max) * (1.0 - 1e-10);
        &self.classes[self.shares.iter().position(|&share| share >= tied).unwrap_or(0)]
    }
}

impl<X: Rows, Y: Label> Estimator<X, Y> for MostFrequentBaseline {
    type Model = MostFrequentModel<Y>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let total = total_weight(train)?;
        let Coded { distinct, codes } = Coded::new(train.y());
        let mut weights = vec![0.0; distinct.len()];
        for (row, class) in codes.into_iter().enumerate() {
            weights[class] += train.weight_of(row);
        }
        let present = distinct.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0);
        let (classes, shares) = present.map(|(class, weight)| (class, weight / total)).unzip();
        Ok(MostFrequentModel { classes, shares })
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl<X: Rows, Y: Label> Model<X, Y> for MostFrequentModel<Y> {
    fn predict(&self, x: &X) -> Result<Array1<Y>> {
        Ok(Array1::from_elem(x.n_rows(), self.class().clone()))
    }

    fn predict_proba(&self, x: &X) -> Result<Probabilities<Y>> {
        let classes: Arc<[Y]> = self.classes.as_slice().into();
        let predicted = Predictions::compactly(x.n_rows(), classes.len(), &|rows| {
            let values = Array2::from_shape_fn((rows.len(), classes.len()), |(_, class)| self.shares[class]);
            Ok(Probabilities::trusted(classes.clone(), values).into())
        });
        predicted?.probabilities().cloned()
    }
}

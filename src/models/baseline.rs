//! Models that ignore the features: the scores to beat.

use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::totals::Totals;
use crate::data::{Coded, Dataset, Label, Predictions, Probabilities, Real, Rows, Target, ensure_finite};
use crate::error::{NO_TRAINING_WEIGHT, Result, ensure};
use crate::estimator::{Estimator, Folds, Model, Scaling};
use crate::split::Split;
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

    #[inline(never)]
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

    #[inline(never)]
    fn across_folds(all: &[&Self], data: &Dataset<X, Y>, _: Scaling, folds: Folds<'_, Y>) {
        // The weight, and the mean. Joined so, equal values have exactly that value as their mean.
        let join = |one: (f64, f64), other: &(f64, f64)| {
            (one.0 + other.0, one.1 + other.0 / (one.0 + other.0) * (other.1 - one.1))
        };
        let y = data.y();
        let of_rows = |rows: &[usize]| {
            let each = rows.iter().map(|&row| (data.weight_of(row), y[row].widen()));
            each.filter(|&(weight, _)| weight > 0.0).reduce(|total, next| join(total, &next))
        };
        let Some(totals) = Totals::new(folds.splits(), LEAF_ROWS, &of_rows, join) else { return };
        if ensure_finite(y, "the target").is_ok() {
            emit_for_each(all.len(), folds, &|split| {
                let mean = Y::narrow(totals.of(split)?.1);
                mean.is_finite().then(|| Ok(vec![mean; split.test().len()].into()))
            });
        }
    }
}

/// Rows that are added one by one, where a tree of totals would save little.
const LEAF_ROWS: usize = 8;

/// Gives every candidate what `predict` makes of a split, if anything.
fn emit_for_each<Y: Target>(
    candidates: usize,
    folds: Folds<'_, Y>,
    predict: &(dyn Fn(&Split<'_>) -> Option<Result<Predictions<Y>>> + Sync),
) {
    folds.for_each(|fold| {
        if let Some(predicted) = predict(&folds.splits().at(fold.index())) {
            (0..candidates).for_each(|candidate| fold.emit(candidate, predicted.clone()));
        }
    });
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

    #[inline(never)]
    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let classes = Coded::new(train.y());
        let weights = class_weights(&classes, train, 0..train.len());
        Ok(MostFrequentModel::new(&classes, &weights, total_weight(train)?))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    #[inline(never)]
    fn across_folds(all: &[&Self], data: &Dataset<X, Y>, _: Scaling, folds: Folds<'_, Y>) {
        let classes = Coded::new(data.y());
        let of_rows = |rows: &[usize]| Some(class_weights(&classes, data, rows.iter().copied()));
        let join =
            |one: Vec<f64>, other: &Vec<f64>| one.into_iter().zip(other).map(|(one, other)| one + other).collect();
        // With a row in a leaf for each class, the tree holds two numbers a row.
        let leaf_rows = LEAF_ROWS.max(classes.distinct.len());
        let Some(totals) = Totals::new(folds.splits(), leaf_rows, &of_rows, join) else { return };
        emit_for_each(all.len(), folds, &|split| {
            let weights = totals.of(split)?;
            let (total, test) = (weights.iter().sum(), vec![(); split.test().len()]);
            (total > 0.0).then(|| MostFrequentModel::new(&classes, &weights, total).predict_all(&test, folds.wants()))
        });
    }
}

fn class_weights<X, Y>(classes: &Coded<Y>, data: &Dataset<X, Y>, rows: impl Iterator<Item = usize>) -> Vec<f64> {
    let mut weights = vec![0.0; classes.distinct.len()];
    rows.for_each(|row| weights[classes.codes[row]] += data.weight_of(row));
    weights
}

impl<Y: Clone> MostFrequentModel<Y> {
    fn new(classes: &Coded<Y>, weights: &[f64], total: f64) -> Self {
        let present = classes.distinct.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0);
        let (classes, shares) = present.map(|(class, weight)| (class.clone(), weight / total)).unzip();
        Self { classes, shares }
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

//! Predictions of either kind of target as a matrix, so that they can be added up or learned from.

use std::collections::BTreeSet;

use ndarray::Array2;

use super::PerTarget;
use crate::data::{Dataset, Label, Predictions, Probabilities, Real, Rows, Target, Wants, ensure_finite_matrix};
use crate::error::{Result, ensure, error};
use crate::estimator::{BoxedEstimator, Estimator};
use crate::limits::ensure_fits;
use crate::models::{MeanBaseline, MostFrequentBaseline};
use crate::preprocess::{ForClassification, ForRegression};

/// A target whose predictions can be combined: a class label, a number, or an array of numbers. The compiler
/// infers `Kind`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a class label, `f32`, `f64` or an array of floats")]
pub trait Combinable<Kind>: Target {
    /// The ascending classes of the rows that have weight. Numbers have none.
    #[doc(hidden)]
    fn classes<X>(_train: &Dataset<X, Self>) -> Vec<Self> {
        Vec::new()
    }

    /// One column for each class or output. A classifier without probabilities votes with its labels, or gives its
    /// decision scores where `any_scale` will do.
    #[doc(hidden)]
    fn to_matrix(predicted: &Predictions<Self>, classes: &[Self], any_scale: bool) -> Result<Array2<f64>>;

    /// The reverse, for a mean of such matrices.
    #[doc(hidden)]
    fn from_matrix(matrix: Array2<f64>, classes: &[Self], wants: Wants) -> Result<Predictions<Self>>;

    /// What it predicts, and the estimator that ignores the features.
    #[doc(hidden)]
    fn baseline<X: Rows>() -> (&'static str, BoxedEstimator<X, Self>)
    where
        Self: 'static;
}

impl<Y: Label> Combinable<ForClassification> for Y {
    fn classes<X>(train: &Dataset<X, Y>) -> Vec<Y> {
        let counted = train.y().iter().enumerate().filter(|&(row, _)| train.weight_of(row) > 0.0);
        BTreeSet::from_iter(counted.map(|(_, class)| class)).into_iter().cloned().collect()
    }

    fn to_matrix(predicted: &Predictions<Y>, classes: &[Y], any_scale: bool) -> Result<Array2<f64>> {
        let (labels, holds) = (predicted.labels()?, predicted.holds());
        ensure_fits::<f64>(&[labels.len(), classes.len()], "a model's probabilities", "merge rare classes")?;
        let (known, values) = if holds.probabilities || predicted.why_lost().is_some() {
            predicted.probabilities().map(|table| (table.classes(), table.values()))?
        } else if holds.decision_scores && any_scale {
            predicted.decision_scores().map(|table| (table.classes(), table.values()))?
        } else {
            if let Some(unseen) = labels.iter().find(|label| classes.binary_search(label).is_err()) {
                let remedy = "for several labels a row, put the combination inside `PerTarget`";
                return Err(error!(InvalidOutput, "{unseen:?} is predicted, but no training row is of it; {remedy}"));
            }
            let shape = (labels.len(), classes.len());
            return Ok(Array2::from_shape_fn(shape, |(row, class)| f64::from(labels[row] == classes[class])));
        };
        // A class that the model never saw is as unlikely as any can be.
        let least = if holds.probabilities { 0.0 } else { values.fold(0.0, |least, &score| score.min(least)) };
        let columns: Vec<_> = classes.iter().map(|class| known.binary_search(class).ok()).collect();
        let cell = |(row, class): (usize, usize)| columns[class].map_or(least, |column| values[[row, column]]);
        Ok(Array2::from_shape_fn((values.nrows(), classes.len()), cell))
    }

    fn from_matrix(mut matrix: Array2<f64>, classes: &[Y], wants: Wants) -> Result<Predictions<Y>> {
        for mut row in matrix.rows_mut() {
            match row.sum() {
                0.0 => row.fill(1.0 / classes.len() as f64),
                total => row /= total,
            }
        }
        let probabilities = Probabilities::new(classes.iter().cloned(), matrix)?;
        let labels = wants.labels.then(|| probabilities.most_probable());
        Ok(Predictions::new(labels, wants.probabilities.then_some(probabilities), None))
    }

    fn baseline<X: Rows>() -> (&'static str, BoxedEstimator<X, Y>)
    where
        Y: 'static,
    {
        ("most frequent", MostFrequentBaseline.boxed())
    }
}

fn finite_matrix(rows: usize, outputs: usize, cell: impl Fn((usize, usize)) -> f64) -> Result<Array2<f64>> {
    let matrix = Array2::from_shape_fn((rows, outputs), cell);
    let what = "a prediction is not a finite number; mend the model, or leave it out";
    ensure!(ensure_finite_matrix(matrix.view()).is_ok(), InvalidOutput, "{what}");
    Ok(matrix)
}

impl<Y: Real> Combinable<ForRegression> for Y {
    fn to_matrix(predicted: &Predictions<Y>, _: &[Y], _: bool) -> Result<Array2<f64>> {
        predicted.labels().and_then(|labels| finite_matrix(labels.len(), 1, |(row, _)| labels[row].widen()))
    }

    fn from_matrix(matrix: Array2<f64>, _: &[Y], _: Wants) -> Result<Predictions<Y>> {
        Ok(matrix.column(0).mapv(Y::narrow).into())
    }

    fn baseline<X: Rows>() -> (&'static str, BoxedEstimator<X, Y>) {
        ("mean", MeanBaseline.boxed())
    }
}

impl<F: Real, const N: usize> Combinable<[ForRegression; N]> for [F; N] {
    fn to_matrix(predicted: &Predictions<Self>, _: &[Self], _: bool) -> Result<Array2<f64>> {
        predicted
            .labels()
            .and_then(|labels| finite_matrix(labels.len(), N, |(row, output)| labels[row][output].widen()))
    }

    fn from_matrix(matrix: Array2<f64>, _: &[Self], _: Wants) -> Result<Predictions<Self>> {
        let row = |row: usize| std::array::from_fn(|output| F::narrow(matrix[[row, output]]));
        Ok((0..matrix.nrows()).map(row).collect::<Vec<Self>>().into())
    }

    fn baseline<X: Rows>() -> (&'static str, BoxedEstimator<X, Self>) {
        ("mean", PerTarget::new(MeanBaseline).boxed())
    }
}

//! Principal components.

use std::cell::LazyCell;

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::svd::{ComputeSvdVectors, svd, svd_scratch};
use faer::{Mat, Par};
use ndarray::{Array2, ArrayView2, ArrayViewMut1, aview1, s};

use super::common::{emit_each, finite_output, weighted_rows};
use crate::data::{ColumnNames, Dataset, Real, ensure_width};
use crate::error::{Result, ensure, error};
use crate::estimator::{Transform, TransformedFold, Transformer};
use crate::stats::{Standardization, binary_unit, largest_magnitude};

/// Projects the centred columns on their directions of greatest weighted variance: `pc1`, `pc2`, …
///
/// It does not scale the columns, so put a scaler first if their units differ. Each direction's
/// largest entry is positive. A direction in which training does not vary gives 0 for every row,
/// as does one that is only rounding: its spread is under 1.5e-8 of its columns', or 3e-5 in `f32`.
/// A search over the number of components takes one decomposition a fold.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let train = Dataset::new(array![[-3.0, -4.0], [0.0, 0.0], [3.0, 4.0]], [0, 1, 2])?;
/// let projected: f64 = Pca::new(1).fit(&train)?.transform(&array![[6.0, 8.0]])?[[0, 0]];
/// assert!((projected - 10.0).abs() < 1e-12);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pca {
    components: usize,
}

impl Pca {
    /// Keeps this many components: at least one. With fewer columns or training rows, as in a fold
    /// that lacks a rare category, it keeps as many as there are of those.
    pub fn new(components: usize) -> Self {
        Self { components }
    }

    fn check<F, Y>(self, train: &Dataset<Array2<F>, Y>) -> Result<()> {
        ensure!(self.components > 0, InvalidSetting, "0 components leave no column; keep at least one");
        ensure!(train.x().ncols() > 0, InvalidData, "x has no columns to project; give it at least one");
        Ok(())
    }
}

/// A fitted [`Pca`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedPca {
    pub(super) means: Vec<f64>,
    pub(super) components: Array2<f64>,
    pub(super) variance_ratios: Vec<f64>,
    pub(super) input_names: Option<ColumnNames>,
}

impl FittedPca {
    /// Each column's training mean.
    pub fn means(&self) -> &[f64] {
        &self.means
    }

    /// The directions, one a row, with one entry for each input column.
    pub fn components(&self) -> ArrayView2<'_, f64> {
        self.components.view()
    }

    /// Each component's share of the total training variance.
    pub fn explained_variance_ratios(&self) -> &[f64] {
        &self.variance_ratios
    }

    /// Every component that the data has.
    fn complete<F: Real, Y>(train: &Dataset<Array2<F>, Y>) -> Result<Self> {
        let (x, rows) = (train.x(), weighted_rows(train)?);
        let Standardization { means, deviations } = Standardization::fit(x.view(), train.weights())?;
        let total: f64 = rows.iter().map(|&(_, weight)| weight).sum();
        let roots: Vec<f64> = rows.iter().map(|&(_, weight)| (weight / total).sqrt()).collect();
        // In units near the widest spread, no square overflows.
        let unit = binary_unit(deviations.iter().copied().fold(0.0, f64::max));
        let centred = Mat::from_fn(rows.len(), x.ncols(), |index, column| match deviations[column] {
            0.0 => 0.0,
            _ => (x[[rows[index].0, column]].widen() / unit - means[column] / unit) * roots[index],
        });
        let roundings = means.iter().zip(&deviations).map(|(mean, deviation)| rounding::<F>(*mean, *deviation) / unit);
        let (components, variance_ratios) = Self::decompose(&centred, &roundings.collect::<Vec<_>>())?;
        Ok(Self { means, components, variance_ratios, input_names: train.column_names().cloned() })
    }

    /// The components, and their shares of the variance.
    fn decompose(centred: &Mat<f64>, roundings: &[f64]) -> Result<(Array2<f64>, Vec<f64>)> {
        let (rows, columns) = centred.shape();
        let count = rows.min(columns);
        let (mut singular, mut directions) = (Diag::<f64>::zeros(count), Mat::zeros(columns, count));
        let (no, thin) = (ComputeSvdVectors::No, ComputeSvdVectors::Thin);
        let mut scratch = MemBuffer::new(svd_scratch::<f64>(rows, columns, no, thin, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut scratch);
        svd(centred.as_ref(), singular.as_mut(), None, Some(directions.as_mut()), Par::Seq, stack, Default::default())
            .map_err(|_| error!(NotConverged, "the decomposition did not converge; put a scaler first"))?;

        // Past the rank, a direction is whatever rounding made it, and test rows would project on it.
        let noise = singular[0] * f64::EPSILON * rows.max(columns) as f64;
        let is_real = |&index: &usize| {
            let parts = directions.col(index).iter().zip(roundings).map(|(entry, rounding)| (entry * rounding).powi(2));
            singular[index] > noise.max(parts.sum::<f64>().sqrt())
        };
        let real: Vec<usize> = (0..count).filter(is_real).collect();
        let total: f64 = real.iter().map(|&index| singular[index].powi(2)).sum();
        let (mut components, mut variance_ratios) = (Array2::zeros((count, columns)), vec![0.0; count]);
        for ((mut component, ratio), index) in components.rows_mut().into_iter().zip(&mut variance_ratios).zip(real) {
            component.iter_mut().zip(directions.col(index).iter()).for_each(|(entry, value)| *entry = *value);
            orient(component);
            *ratio = singular[index].powi(2) / total;
        }
        Ok((components, variance_ratios))
    }

    fn leading(&self, count: usize) -> Self {
        let count = count.min(self.variance_ratios.len());
        Self {
            means: self.means.clone(),
            input_names: self.input_names.clone(),
            components: self.components.slice(s![..count, ..]).to_owned(),
            variance_ratios: self.variance_ratios[..count].to_vec(),
        }
    }

    fn project(&self, mut x: Array2<f64>) -> Array2<f64> {
        x -= &aview1(&self.means);
        x.dot(&self.components.t())
    }
}

/// How far rounding may have moved a column's values.
///
/// A scaler hides the offset at which they were rounded, so some of the spread is set aside too. In `f64` that
/// is where a variance is lost beside the column's own. `f32` has few digits to spare, and allows for an
/// offset of some hundreds of deviations, as temperatures in kelvin have.
fn rounding<F: Real>(mean: f64, deviation: f64) -> f64 {
    let epsilon = F::epsilon().widen();
    let hidden = (256.0 * epsilon).max(f64::EPSILON.sqrt()) * deviation;
    if deviation > 0.0 { hidden.max(2.0 * epsilon * mean.abs()) } else { 0.0 }
}

/// Makes the largest entry positive. Of entries equal but for rounding, as two standardised columns
/// always give, the first decides.
fn orient(mut component: ArrayViewMut1<'_, f64>) {
    let largest = largest_magnitude(&component);
    if component.iter().find(|entry| entry.abs() >= largest * (1.0 - 1e-9)).is_some_and(|&entry| entry < 0.0) {
        component *= -1.0;
    }
}

impl<F: Real, Y> Transformer<Array2<F>, Y> for Pca {
    type Fitted = FittedPca;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<FittedPca> {
        self.check(train)?;
        Ok(FittedPca::complete(train)?.leading(self.components))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }

    fn shares_work_with(&self, _other: &Self) -> bool {
        true
    }

    fn across_candidates(
        all: &[&Self],
        train: &Dataset<Array2<F>, Y>,
        test: &Array2<F>,
        emit: &mut dyn FnMut(&[usize], Result<TransformedFold<Self, Array2<F>, Y>>),
    ) {
        let complete = LazyCell::new(|| FittedPca::complete(train));
        emit_each(all, train, test, emit, |step| {
            step.check(train)?;
            Ok(complete.as_ref().map_err(Clone::clone)?.leading(step.components))
        });
    }
}

impl<F: Real> Transform<Array2<F>> for FittedPca {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        ensure_width(x.ncols(), self.means.len())?;
        finite_output(
            x,
            self.project(x.mapv(F::widen)).mapv(F::narrow),
            "the row is too far from the training rows, so correct or drop it",
        )
    }

    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Some((1..=self.components.nrows()).map(|number| format!("pc{number}")).collect())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}

//! Principal components.

mod centred;
mod directions;
mod lanczos;

use std::cell::LazyCell;
use std::ops::ControlFlow::{Break, Continue};

use ndarray::{Array2, ArrayView2, ArrayViewMut1, Axis, aview1, s};

use self::centred::Centred;
use self::directions::for_each_direction;
use super::common::{emit_each, finite_output, weighted_rows};
use crate::data::{ColumnNames, Dataset, Real, ensure_width};
use crate::error::{Result, ensure};
use crate::estimator::{Transform, TransformedFold, Transformer};
use crate::models::algebra::Matrix;
use crate::stats::{Standardization, binary_unit, largest_magnitude};

/// The rows that are projected at once: enough to outweigh reading the components. It is not tuned.
const ROWS_PROJECTED: usize = 64;

/// Projects the centred columns on their directions of greatest weighted variance: `pc1`, `pc2`, …
///
/// It does not scale the columns, so put a scaler first if their units differ. Each direction's
/// largest entry is positive. A direction in which training does not vary gives 0 for every row,
/// as does one that is only rounding: its spread is under 1.5e-8 of its columns', or 3e-5 in `f32`.
///
/// Only the components that are asked for are computed, and there is no approximation to tune: each
/// is an eigenvector of the covariance to within 1e-10 of its own variance. Asking for more changes
/// no bit of the first, and a search over their number takes one decomposition a fold.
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

    fn new<F: Real, Y>(train: &Dataset<Array2<F>, Y>, count: usize) -> Result<Self> {
        let (x, rows) = (train.x().as_standard_layout(), weighted_rows(train)?);
        let columns = Standardization::fit(x.view(), train.weights())?;
        // In units near the widest spread, no square overflows.
        let (means, unit) = (&columns.means, binary_unit(largest_magnitude(&columns.deviations)));
        let per_unit: Vec<f64> = columns.deviations.iter().map(|&spread| f64::from(spread > 0.0) / unit).collect();
        let weight: f64 = rows.iter().map(|&(_, weight)| weight).sum();
        let write_row = |index: usize, centred: &mut [f64]| {
            let (row, root) = (x.row(rows[index].0), (rows[index].1 / weight).sqrt());
            let values = row.as_slice().unwrap_or_default().iter().zip(means).zip(&per_unit);
            for (slot, ((value, mean), factor)) in centred.iter_mut().zip(values) {
                *slot = (value.widen() * factor - mean * factor) * root;
            }
        };
        let centred = Centred { rows: rows.len(), write_row: &write_row, removed: Matrix::zeros(x.ncols(), 0) };
        let fitted = Self::decompose(centred, count, &columns, unit, F::epsilon().widen())?;
        Ok(Self { input_names: train.column_names().cloned(), ..fitted })
    }

    /// `centred` is in this `unit`, and came from floats with this `epsilon`.
    fn decompose(
        centred: Centred<'_>,
        count: usize,
        columns: &Standardization,
        unit: f64,
        epsilon: f64,
    ) -> Result<Self> {
        let Standardization { means, deviations } = columns;
        let total: f64 = deviations.iter().map(|deviation| (deviation / unit).powi(2)).sum();
        let roundings: Vec<f64> =
            means.iter().zip(deviations).map(|(mean, deviation)| rounding(*mean, *deviation, epsilon) / unit).collect();
        let varying = || (0..means.len()).filter(|&column| deviations[column] > 0.0);
        let least = varying().map(|column| roundings[column]).fold(f64::INFINITY, f64::min);

        let count = count.min(centred.rows).min(means.len());
        let (mut components, mut variance_ratios) = (Array2::zeros((count, means.len())), Vec::new());
        for_each_direction(centred, least, &mut |direction, spread| {
            // Test rows would project on a direction that rounding made.
            let parts = direction.iter().zip(&roundings).map(|(entry, rounding)| (entry * rounding).powi(2));
            if spread > parts.sum::<f64>().sqrt() {
                let mut component = components.row_mut(variance_ratios.len());
                varying().for_each(|column| component[column] = direction[column]);
                orient(component);
                variance_ratios.push((spread * spread / total).min(1.0));
            }
            if variance_ratios.len() < count { Continue(()) } else { Break(()) }
        })?;
        variance_ratios.resize(count, 0.0);
        Ok(Self { means: means.clone(), components, variance_ratios, input_names: None })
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

    /// A few rows at a time, so that no copy of `x` is made.
    fn project<F: Real>(&self, x: &Array2<F>) -> Array2<F> {
        let mut projected = Vec::with_capacity(x.nrows() * self.components.nrows());
        for rows in x.axis_chunks_iter(Axis(0), ROWS_PROJECTED) {
            projected.extend(self.project_widened(rows.mapv(F::widen)).into_iter().map(F::narrow));
        }
        Array2::from_shape_vec((x.nrows(), self.components.nrows()), projected).expect("each row has each component")
    }

    fn project_widened(&self, mut rows: Array2<f64>) -> Array2<f64> {
        rows -= &aview1(&self.means);
        rows.dot(&self.components.t())
    }
}

/// How far rounding may have moved a column's values.
///
/// A scaler hides the offset at which they were rounded, so some of the spread is set aside too. In `f64` that
/// is where a variance is lost beside the column's own. `f32` has few digits to spare, and allows for an
/// offset of some hundreds of deviations, as temperatures in kelvin have.
fn rounding(mean: f64, deviation: f64, epsilon: f64) -> f64 {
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
        FittedPca::new(train, self.components)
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
        let most = all.iter().map(|step| step.components).max().unwrap_or(1);
        let largest = LazyCell::new(|| FittedPca::new(train, most));
        emit_each(all, train, test, emit, |step| {
            step.check(train)?;
            Ok(largest.as_ref().map_err(Clone::clone)?.leading(step.components))
        });
    }
}

impl<F: Real> Transform<Array2<F>> for FittedPca {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        ensure_width(x.ncols(), self.means.len())?;
        finite_output(x, self.project(x), "the row is too far from the training rows, so correct or drop it")
    }

    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Some((1..=self.components.nrows()).map(|number| format!("pc{number}")).collect())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}

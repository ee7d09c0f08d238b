//! Each column's weighted mean and standard deviation: what `StandardScaler` learns.

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::moments::binary_unit;
use crate::data::{Real, ensure_finite_matrix};
use crate::error::{NO_TRAINING_WEIGHT, Result, ensure};

/// Whether a spread is so small beside the values' magnitude that it is only their rounding.
/// Every scaler and model treats such a column as constant.
pub(crate) fn is_rounding_noise<F: Real>(spread: f64, magnitude: f64) -> bool {
    spread <= 2.0 * F::epsilon().widen() * magnitude.abs()
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Standardization {
    pub(crate) means: Vec<f64>,
    /// With the total weight as the divisor. A constant column has 0, and standardises to 0.
    pub(crate) deviations: Vec<f64>,
}

impl Standardization {
    /// Refuses values that are not finite, by their position in `x`.
    pub(crate) fn fit<F: Real>(x: ArrayView2<'_, F>, weights: Option<&[f64]>) -> Result<Self> {
        let total = weights.map_or(x.nrows() as f64, |weights| weights.iter().sum());
        // A value that is not finite shows in the means, which saves a pass, unless its row has no weight.
        if weights.is_some_and(|weights| !weights.iter().all(|weight| weight / total > 0.0)) {
            ensure_finite_matrix(x)?;
        }
        ensure!(total > 0.0, InvalidData, "{NO_TRAINING_WEIGHT}");
        let (in_order, width) = (x.as_standard_layout(), x.ncols());
        let rows = WeightedRows { values: in_order.as_slice().unwrap_or_default(), width, weights, total };

        let (mut means, mut largest) = (vec![0.0; width], vec![0.0; width]);
        for (part_means, part_largest) in rows.totals(|share, row, means, largest| {
            for ((mean, largest), value) in means.iter_mut().zip(largest).zip(row) {
                let value = value.widen();
                *mean += share * value;
                *largest = if value.abs() > *largest { value.abs() } else { *largest };
            }
        }) {
            means.iter_mut().zip(part_means).for_each(|(mean, part)| *mean += part);
            largest.iter_mut().zip(part_largest).for_each(|(largest, part)| *largest = part.max(*largest));
        }
        if !means.iter().all(|mean| mean.is_finite()) {
            ensure_finite_matrix(x)?;
        }

        // Working in units near each column's size keeps the squares in range.
        let per_unit: Vec<f64> = largest.iter().map(|&largest| 1.0 / binary_unit(largest)).collect();
        let centres: Vec<f64> = means.iter().zip(&per_unit).map(|(mean, per_unit)| mean * per_unit).collect();
        let (mut sums, mut squares) = (vec![0.0; width], vec![0.0; width]);
        for (part_sums, part_squares) in rows.totals(|share, row, sums, squares| {
            let offsets = row.iter().zip(&per_unit).zip(&centres).map(|((x, per_unit), c)| x.widen() * per_unit - c);
            for ((sum, square), offset) in sums.iter_mut().zip(squares).zip(offsets) {
                *sum += share * offset;
                *square += share * offset * offset;
            }
        }) {
            sums.iter_mut().zip(part_sums).for_each(|(sum, part)| *sum += part);
            squares.iter_mut().zip(part_squares).for_each(|(square, part)| *square += part);
        }

        let deviations = (0..width).map(|column| {
            means[column] += sums[column] / per_unit[column];
            let deviation = (squares[column] - sums[column].powi(2)).max(0.0).sqrt() / per_unit[column];
            if is_rounding_noise::<F>(deviation, means[column]) { 0.0 } else { deviation }
        });
        Ok(Self { deviations: deviations.collect(), means })
    }

    /// What each centred column is multiplied by.
    pub(crate) fn factors(&self) -> Vec<f64> {
        let factor = |&deviation: &f64| if deviation > 0.0 { (1.0 / deviation).min(f64::MAX) } else { 0.0 };
        self.deviations.iter().map(factor).collect()
    }

    /// `x` must have the fitted width.
    pub(crate) fn apply<F: Real, G: Real>(&self, x: ArrayView2<'_, F>) -> Array2<G> {
        let (x, factors) = (x.as_standard_layout(), self.factors());
        let (mut scaled, width) = (vec![G::zero(); x.len()], x.ncols().max(1));
        let chunk = rows_a_chunk(width) * width;
        scaled.par_chunks_mut(chunk).zip(x.as_slice().unwrap_or_default().par_chunks(chunk)).for_each(|(scaled, x)| {
            for (scaled, row) in scaled.chunks_exact_mut(width).zip(x.chunks_exact(width)) {
                for ((slot, value), (mean, factor)) in scaled.iter_mut().zip(row).zip(self.means.iter().zip(&factors)) {
                    *slot = G::narrow((value.widen() - mean) * factor);
                }
            }
        });
        Array2::from_shape_vec(x.dim(), scaled).expect("x has the fitted width")
    }
}

struct WeightedRows<'a, F> {
    values: &'a [F],
    width: usize,
    weights: Option<&'a [f64]>,
    total: f64,
}

impl<F: Real> WeightedRows<'_, F> {
    /// Two totals a column, for each chunk of rows in order. `add` is given each row and its share of the weight.
    fn totals(&self, add: impl Fn(f64, &[F], &mut [f64], &mut [f64]) + Sync) -> Vec<(Vec<f64>, Vec<f64>)> {
        let (chunk, equal_share) = (rows_a_chunk(self.width), 1.0 / self.total);
        let of_chunk = |(index, values): (usize, &[F])| {
            let (mut first, mut second) = (vec![0.0; self.width], vec![0.0; self.width]);
            for (row, values) in (index * chunk..).zip(values.chunks_exact(self.width)) {
                let share = self.weights.map_or(equal_share, |weights| weights[row] / self.total);
                if share > 0.0 {
                    add(share, values, &mut first, &mut second);
                }
            }
            (first, second)
        };
        self.values.par_chunks(chunk * self.width.max(1)).enumerate().map(of_chunk).collect()
    }
}

/// Fixed, so that the number of threads changes no sum.
fn rows_a_chunk(width: usize) -> usize {
    ((1 << 17) / width.max(1)).max(64)
}

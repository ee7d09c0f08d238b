//! Each column's weighted mean and standard deviation: what `StandardScaler` learns.

use ndarray::{Array2, ArrayView2};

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
        ensure_finite_matrix(x)?;
        let total = weights.map_or(x.nrows() as f64, |weights| weights.iter().sum());
        ensure!(total > 0.0, InvalidData, "{NO_TRAINING_WEIGHT}");
        let (x, width) = (x.as_standard_layout(), x.ncols());
        let values = x.as_slice().unwrap_or_default();
        let rows = || {
            let share = |row: usize| weights.map_or(1.0, |weights| weights[row]) / total;
            let rows = values.chunks_exact(width.max(1)).enumerate();
            rows.map(move |(index, row)| (share(index), row)).filter(|(share, _)| *share > 0.0)
        };

        let (mut means, mut largest) = (vec![0.0; width], vec![0.0; width]);
        for (share, row) in rows() {
            for ((mean, largest), value) in means.iter_mut().zip(&mut largest).zip(row) {
                let value = value.widen();
                *mean += share * value;
                *largest = if value.abs() > *largest { value.abs() } else { *largest };
            }
        }

        // Working in units near each column's size keeps the squares in range.
        let per_unit: Vec<f64> = largest.iter().map(|&largest| 1.0 / binary_unit(largest)).collect();
        let centres: Vec<f64> = means.iter().zip(&per_unit).map(|(mean, per_unit)| mean * per_unit).collect();
        let (mut sums, mut squares) = (vec![0.0; width], vec![0.0; width]);
        for (share, row) in rows() {
            let offsets = row.iter().zip(&per_unit).zip(&centres).map(|((x, per_unit), c)| x.widen() * per_unit - c);
            for ((sum, square), offset) in sums.iter_mut().zip(&mut squares).zip(offsets) {
                *sum += share * offset;
                *square += share * offset * offset;
            }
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
        let mut scaled = Vec::with_capacity(x.len());
        for row in x.as_slice().unwrap_or_default().chunks_exact(x.ncols().max(1)) {
            let columns = row.iter().zip(&self.means).zip(&factors);
            scaled.extend(columns.map(|((value, mean), factor)| G::narrow((value.widen() - mean) * factor)));
        }
        Array2::from_shape_vec(x.dim(), scaled).expect("x has the fitted width")
    }
}

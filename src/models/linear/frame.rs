//! The standardised coordinates of one training set, in which every fit is solved.

use super::kernels;
use super::moments::Moments;
use super::sample::{BLOCK_ROWS, FEW_ROWS, Features, Sample};
use crate::estimator::Scaling;
use crate::models::algebra::{Matrix, View, product};
use crate::models::vectors::LANES;

/// Takes each column, and the target after them, to mean 0 and variance 1, or to 0 if it is constant.
/// The four terms that do so are padded as a block is.
pub(super) struct Frame {
    pub(super) weight: f64,
    /// Whether a scaler comes before the model, for each feature.
    pub(super) is_scaled: Vec<bool>,
    pub(super) per_unit: Vec<f64>,
    pub(super) origins: Vec<f64>,
    pub(super) offsets: Vec<f64>,
    /// The reciprocal of the deviation, in the column's unit; 0 for a constant column.
    pub(super) factors: Vec<f64>,
    /// Each feature's deviation as the penalty sees it. A penalty acts on the standardised
    /// coefficient divided by this.
    pub(super) sizes: Vec<f64>,
    pub(super) target_deviation: f64,
    target_mean: f64,
}

impl Frame {
    pub(super) fn new(sample: &Sample<'_>, moments: &Moments, scaling: Scaling) -> Self {
        Self::by_column(sample, moments, vec![scaling != Scaling::None; sample.x.columns()])
    }

    pub(super) fn by_column(sample: &Sample<'_>, moments: &Moments, is_scaled: Vec<bool>) -> Self {
        let (columns, features) = (&moments.columns, is_scaled.len());
        let varies = |index: usize| !sample.is_noise(index, columns[index].deviation(), columns[index].origin);
        let factor = |index: usize| if varies(index) { 1.0 / columns[index].deviation() } else { 0.0 };
        let deviation = |index: usize| (columns[index].deviation() * columns[index].unit).max(f64::MIN_POSITIVE);
        let size = |index: usize| varies(index).then(|| if is_scaled[index] { 1.0 } else { deviation(index) });
        // Any size suits a constant column; this one leaves the conditioning as it is.
        let largest = (0..features).filter_map(size).reduce(f64::max).unwrap_or(1.0);
        let padded = |term: &dyn Fn(usize) -> f64| {
            let slots = 0..columns.len().next_multiple_of(LANES);
            slots.map(|index| if index < columns.len() { term(index) } else { 0.0 }).collect()
        };
        Self {
            weight: moments.weight,
            per_unit: padded(&|index| 1.0 / columns[index].unit),
            origins: padded(&|index| columns[index].origin),
            offsets: padded(&|index| columns[index].offset),
            factors: padded(&factor),
            sizes: (0..features).map(|index| size(index).unwrap_or(largest)).collect(),
            target_deviation: deviation(features),
            target_mean: columns[features].mean(),
            is_scaled,
        }
    }

    /// The frame of some features alone, given with the target after them.
    pub(super) fn of_columns(&self, columns: &[usize]) -> Self {
        let pick = |terms: &[f64]| {
            (0..columns.len().next_multiple_of(LANES))
                .map(|slot| columns.get(slot).map_or(0.0, |&at| terms[at]))
                .collect()
        };
        let [per_unit, origins, offsets, factors] =
            [&self.per_unit, &self.origins, &self.offsets, &self.factors].map(|it| pick(it));
        let features = columns[..columns.len() - 1].iter();
        let (sizes, is_scaled) = features.map(|&column| (self.sizes[column], self.is_scaled[column])).unzip();
        Self { per_unit, origins, offsets, factors, sizes, is_scaled, ..*self }
    }

    pub(super) fn features(&self) -> usize {
        self.sizes.len()
    }

    /// Whether the target or every feature is constant, so that all coefficients are 0.
    pub(super) fn is_flat(&self) -> bool {
        let (features, target) = self.factors.split_at(self.features());
        target[0] == 0.0 || features.iter().all(|&factor| factor == 0.0)
    }

    /// Standardises a block of rows, with or without their targets.
    pub(super) fn standardize(&self, mut block: Matrix) -> Matrix {
        kernels::standardize(&mut block, [&self.per_unit, &self.origins, &self.offsets, &self.factors]);
        block
    }

    /// Standardises one value.
    #[inline]
    pub(super) fn standardized(&self, column: usize, value: f64) -> f64 {
        (value * self.per_unit[column] - self.origins[column] - self.offsets[column]) * self.factors[column]
    }

    /// The root of a row's share of the weight.
    pub(super) fn root_share(&self, sample: &Sample<'_>, row: usize) -> f64 {
        (sample.weight(row) / self.weight).sqrt()
    }

    /// Standardised training rows, as rows, scaled so that their cross-products are correlations.
    pub(super) fn weighted_rows(&self, sample: &Sample<'_>, rows: &[usize]) -> Matrix {
        let mut matrix = Matrix::zeros(rows.len(), self.features() + 1);
        for (index, rows) in rows.chunks(FEW_ROWS).enumerate() {
            let block = self.standardize(sample.block(rows));
            let roots: Vec<f64> = rows.iter().map(|&row| self.root_share(sample, row)).collect();
            for column in 0..matrix.ncols() {
                let slots = matrix.col_as_slice_mut(column)[index * FEW_ROWS..].iter_mut();
                for (position, (slot, root)) in slots.zip(&roots).enumerate() {
                    *slot = block[(column, position)] * root;
                }
            }
        }
        matrix
    }

    /// A standardised target, back in its own units.
    pub(super) fn target(&self, standardized: f64) -> f64 {
        self.target_mean + self.target_deviation * standardized
    }

    /// The predictions for these rows by each column of standardised coefficients.
    pub(super) fn predict(&self, x: &dyn Features, rows: &[usize], coefficients: View<'_>) -> Vec<Vec<f64>> {
        let mut all: Vec<_> = (0..coefficients.ncols()).map(|_| Vec::with_capacity(rows.len())).collect();
        for rows in rows.chunks(BLOCK_ROWS) {
            let block = self.standardize(x.block(rows));
            let fitted = product(block.subrows(0, self.features()).transpose(), coefficients);
            for (index, predictions) in all.iter_mut().enumerate() {
                predictions.extend(fitted.col_as_slice(index).iter().map(|&fitted| self.target(fitted)));
            }
        }
        all
    }
}

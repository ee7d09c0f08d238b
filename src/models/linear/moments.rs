//! Weighted means and covariances of sets of rows, which can be joined and taken apart.

use super::kernels::{centre, survey};
use super::sample::{FEW_ROWS, Sample};
use crate::models::algebra::{Matrix, lower_gram};
use crate::models::vectors::{add_scaled, vectorized};
use crate::stats::binary_unit;

/// One column's mean and variance.
#[derive(Debug, Clone, Copy)]
pub(super) struct Column {
    /// A power of two near the largest value. All else is in this unit, so squares stay in range.
    pub(super) unit: f64,
    /// The mean is `origin + offset`. One float would round away the spread of timestamps.
    pub(super) origin: f64,
    pub(super) offset: f64,
    pub(super) variance: f64,
}

impl Column {
    pub(super) fn deviation(&self) -> f64 {
        self.variance.max(0.0).sqrt()
    }

    /// In the column's own units.
    pub(super) fn mean(&self) -> f64 {
        (self.origin + self.offset) * self.unit
    }

    fn in_unit(self, unit: f64) -> Self {
        let ratio = self.unit / unit;
        Self { unit, origin: self.origin * ratio, offset: self.offset * ratio, variance: self.variance * ratio * ratio }
    }
}

/// Which second moments to compute.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Variances,
    Covariances,
}

/// The moments of the features and the target. Nothing in them depends on any other row.
#[derive(Debug, Clone)]
pub(super) struct Moments {
    pub(super) weight: f64,
    pub(super) columns: Vec<Column>,
    /// In the lower triangle; empty for [`Extent::Variances`].
    pub(super) covariances: Matrix,
}

/// The least share of a weight or a sum of squares that a subtraction may leave. It then loses two
/// bits at most.
pub(super) const LEAST_LEFT: f64 = 0.25;

impl Moments {
    /// Of rows that all have weight; `None` if there are none.
    pub(super) fn of(sample: &Sample<'_>, rows: &[usize], extent: Extent) -> Option<Self> {
        let at_once = if extent == Extent::Covariances { sample.rows_a_square() } else { FEW_ROWS };
        if rows.len() <= at_once {
            return (!rows.is_empty()).then(|| Self::of_block(sample, rows, extent));
        }
        let (first, second) = rows.split_at(rows.len() / 2);
        let (first, second) = rayon::join(|| Self::of(sample, first, extent), || Self::of(sample, second, extent));
        Some(first?.with(&second?))
    }

    fn of_block(sample: &Sample<'_>, rows: &[usize], extent: Extent) -> Self {
        let mut block = sample.block(rows);
        let width = sample.x.columns() + 1;
        let weight: f64 = rows.iter().map(|&row| sample.weight(row)).sum();
        let shares: Vec<f64> = rows.iter().map(|&row| sample.weight(row) / weight).collect();

        let (mut origins, largest) = survey(&block, &shares);
        let per_unit: Vec<f64> = largest.iter().map(|&largest| 1.0 / binary_unit(largest)).collect();
        for ((origin, &largest), per_unit) in origins.iter_mut().zip(&largest).zip(&per_unit) {
            // Rounding may have taken the mean of the largest floats to infinity.
            *origin = origin.min(largest).max(-largest) * per_unit;
        }
        let (offsets, squares) = centre(&mut block, &shares, &per_unit, &origins);

        let mut covariances = match extent {
            Extent::Covariances => lower_gram(block.subrows(0, width)),
            Extent::Variances => Matrix::new(),
        };
        for column in 0..covariances.ncols() {
            add_scaled(&mut covariances.col_as_slice_mut(column)[column..], -offsets[column], &offsets[column..]);
        }
        let column = |index: usize| Column {
            unit: 1.0 / per_unit[index],
            origin: origins[index],
            offset: offsets[index],
            variance: squares[index] - offsets[index] * offsets[index],
        };
        Self { weight, columns: (0..width).map(column).collect(), covariances }
    }

    /// The covariances of any rows; `None` if none has weight.
    pub(super) fn of_any(sample: &Sample<'_>, rows: &[usize]) -> Option<Self> {
        Self::of(sample, &sample.counted(rows.iter().copied()), Extent::Covariances)
    }

    /// Whether every value was finite, and the total weight is.
    pub(super) fn is_finite(&self) -> bool {
        self.weight.is_finite() && self.columns.iter().all(|column| column.variance.is_finite())
    }

    /// The moments of both sets of rows together.
    pub(super) fn with(self, other: &Self) -> Self {
        self.joined(other, other.weight)
    }

    /// The moments without some of the rows; `None` if too much would cancel.
    pub(super) fn without(&self, part: &Self, sample: &Sample<'_>) -> Option<Self> {
        let share = 1.0 - part.weight / self.weight;
        let rest = (share >= LEAST_LEFT).then(|| self.clone().joined(part, -part.weight))?;
        let is_sound = |(index, (all, rest)): (usize, (&Column, &Column))| {
            let stays_constant = sample.is_noise(index, all.deviation() / share.sqrt(), all.origin);
            stays_constant || share * rest.variance >= LEAST_LEFT * all.variance
        };
        self.columns.iter().zip(&rest.columns).enumerate().all(is_sound).then_some(rest)
    }

    /// The covariance of a mixture is the mean of the covariances plus the covariance of the means.
    /// That holds for a negative weight too.
    fn joined(mut self, other: &Self, weight: f64) -> Self {
        let total = self.weight + weight;
        let (own_share, other_share) = (self.weight / total, weight / total);
        let both = own_share * other_share;
        let width = self.columns.len();
        let (mut own_ratios, mut other_ratios, mut gaps) = (vec![0.0; width], vec![0.0; width], vec![0.0; width]);
        for (index, (column, other)) in self.columns.iter_mut().zip(&other.columns).enumerate() {
            let unit = column.unit.max(other.unit);
            (own_ratios[index], other_ratios[index]) = (column.unit / unit, other.unit / unit);
            let (own, other) = (column.in_unit(unit), other.in_unit(unit));
            let gap = (other.origin - own.origin) + (other.offset - own.offset);
            let (heavier, shift) =
                if own_share >= other_share { (own, other_share * gap) } else { (other, -own_share * gap) };
            let origin = heavier.origin + (heavier.offset + shift);
            let offset = (heavier.origin - origin) + (heavier.offset + shift);
            let variance = own_share * own.variance + other_share * other.variance + both * gap * gap;
            (*column, gaps[index]) = (Column { unit, origin, offset, variance }, gap);
        }
        vectorized(
            #[inline(always)]
            || {
                for column in 0..self.covariances.ncols() {
                    let (own_factor, other_factor) =
                        (own_share * own_ratios[column], other_share * other_ratios[column]);
                    let gap_factor = both * gaps[column];
                    let own = self.covariances.col_as_slice_mut(column)[column..].iter_mut().zip(&own_ratios[column..]);
                    let other = other.covariances.col_as_slice(column)[column..].iter().zip(&other_ratios[column..]);
                    for (((own, own_ratio), (other, other_ratio)), gap) in own.zip(other).zip(&gaps[column..]) {
                        *own = *own * own_ratio * own_factor + other * other_ratio * other_factor + gap * gap_factor;
                    }
                }
            },
        );
        self.weight = total;
        self
    }
}

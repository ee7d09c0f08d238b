//! Least squares and ridge by orthogonal factors, for columns too nearly collinear for cross-products.

use super::frame::Frame;
use super::sample::Sample;
use super::system::{Inverse, MOST_CONDITION, Shift, System, Visit};
use crate::models::algebra::{
    Matrix, apply, lower_gram, mirrored, pivoted_qr, product, stacked, tabulate, thin_svd, triangular_factor,
};

/// A singular value below this share of the largest is taken for the rounding of the factors.
const RANK_TOLERANCE: f64 = 1e-12;

/// The singular value decomposition of the standardised features, less what is only rounding.
pub(super) struct Orthogonal<'a> {
    frame: &'a Frame,
    /// Descending, and at least one.
    values: Vec<f64>,
    /// The right singular vectors.
    vectors: Matrix,
    /// The target along the left ones.
    target: Vec<f64>,
    /// Whether the rank would stay if the singular values fell fourfold.
    pub(super) has_firm_rank: bool,
}

impl<'a> Orthogonal<'a> {
    /// Of the training rows that gave the frame, which must not be flat.
    pub(super) fn new(sample: &Sample<'_>, rows: &[usize], frame: &'a Frame) -> Option<Self> {
        let features = frame.features();
        let reduced =
            if rows.len() > features { reduce(sample, rows, frame) } else { frame.weighted_rows(sample, rows) };
        let (left, values, right) = thin_svd(reduced.subcols(0, features))?;
        let target = apply(left.transpose(), reduced.col_as_slice(features));

        // A combination of columns carries the rounding of each, which grows with its distance from 0.
        let distance = |j: usize| if frame.is_scaled[j] { 0.0 } else { frame.origins[j] * frame.factors[j] };
        let is_rounding = |index: usize, value: f64| {
            let squares = (0..features).map(|j| right[(j, index)].powi(2) * (1.0 + distance(j).powi(2)));
            let share = value / values[0];
            share <= RANK_TOLERANCE
                || (share * share * MOST_CONDITION < 1.0 && sample.x.is_noise(value, squares.sum::<f64>().sqrt()))
        };
        let kept: Vec<usize> = (0..values.len()).filter(|&index| !is_rounding(index, values[index])).collect();
        Some(Self {
            frame,
            values: kept.iter().map(|&index| values[index]).collect(),
            vectors: tabulate(features, kept.len(), |j, index| right[(j, kept[index])]),
            target: kept.iter().map(|&index| target[index]).collect(),
            has_firm_rank: kept.iter().all(|&index| !is_rounding(index, values[index] / 4.0)),
        })
    }

    pub(super) fn condition(&self) -> f64 {
        self.values[0] / self.values[self.values.len() - 1]
    }

    pub(super) fn invert(&self, mut shifts: Vec<Shift>, visit: Visit<'_>) {
        let candidates: Vec<usize> =
            shifts.extract_if(.., |shift| shift.root == 0.0).map(|shift| shift.candidate).collect();
        if !candidates.is_empty() {
            let (features, rank) = self.vectors.shape();
            let directions = tabulate(features, rank, |j, index| self.vectors[(j, index)] / self.values[index]);
            let (gains, links) = (Matrix::ones(rank, candidates.len()), Matrix::zeros(rank, candidates.len()));
            visit(Inverse { candidates, outer: None, directions, gains, links, right: self.target.clone() });
        }
        // Sizes are squared below, so they are measured in a unit near those that the penalty
        // affects. Rounding it lets all usual penalties share one.
        let smallest = self.frame.sizes.iter().copied().fold(f64::MAX, f64::min);
        let unit = |shift: &Shift| ((shift.root.log2() / 128.0).round().clamp(-7.0, 7.0) * 128.0).exp2().max(smallest);
        shifts.sort_by(|a, b| a.root.total_cmp(&b.root));
        for shifts in shifts.chunk_by(|a, b| unit(a) == unit(b)) {
            self.invert_penalized(shifts.to_vec(), unit(&shifts[0]), visit);
        }
    }

    /// The solution lies in the span of the rows, taken in the penalty's units. A pivoted QR
    /// factorisation, largest columns first, gives a basis of it in which all the bad conditioning
    /// is in the scale of the unknowns, where a Cholesky factor does not feel it.
    fn invert_penalized(&self, shifts: Vec<Shift>, unit: f64, visit: Visit<'_>) {
        // A column this large is unpenalised to every digit.
        const LARGEST_SIZE: f64 = 1e60;
        let (features, rank) = self.vectors.shape();
        let size =
            |j: usize| if self.frame.factors[j] > 0.0 { (self.frame.sizes[j] / unit).min(LARGEST_SIZE) } else { 0.0 };
        let mut by_size: Vec<usize> = (0..features).collect();
        by_size.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
        let entry = |place: usize, index: usize| {
            size(by_size[place]) * self.vectors[(by_size[place], index)] * self.values[index]
        };
        let (basis, triangle, order) = pivoted_qr(tabulate(features, rank, entry));

        let mut outer = Matrix::zeros(features, rank);
        for index in 0..rank {
            for (&j, value) in by_size.iter().zip(basis.col_as_slice(index)) {
                outer[(j, index)] = size(j) * value;
            }
        }
        let target: Vec<f64> = order.iter().map(|&index| self.target[index]).collect();
        let system = System {
            matrix: &mirrored(lower_gram(triangle.as_ref())),
            right: &apply(triangle.as_ref(), &target),
            sizes: &vec![unit; rank],
            outer: Some(&|unknowns| product(outer.as_ref(), unknowns)),
            is_trusted: true,
        };
        system.invert(shifts, visit);
    }
}

/// A triangle with the same cross-products as the weighted rows.
pub(super) fn reduce(sample: &Sample<'_>, rows: &[usize], frame: &Frame) -> Matrix {
    if rows.len() <= sample.rows_a_square() {
        return triangular_factor(frame.weighted_rows(sample, rows));
    }
    // faer drops what is nearly collinear within a block, as a stretch of sorted rows may be, so
    // each half takes every other row.
    let half = |first: usize| reduce(sample, &rows[first..].iter().copied().step_by(2).collect::<Vec<_>>(), frame);
    let (even, odd) = rayon::join(|| half(0), || half(1));
    triangular_factor(stacked(even.as_ref(), odd.as_ref()))
}

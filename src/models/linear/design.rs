//! A standardised training set, as cross-products or as rows.

use super::frame::Frame;
use super::moments::Moments;
use super::orthogonal::reduce;
use super::sample::Sample;
use super::system::{Shift, System, Visit};
use crate::models::algebra::{Matrix, apply, lower_gram, mirrored, product, tabulate};
use crate::models::vectors::{add_scaled, dot};

/// Either way, `target - matrix * coefficients` is all that a solver has to track: the *remainder*.
pub(super) struct Design {
    /// The features' correlations, or the weighted rows.
    pub(super) matrix: Matrix,
    /// Each feature's correlation with the target, or the weighted targets.
    pub(super) target: Vec<f64>,
    form: Form,
}

enum Form {
    Products,
    /// For wide data, with what each row was multiplied by.
    Rows {
        root_shares: Vec<f64>,
    },
    /// The rows, rotated into a triangle: slower to make than cross-products, with twice the digits.
    Triangle,
}

impl Design {
    pub(super) fn from_covariances(moments: &Moments, frame: &Frame) -> Self {
        let features = frame.features();
        let correlation = |i: usize, j: usize| {
            let (i, j) = (i.max(j), i.min(j));
            if i == j { 1.0 } else { moments.covariances[(i, j)] * frame.factors[i] * frame.factors[j] }
        };
        let target = (0..features).map(|j| correlation(features, j)).collect();
        Self { matrix: tabulate(features, features, correlation), target, form: Form::Products }
    }

    pub(super) fn from_rows(sample: &Sample<'_>, rows: &[usize], frame: &Frame) -> Self {
        let root_shares = rows.iter().map(|&row| frame.root_share(sample, row)).collect();
        Self::split_off_target(frame.weighted_rows(sample, rows), Form::Rows { root_shares })
    }

    pub(super) fn triangle(sample: &Sample<'_>, rows: &[usize], frame: &Frame) -> Self {
        Self::split_off_target(reduce(sample, rows, frame), Form::Triangle)
    }

    fn split_off_target(mut matrix: Matrix, form: Form) -> Self {
        let features = matrix.ncols() - 1;
        let target = matrix.col_as_slice(features).to_vec();
        matrix.truncate(target.len(), features);
        Self { matrix, target, form }
    }

    pub(super) fn holds_rows(&self) -> bool {
        !matches!(self.form, Form::Products)
    }

    pub(super) fn is_triangle(&self) -> bool {
        matches!(self.form, Form::Triangle)
    }

    /// Solves for each ridge penalty that cross-products can be trusted with, and returns the others.
    pub(super) fn invert(&self, sizes: &[f64], mut shifts: Vec<Shift>, visit: Visit<'_>) -> Vec<Shift> {
        let root_shares = match &self.form {
            Form::Rows { root_shares } => root_shares,
            Form::Triangle => return shifts,
            Form::Products => {
                let system =
                    System { matrix: &self.matrix, right: &self.target, sizes, outer: None, is_trusted: false };
                return system.invert(shifts, visit);
            }
        };
        // With no penalty, the least norm is taken in other units.
        let penalized: Vec<Shift> = shifts.extract_if(.., |shift| shift.root > 0.0).collect();
        if !penalized.is_empty() {
            shifts.extend(self.invert_by_rows(root_shares, sizes, penalized, visit));
        }
        shifts
    }

    /// The coefficients are a combination of the rows, so there is one unknown a row.
    fn invert_by_rows(&self, root_shares: &[f64], sizes: &[f64], shifts: Vec<Shift>, visit: Visit<'_>) -> Vec<Shift> {
        let (rows, largest) = (root_shares.len(), sizes.iter().copied().fold(0.0, f64::max));
        let scale = |matrix: &mut Matrix| {
            for (j, size) in sizes.iter().enumerate() {
                let ratio = size / largest;
                matrix.col_as_slice_mut(j).iter_mut().for_each(|value| *value *= ratio);
            }
        };
        let mut scaled = self.matrix.clone();
        scale(&mut scaled);
        let products = mirrored(lower_gram(scaled.as_ref()));
        // Centring left one direction empty. The target has nothing along it, so filling it
        // changes only the conditioning.
        let typical = (0..rows).map(|i| products[(i, i)]).sum::<f64>() / rows as f64;
        let matrix = &tabulate(rows, rows, |i, j| products[(i, j)] + typical * root_shares[i] * root_shares[j]);
        scale(&mut scaled);
        let (sizes, outer) = (&vec![largest; rows], Some(scaled.transpose()));
        System { matrix, right: &self.target, sizes, outer, is_trusted: false }.invert(shifts, visit)
    }

    /// The covariance of a feature with the residual: how fast the loss falls as its coefficient grows.
    pub(super) fn slope(&self, feature: usize, remainder: &[f64]) -> f64 {
        if self.holds_rows() { dot(self.matrix.col_as_slice(feature), remainder) } else { remainder[feature] }
    }

    pub(super) fn slopes(&self, remainder: &[f64]) -> Vec<f64> {
        if self.holds_rows() { apply(self.matrix.transpose(), remainder) } else { remainder.to_vec() }
    }

    /// Updates the remainder for a step in one coefficient.
    pub(super) fn advance(&self, remainder: &mut [f64], feature: usize, step: f64) {
        add_scaled(remainder, -step, self.matrix.col_as_slice(feature));
    }

    /// The variance that steps in these coefficients add to the fit, and their change to the remainder.
    pub(super) fn effect(&self, features: &[usize], steps: &[f64]) -> (f64, Vec<f64>) {
        let mut change = vec![0.0; self.target.len()];
        features.iter().zip(steps).for_each(|(&feature, &step)| self.advance(&mut change, feature, step));
        let variance = if self.holds_rows() {
            dot(&change, &change)
        } else {
            features.iter().zip(steps).map(|(&feature, step)| -step * change[feature]).sum()
        };
        (variance, change)
    }

    pub(super) fn correlations(&self, left: &[usize], right: &[usize]) -> Matrix {
        if self.holds_rows() {
            product(self.columns(left).transpose(), self.columns(right).as_ref())
        } else {
            tabulate(left.len(), right.len(), |i, j| self.matrix[(left[i], right[j])])
        }
    }

    pub(super) fn columns(&self, features: &[usize]) -> Matrix {
        let mut columns = Matrix::zeros(self.matrix.nrows(), features.len());
        for (index, &feature) in features.iter().enumerate() {
            columns.col_as_slice_mut(index).copy_from_slice(self.matrix.col_as_slice(feature));
        }
        columns
    }
}

//! A standardised training set, as cross-products or as rows.

use std::ops::Range;

use super::frame::Frame;
use super::moments::Moments;
use super::orthogonal::reduce;
use super::sample::Sample;
use super::system::{Shift, System, Visit};
use crate::models::algebra::{Matrix, apply, product, tabulate};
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
    /// For wide data.
    Rows,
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
        Self::split_off_target(frame.weighted_rows(sample, rows), Form::Rows)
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

    /// Solves these cross-products for each ridge penalty that they can be trusted with, and returns the others.
    /// In each of the `fields`, the features sum to 1.
    ///
    /// Each field leaves one direction empty. The penalty keeps the solution square to it, in the penalty's own
    /// units, so filling it changes only the conditioning.
    pub(super) fn invert(
        &self,
        frame: &Frame,
        fields: &[Range<usize>],
        mut shifts: Vec<Shift>,
        visit: Visit<'_>,
    ) -> Vec<Shift> {
        let system =
            System { matrix: &self.matrix, right: &self.target, sizes: &frame.sizes, outer: None, is_trusted: false };
        if fields.is_empty() {
            return system.invert(shifts, visit);
        }
        let unpenalized: Vec<Shift> = shifts.extract_if(.., |shift| shift.root == 0.0).collect();
        let mut left = Vec::new();
        for (shifts, is_penalized) in [(shifts, true), (unpenalized, false)].into_iter().filter(|it| !it.0.is_empty()) {
            // With no penalty, the least norm is taken on standardised columns.
            let size = |j: usize| if is_penalized { frame.sizes[j] } else { 1.0 };
            let mut matrix = self.matrix.clone();
            for field in fields {
                let entry =
                    |j: usize| if frame.factors[j] > 0.0 { 1.0 / (frame.factors[j] * size(j).powi(2)) } else { 0.0 };
                let direction: Vec<f64> = field.clone().map(entry).collect();
                let squares = dot(&direction, &direction).max(f64::MIN_POSITIVE);
                for (j, own) in field.clone().zip(&direction) {
                    add_scaled(&mut matrix.col_as_slice_mut(j)[field.clone()], own / squares, &direction);
                }
            }
            left.extend(System { matrix: &matrix, ..system }.invert(shifts, visit));
        }
        left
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

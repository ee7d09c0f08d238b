//! One training set, solved for any number of penalties by the quickest route that is accurate.

use std::ops::Range;

use super::descent::follow_path;
use super::design::Design;
use super::dual::Dual;
use super::frame::Frame;
use super::moments::{Extent, Moments};
use super::orthogonal::Orthogonal;
use super::penalty::{Candidates, Penalty};
use super::sample::{Features, Sample};
use super::system::Inverse;
use crate::error::{NO_TRAINING_WEIGHT, Result, error};
use crate::estimator::Scaling;
use crate::models::algebra::{View, tabulate};

/// Takes a candidate and its predictions.
pub(super) type Emit<'a> = &'a dyn Fn(usize, Vec<f64>);

pub(super) struct Problem<'a> {
    sample: &'a Sample<'a>,
    pub(super) frame: Frame,
    /// The cross-products, unless the data is wide.
    products: Option<Design>,
    /// The training rows. Without them, a badly conditioned fit is left unsolved.
    rows: Option<Vec<usize>>,
    /// Sets of one-hot features, of which each training row has one.
    fields: Vec<Range<usize>>,
}

/// A candidate's coefficients, in its problem's frame.
pub(super) struct Solution {
    pub(super) candidate: usize,
    pub(super) coefficients: Vec<f64>,
}

impl<'a> Problem<'a> {
    /// Of all the rows.
    pub(super) fn new(sample: &'a Sample<'a>) -> Result<Self> {
        let rows = sample.counted(0..sample.len());
        let extent = if rows.len() > sample.x.columns() { Extent::Covariances } else { Extent::Variances };
        let moments = Moments::of(sample, &rows, extent).ok_or_else(|| error!(InvalidData, "{NO_TRAINING_WEIGHT}"))?;
        if !moments.is_finite() {
            sample.x.ensure_finite()?;
            return Err(error!(InvalidData, "the total weight overflows; scale the weights down"));
        }
        let frame = Frame::new(sample, &moments, Scaling::None);
        let products = (extent == Extent::Covariances).then(|| Design::from_covariances(&moments, &frame));
        Ok(Self { sample, frame, products, rows: Some(rows), fields: Vec::new() })
    }

    pub(super) fn in_frame(sample: &'a Sample<'a>, moments: &Moments, frame: Frame) -> Self {
        Self {
            sample,
            products: Some(Design::from_covariances(moments, &frame)),
            frame,
            rows: None,
            fields: Vec::new(),
        }
    }

    pub(super) fn with_fields(self, fields: Vec<Range<usize>>) -> Self {
        Self { fields, ..self }
    }

    /// The solutions that can be found, in no particular order.
    pub(super) fn solve(&self, penalties: &[Penalty]) -> Vec<Solution> {
        let Candidates { shifts, nets } = Candidates::new(penalties, self.frame.weight);
        if self.frame.is_flat() {
            let all = shifts.iter().map(|shift| shift.candidate).chain(nets.iter().map(|&(candidate, _)| candidate));
            return all
                .map(|candidate| Solution { candidate, coefficients: vec![0.0; self.frame.features()] })
                .collect();
        }
        let mut solutions = Vec::new();
        let mut keep = |candidate, coefficients: &[f64]| {
            solutions.push(Solution { candidate, coefficients: coefficients.to_vec() })
        };
        let (sample, rows) = (self.sample, self.rows.as_deref().unwrap_or_default());
        let left = match &self.products {
            _ if nets.is_empty() => nets,
            Some(products) => follow_path(products, &self.frame, nets, &mut keep),
            None => follow_path(&Design::from_rows(sample, rows, &self.frame), &self.frame, nets, &mut keep),
        };
        if !rows.is_empty() && !left.is_empty() {
            follow_path(&Design::triangle(sample, rows, &self.frame), &self.frame, left, &mut keep);
        }
        let mut keep_all = |inverse: Inverse<'_>| {
            let coefficients = inverse.coefficients();
            (0..)
                .zip(inverse.candidates)
                .for_each(|(index, candidate)| keep(candidate, coefficients.col_as_slice(index)));
        };
        let left = match &self.products {
            Some(products) => products.invert(&self.frame, &self.fields, shifts, &mut keep_all),
            None => Dual::new(sample, rows, &self.frame, false).invert(shifts, &mut keep_all),
        };
        if !rows.is_empty()
            && !left.is_empty()
            && let Some(orthogonal) = Orthogonal::new(sample, rows, &self.frame)
        {
            orthogonal.invert(left, &mut keep_all);
        }
        solutions
    }

    /// Hands over the predictions for these rows of `x` by each candidate that can be solved.
    pub(super) fn predict(&self, penalties: &[Penalty], x: &dyn Features, rows: &[usize], emit: Emit<'_>) {
        self.predict_by(penalties, &|coefficients| self.frame.predict(x, rows, coefficients), emit);
    }

    /// `predict` takes a column of coefficients for each of several candidates.
    pub(super) fn predict_by(
        &self,
        penalties: &[Penalty],
        predict: &dyn Fn(View<'_>) -> Vec<Vec<f64>>,
        emit: Emit<'_>,
    ) {
        let features = self.frame.features();
        // A few at a time, so that the predictions take little more room than the rows.
        for solutions in self.solve(penalties).chunks(features.clamp(16, 64)) {
            let coefficients = tabulate(features, solutions.len(), |j, index| solutions[index].coefficients[j]);
            for (solution, predictions) in solutions.iter().zip(predict(coefficients.as_ref())) {
                emit(solution.candidate, predictions);
            }
        }
    }
}

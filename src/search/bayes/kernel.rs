//! How alike two candidates are taken to be: a Matérn 3/2 kernel, with a length and a warp for each input.

use super::domain::{Domain, Integers, Point, position_in};
use crate::models::algebra::{Matrix, product, tabulate};

/// A number of the kernel that is fitted, on a log scale, with a normal prior.
#[derive(Debug, Clone, Copy)]
pub(super) struct Parameter {
    pub(super) value: f64,
    centre: f64,
    spread: f64,
    step: f64,
    last_slope: f64,
}

impl Parameter {
    fn new(centre: f64, spread: f64) -> Self {
        Self { value: centre, centre, spread, step: 0.2, last_slope: 0.0 }
    }

    /// One step of Rprop, given the slope of the negative log likelihood. It goes by signs alone, so it
    /// needs no line search, and rounding seldom changes its path.
    pub(super) fn descend(&mut self, slope: f64) {
        let slope = slope + (self.value - self.centre) / self.spread.powi(2);
        let turned = slope * self.last_slope < 0.0;
        self.step = (self.step * if turned { 0.5 } else { 1.2 }).clamp(0.03, 0.5);
        self.last_slope = if turned { 0.0 } else { slope };
        // Rounding alone gives a slope where the likelihood has none.
        if slope.abs() > 1e-6 {
            let reach = 3.5 * self.spread;
            self.value = (self.value - self.step.copysign(slope)).clamp(self.centre - reach, self.centre + reach);
        }
    }
}

#[derive(Clone)]
pub(super) struct Kernel {
    domains: Vec<Domain>,
    pub(super) lengths: Vec<Parameter>,
    /// Each stretches one end of an input, since a score often changes fast there and is flat elsewhere.
    pub(super) warps: Vec<Parameter>,
    /// The variances of the signal and of the noise, where the outcomes have variance 1.
    pub(super) signal: Parameter,
    pub(super) noise: Parameter,
}

impl Kernel {
    pub(super) fn new(domains: Vec<Domain>) -> Self {
        let width = domains.iter().map(|domain| domain.width()).sum();
        // Distances in a cube grow as the root of its dimension.
        let length = Parameter::new((0.4 * (domains.len() as f64).sqrt()).ln(), 1.0);
        let (lengths, warps) = (vec![length; width], vec![Parameter::new(0.0, 0.75); width]);
        Self { domains, lengths, warps, signal: Parameter::new(0.0, 1.0), noise: Parameter::new(-6.0, 2.0) }
    }

    pub(super) fn domains(&self) -> &[Domain] {
        &self.domains
    }

    /// A row for each point, between 0 and 1. A number that is not drawn lies in the middle.
    pub(super) fn inputs(&self, points: &[Point]) -> Matrix {
        let mut inputs = Matrix::zeros(points.len(), self.lengths.len());
        let mut first = 0;
        for (setting, &domain) in self.domains.iter().enumerate() {
            for (row, point) in points.iter().enumerate() {
                match (domain, position_in(point, setting)) {
                    (Domain::Choice(count), Some(at)) => {
                        inputs[(row, first + Integers::indices(count).at(at) as usize)] = 1.0
                    }
                    (Domain::Choice(_), None) => {}
                    (Domain::Integer(integers), Some(at)) => inputs[(row, first)] = integers.stretched(at),
                    (_, position) => inputs[(row, first)] = position.unwrap_or(0.5),
                }
            }
            first += domain.width();
        }
        inputs
    }

    /// The inputs warped, which shifts their log odds, and then divided by their lengths.
    pub(super) fn scaled(&self, inputs: &Matrix) -> Matrix {
        let mut scaled = inputs.clone();
        for (column, (length, warp)) in self.lengths.iter().zip(&self.warps).enumerate() {
            let (length, odds) = (length.value.exp(), warp.value.exp());
            scaled.col_as_slice_mut(column).iter_mut().for_each(|x| *x *= odds / ((1.0 + (odds - 1.0) * *x) * length));
        }
        scaled
    }
}

/// The distance of each row of `left` from each of `right`, times √3.
pub(super) fn distances(left: &Matrix, right: &Matrix) -> Matrix {
    let squares = |rows: &Matrix| tabulate(rows.nrows(), 1, |row, _| rows.row(row).iter().map(|x| x * x).sum());
    let (mut result, left, right) = (product(left.as_ref(), right.transpose()), squares(left), squares(right));
    for (column, right) in right.col_as_slice(0).iter().enumerate() {
        for (value, left) in result.col_as_slice_mut(column).iter_mut().zip(left.col_as_slice(0)) {
            *value = (3.0 * (left + right - 2.0 * *value)).max(0.0).sqrt();
        }
    }
    result
}

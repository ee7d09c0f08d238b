//! The training rows, column by column, scaled to variance 1 without filling in their zeros.

use std::cmp::Reverse;
use std::ops::Range;

use ndarray::Array2;

use super::Term;
use super::column::Column;
use crate::data::{Real, ensure_finite_matrix};
use crate::error::{Result, ensure, error};
use crate::limits::ensure_fits;
use crate::stats::{binary_unit, is_rounding_noise, largest_magnitude};

/// A matrix that can list its values.
pub(in crate::models) trait Entries {
    /// The type whose rounding they have.
    type Value: Real;

    fn width(&self) -> usize;

    fn ensure_finite(&self) -> Result<()>;

    /// Gives the row, column and value of all that may not be 0. Within a column, rows ascend.
    fn for_each_entry(&self, visit: impl FnMut(usize, usize, f64));
}

impl<F: Real> Entries for Array2<F> {
    type Value = F;

    fn width(&self) -> usize {
        self.ncols()
    }

    fn ensure_finite(&self) -> Result<()> {
        ensure_finite_matrix(self.view())
    }

    fn for_each_entry(&self, mut visit: impl FnMut(usize, usize, f64)) {
        let entries = self.indexed_iter().filter(|(_, value)| !value.is_zero());
        entries.for_each(|((row, column), value)| visit(row, column, value.widen()));
    }
}

/// How a column came from the user's.
struct Source {
    position: usize,
    factor: f64,
    /// Its value where the user's has its mean.
    at_mean: f64,
}

pub(in crate::models) struct Columns {
    /// The places in `rows` and in `values` of each column that varies, and then of one of ones.
    spans: Vec<[Range<usize>; 2]>,
    rows: Vec<u32>,
    values: Vec<f64>,
    sources: Vec<Source>,
    /// Of each of the user's columns.
    pub(in crate::models) means: Vec<f64>,
    /// Each row's share of the weight.
    pub(in crate::models) shares: Vec<f64>,
    /// The rounding error in the norm of a gradient, whose sums take in every stored value.
    pub(in crate::models) rounding: f64,
}

impl Columns {
    /// Every row has a positive weight.
    pub(in crate::models) fn new<X: Entries>(x: &X, weights: &[f64]) -> Result<Self> {
        x.ensure_finite()?;
        let (rows, total) = (weights.len(), weights.iter().sum::<f64>());
        ensure!(total.is_finite(), InvalidData, "the total weight overflows; scale the weights down");
        ensure!(u32::try_from(rows).is_ok(), TooLarge, "{rows} rows are more than {}; use fewer", u32::MAX);
        ensure_fits::<[f64; 4]>(&[x.width()], &format!("a fit to {} columns", x.width()), "make fewer")?;
        let mut counts = vec![0; x.width()];
        x.for_each_entry(|_, column, _| counts[column] += 1);
        // Where columns of one length stand together, the processor foresees the end of each.
        let mut order: Vec<usize> = (0..x.width()).filter(|&column| counts[column] > 0).collect();
        order.sort_by_key(|&column| Reverse(counts[column]));
        let (mut ends, mut stored) = (vec![0; x.width()], 0);
        order.iter().for_each(|&column| (ends[column], stored) = (stored, stored + counts[column]));
        let (mut places, mut given) = (vec![0; stored], vec![0.0; stored]);
        x.for_each_entry(|row, column, value| {
            (places[ends[column]], given[ends[column]]) = (row as u32, value);
            ends[column] += 1;
        });

        let mut all = Self {
            spans: Vec::new(),
            rows: places,
            values: Vec::with_capacity(stored + rows),
            sources: Vec::new(),
            means: vec![0.0; x.width()],
            shares: weights.iter().map(|weight| weight / total).collect(),
            rounding: 4.0 * f64::EPSILON * ((1000 + stored + rows) as f64).sqrt(),
        };
        for column in order {
            let places = ends[column] - counts[column]..ends[column];
            all.push::<X::Value>(column, places.clone(), &mut given[places]);
        }
        let first = all.values.len();
        all.values.resize(first + rows, 1.0);
        all.spans.push([0..0, first..first + rows]);
        Ok(all)
    }

    /// Adds the user's column at `position`, unless it is constant. `places` are those of its rows.
    ///
    /// A column whose zeros have most of the weight has a mean below its deviation, so leaving it
    /// uncentred costs no digits. Any other is filled in and centred.
    fn push<F: Real>(&mut self, position: usize, mut places: Range<usize>, given: &mut [f64]) {
        let per_unit = 1.0 / binary_unit(largest_magnitude(&*given));
        given.iter_mut().for_each(|value| *value *= per_unit);
        let is_uniform = given.iter().all(|&value| value == given[0]);
        let given = Column { rows: &self.rows[places.clone()], values: if is_uniform { &given[..1] } else { given } };
        let (first, mut origin) = (self.values.len(), 0.0);
        if given.rows.iter().map(|&row| self.shares[row as usize]).sum::<f64>() > 0.5 {
            (origin, places) = (given.dot(&self.shares), 0..0);
            self.values.resize(first + self.shares.len(), -origin);
            given.add_to(&mut self.values[first..], 1.0);
        } else {
            self.values.extend(given.values);
        }
        let column = Column { rows: &self.rows[places.clone()], values: &self.values[first..] };
        let (offset, squares) = column.moments(&self.shares);
        let (mean, deviation) = (origin + offset, (squares - offset * offset).max(0.0).sqrt());
        self.means[position] = (mean / per_unit).clamp(f64::MIN, f64::MAX);
        if is_rounding_noise::<F>(deviation, mean) {
            return self.values.truncate(first);
        }
        self.values[first..].iter_mut().for_each(|value| *value /= deviation);
        self.spans.push([places, first..self.values.len()]);
        let (factor, at_mean) = ((per_unit / deviation).min(f64::MAX), (mean - origin) / deviation);
        self.sources.push(Source { position, factor, at_mean });
    }

    #[inline]
    pub(super) fn column(&self, index: usize) -> Column<'_> {
        let [rows, values] = self.spans[index].clone();
        Column { rows: &self.rows[rows], values: &self.values[values] }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Column<'_>> {
        (0..self.width()).map(|index| self.column(index))
    }

    pub(in crate::models) fn rows(&self) -> usize {
        self.shares.len()
    }

    /// The number of parameters of one output.
    pub(in crate::models) fn width(&self) -> usize {
        self.spans.len()
    }

    /// The terms of the penalty `l1 |β| + (root β)² / 2` on the coefficients in the user's units.
    pub(in crate::models) fn penalty(&self, l1: f64, root: f64, outputs: usize) -> Vec<Term> {
        let terms = self.sources.iter().map(|source| Term::new(l1 * source.factor, (root * source.factor).powi(2)));
        terms.chain([Term::FREE]).collect::<Vec<_>>().repeat(outputs)
    }

    /// One output's parameters, times `scale`: a coefficient for each of the user's columns, and the
    /// score at their means.
    pub(in crate::models) fn in_user_units(&self, parameters: &[f64], scale: f64) -> Result<(Vec<f64>, f64)> {
        let (mut coefficients, mut level) = (vec![0.0; self.means.len()], parameters[self.sources.len()]);
        for (source, &parameter) in self.sources.iter().zip(parameters).filter(|&(_, &parameter)| parameter != 0.0) {
            let coefficient = parameter * scale * source.factor;
            if !coefficient.is_finite() || !coefficient.is_normal() && parameter.abs() > 1e-9 {
                let error = error!(InvalidData, "the coefficient is beyond the range of `f64`; rescale the column");
                return Err(error.in_column(source.position));
            }
            coefficients[source.position] = coefficient;
            level += parameter * source.at_mean;
        }
        Ok((coefficients, level * scale))
    }
}

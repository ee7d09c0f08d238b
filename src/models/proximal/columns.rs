//! The training rows, column by column, scaled to variance 1 without filling in their zeros.

use std::cmp::Reverse;
use std::ops::Range;

use super::column::Column;
use super::{Entries, Term};
use crate::data::Real;
use crate::error::{Result, ensure, error};
use crate::limits::ensure_fits;
use crate::stats::{binary_unit, is_rounding_noise, largest_magnitude};

/// The entries of one column.
#[derive(Clone, Copy)]
struct Tally {
    count: usize,
    /// The value of them all, or NaN if they differ.
    common: f64,
}

impl Tally {
    #[inline]
    fn add(&mut self, value: f64) {
        self.common = if self.count == 0 || value == self.common { value } else { f64::NAN };
        self.count += 1;
    }
}

/// How a column came from the user's.
struct Source {
    position: usize,
    factor: f64,
    /// Its value where the user's has its mean.
    at_mean: f64,
}

/// A column's places in `rows` and in `values`.
type Span = [Range<usize>; 2];

pub(in crate::models) struct Columns {
    /// Of each column that varies, and then of one of ones.
    spans: Vec<Span>,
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
    #[inline(never)]
    pub(in crate::models) fn new<X: Entries>(x: &X, weights: &[f64]) -> Result<Self> {
        x.ensure_finite()?;
        let (rows, total) = (weights.len(), weights.iter().sum::<f64>());
        ensure!(total.is_finite(), InvalidData, "the total weight overflows; scale the weights down");
        ensure!(u32::try_from(rows).is_ok(), TooLarge, "{rows} rows are more than {}; use fewer", u32::MAX);
        ensure_fits::<[f64; 6]>(&[x.width()], &format!("a fit to {} columns", x.width()), "make fewer")?;
        let mut tallies = vec![Tally { count: 0, common: 0.0 }; x.width()];
        x.for_each_entry(|_, column, value| tallies[column].add(value));
        // Where columns of one length stand together, the processor foresees the end of each.
        let mut order: Vec<usize> = (0..x.width()).filter(|&column| tallies[column].count > 0).collect();
        order.sort_by_key(|&column| Reverse(tallies[column].count));
        let (mut next, mut ends, mut spans) = (vec![[0, 0]; x.width()], [0, 0], Vec::with_capacity(order.len()));
        for &column in &order {
            let Tally { count, common } = tallies[column];
            let [listed, values] =
                if count == rows { [0, count] } else { [count, if common.is_nan() { count } else { 1 }] };
            spans.push([ends[0]..ends[0] + listed, ends[1]..ends[1] + values]);
            next[column] = ends;
            ends = [ends[0] + listed, ends[1] + values];
        }
        let (mut listed, mut values) = (vec![0; ends[0]], Vec::with_capacity(ends[1] + rows));
        values.resize(ends[1], 0.0);
        x.for_each_entry(|row, column, value| {
            let (Tally { count, common }, [in_rows, in_values]) = (tallies[column], &mut next[column]);
            values[*in_values] = value;
            *in_values += usize::from(count == rows || common.is_nan());
            if count < rows {
                listed[*in_rows] = row as u32;
                *in_rows += 1;
            }
        });

        let stored: usize = tallies.iter().map(|tally| tally.count).sum();
        let mut all = Self {
            spans: Vec::with_capacity(order.len() + 1),
            rows: listed,
            values,
            sources: Vec::with_capacity(order.len()),
            means: x.usual_values(),
            shares: weights.iter().map(|weight| weight / total).collect(),
            // Roundings add up as the root of their count. The 4 and the 1,000 are margins, not tuned.
            rounding: 4.0 * f64::EPSILON * ((1000 + stored + rows) as f64).sqrt(),
        };
        order.into_iter().zip(spans).for_each(|(column, span)| all.push::<X::Value>(column, span));
        let first = all.values.len();
        all.values.resize(first + rows, 1.0);
        all.spans.push([0..0, first..first + rows]);
        Ok(all)
    }

    /// Adds the user's column at `position`, which lies at `span`, unless it is constant.
    ///
    /// A column whose zeros have most of the weight has a mean below its deviation, so leaving it
    /// uncentred costs no digits. Any other is filled in and centred.
    fn push<F: Real>(&mut self, position: usize, mut span: Span) {
        let per_unit = 1.0 / binary_unit(largest_magnitude(&self.values[span[1].clone()]));
        self.values[span[1].clone()].iter_mut().for_each(|value| *value *= per_unit);
        let (given, mut origin) = (self.at(&span), 0.0);
        if given.rows.iter().map(|&row| self.shares[row as usize]).sum::<f64>() > 0.5 {
            let mut filled = vec![0.0; self.rows()];
            given.add_to(&mut filled, 1.0);
            span = [0..0, self.values.len()..self.values.len() + filled.len()];
            self.values.extend(filled);
        }
        if span[0].is_empty() {
            origin = self.at(&span).dot(&self.shares);
            self.values[span[1].clone()].iter_mut().for_each(|value| *value -= origin);
        }
        let (offset, squares) = self.at(&span).moments(&self.shares);
        let (mean, deviation) = (origin + offset, (squares - offset * offset).max(0.0).sqrt());
        let usual = self.means[position];
        self.means[position] = (usual + mean / per_unit).clamp(f64::MIN, f64::MAX);
        if is_rounding_noise::<F>(deviation, usual * per_unit + mean) {
            return;
        }
        self.values[span[1].clone()].iter_mut().for_each(|value| *value /= deviation);
        self.spans.push(span);
        let (factor, at_mean) =
            ((per_unit / deviation).min(f64::MAX), ((self.means[position] - usual) * per_unit - origin) / deviation);
        self.sources.push(Source { position, factor, at_mean });
    }

    #[inline]
    pub(super) fn column(&self, index: usize) -> Column<'_> {
        self.at(&self.spans[index])
    }

    #[inline]
    fn at(&self, [rows, values]: &Span) -> Column<'_> {
        Column { rows: &self.rows[rows.clone()], values: &self.values[values.clone()] }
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

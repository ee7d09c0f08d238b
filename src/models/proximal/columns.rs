//! The training rows, column by column, scaled to variance 1 without filling in their zeros.

use ndarray::Array2;

use super::Term;
use crate::data::{Real, ensure_finite_matrix};
use crate::error::{Result, ensure, error};
use crate::limits::ensure_fits;
use crate::models::vectors::{add_scaled, dot};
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

pub(super) struct Column {
    /// Empty if there is a value for every row.
    rows: Vec<u32>,
    values: Vec<f64>,
}

impl Column {
    #[inline]
    pub(super) fn dot(&self, by_row: &[f64]) -> f64 {
        if self.rows.is_empty() {
            return dot(&self.values, by_row);
        }
        // Two sums, so that each addition need not wait for the last.
        let ((rows, last_row), (values, last_value)) = (self.rows.as_chunks::<2>(), self.values.as_chunks::<2>());
        let mut sums = [last_row.first().map_or(0.0, |&row| last_value[0] * by_row[row as usize]), 0.0];
        for (rows, values) in rows.iter().zip(values) {
            sums = [0, 1].map(|lane| sums[lane] + values[lane] * by_row[rows[lane] as usize]);
        }
        sums[0] + sums[1]
    }

    #[inline]
    pub(super) fn add_to(&self, by_row: &mut [f64], factor: f64) {
        if self.rows.is_empty() {
            add_scaled(by_row, factor, &self.values);
        } else {
            self.for_each(|row, value| by_row[row] += factor * value);
        }
    }

    #[inline]
    pub(super) fn for_each(&self, mut visit: impl FnMut(usize, f64)) {
        if self.rows.is_empty() {
            self.values.iter().enumerate().for_each(|(row, &value)| visit(row, value));
        } else {
            self.rows.iter().zip(&self.values).for_each(|(&row, &value)| visit(row as usize, value));
        }
    }

    /// The weighted sums of the values and of their squares.
    pub(super) fn moments(&self, weights: &[f64]) -> (f64, f64) {
        let (mut sum, mut squares) = (0.0, 0.0);
        self.for_each(|row, value| {
            let weighted = weights[row] * value;
            (sum, squares) = (sum + weighted, squares + weighted * value);
        });
        (sum, squares)
    }

    /// Gives the mean that it had and, unless it is constant, its factor and its new value at that mean.
    ///
    /// A column whose zeros have most of the weight has a mean below its deviation, so leaving it
    /// uncentred costs no digits. Any other is filled in and centred.
    fn standardize<F: Real>(&mut self, shares: &[f64]) -> (f64, Option<(f64, f64)>) {
        let per_unit = 1.0 / binary_unit(largest_magnitude(&self.values));
        self.values.iter_mut().for_each(|value| *value *= per_unit);
        let mut origin = 0.0;
        if self.rows.iter().map(|&row| shares[row as usize]).sum::<f64>() > 0.5 {
            origin = self.moments(shares).0;
            let mut values = vec![-origin; shares.len()];
            self.for_each(|row, value| values[row] += value);
            *self = Self { rows: Vec::new(), values };
        }
        let (offset, squares) = self.moments(shares);
        let (mean, deviation) = (origin + offset, (squares - offset * offset).max(0.0).sqrt());
        if is_rounding_noise::<F>(deviation, mean) {
            return (mean / per_unit, None);
        }
        self.values.iter_mut().for_each(|value| *value /= deviation);
        (mean / per_unit, Some(((per_unit / deviation).min(f64::MAX), (mean - origin) / deviation)))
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
    /// Those that vary, and then one of ones.
    pub(super) all: Vec<Column>,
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
        ensure_fits::<Column>(&[x.width()], &format!("a fit to {} columns", x.width()), "make fewer")?;
        let mut counts = vec![0; x.width()];
        x.for_each_entry(|_, column, _| counts[column] += 1);
        let with_room = |&count| Column { rows: Vec::with_capacity(count), values: Vec::with_capacity(count) };
        let mut given: Vec<Column> = counts.iter().map(with_room).collect();
        x.for_each_entry(|row, column, value| {
            given[column].rows.push(row as u32);
            given[column].values.push(value);
        });

        let shares: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
        let (mut all, mut sources, mut means) = (Vec::new(), Vec::new(), vec![0.0; x.width()]);
        for (position, mut column) in given.into_iter().enumerate().filter(|(_, column)| !column.rows.is_empty()) {
            let (mean, scale) = column.standardize::<X::Value>(&shares);
            means[position] = mean.clamp(f64::MIN, f64::MAX);
            if let Some((factor, at_mean)) = scale {
                all.push(column);
                sources.push(Source { position, factor, at_mean });
            }
        }
        all.push(Column { rows: Vec::new(), values: vec![1.0; rows] });
        let values: usize = all.iter().map(|column| column.values.len()).sum();
        Ok(Self { all, sources, means, shares, rounding: 4.0 * f64::EPSILON * (1000.0 + values as f64).sqrt() })
    }

    pub(in crate::models) fn rows(&self) -> usize {
        self.shares.len()
    }

    /// The number of parameters of one output.
    pub(in crate::models) fn width(&self) -> usize {
        self.all.len()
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

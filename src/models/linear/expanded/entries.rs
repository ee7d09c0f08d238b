//! One fold's features as a list of entries, for the sparse solver.

use ndarray::{Axis, aview1};
use sprs::CsMat;

use super::Expanded;
use super::inputs::Inputs;
use super::levels::{self, Coding};
use super::numbers::Number;
use crate::data::SparseRows;
use crate::error::Result;
use crate::models::proximal::Entries;
use crate::stats::Standardization;

/// Some rows, after the steps that a fold has learned.
pub(in crate::models::linear) struct FoldEntries<'a> {
    inputs: &'a Inputs<'a>,
    rows: &'a [usize],
    numbers: Vec<Learned>,
    codings: Vec<Coding>,
}

/// What takes a number to its feature.
struct Learned {
    fill: f64,
    mean: f64,
    factor: f64,
}

impl Learned {
    /// `None` if a value is not finite.
    fn new(number: &Number<'_>, rows: &[usize], weights: Option<&[f64]>) -> Option<Self> {
        let mut values: Vec<f64> = rows.iter().map(|&row| number.value(row)).collect();
        let mut learned = Self { fill: f64::NAN, mean: 0.0, factor: 1.0 };
        if let Some(gaps) = &number.gaps {
            let pairs = values.iter().enumerate().map(|(at, &value)| (value, weights.map_or(1.0, |all| all[at])));
            learned.fill = gaps.fill.learn(pairs.filter(|(value, _)| !value.is_nan()).collect());
            values.iter_mut().for_each(|value| *value = learned.apply(*value));
        }
        let scaler = Standardization::fit(aview1(&values).insert_axis(Axis(1)), weights).ok()?;
        if number.is_scaled {
            (learned.mean, learned.factor) = (scaler.means[0], scaler.factors()[0]);
        }
        values.iter().all(|&value| learned.apply(value).is_finite()).then_some(learned)
    }

    #[inline]
    fn apply(&self, value: f64) -> f64 {
        (if value.is_nan() { self.fill } else { value } - self.mean) * self.factor
    }
}

impl<'a> FoldEntries<'a> {
    /// Of these training rows, whose `weights` are positive. `None` if a value is not finite, if the steps would round to
    /// `f32`, or if they scale the levels, which leaves no zeros.
    pub(in crate::models::linear) fn new(
        all: &Expanded<'a>,
        rows: &'a [usize],
        weights: Option<&[f64]>,
    ) -> Option<Self> {
        let Expanded { sample, inputs } = *all;
        if inputs.fields.iter().any(|field| field.is_scaled) || inputs.numbers.iter().any(|number| number.is_narrow) {
            return None;
        }
        let numbers = inputs.numbers.iter().map(|number| Learned::new(number, rows, weights)).collect::<Option<_>>()?;
        Some(Self { inputs, rows, numbers, codings: levels::codings(sample, &inputs.fields, rows) })
    }

    /// Other rows, after the same steps.
    pub(in crate::models::linear) fn matrix_of(&self, rows: &[usize]) -> CsMat<f64> {
        let mut matrix = SparseRows::new(rows.len(), rows.len() * self.inputs.is_field.len());
        for &row in rows {
            self.visit_row(row, |column, value| matrix.push(column, value));
            matrix.end_row();
        }
        matrix.finish(self.width())
    }

    #[inline]
    fn visit_row(&self, row: usize, mut visit: impl FnMut(usize, f64)) {
        let (mut start, mut field, mut number) = (0, 0, 0);
        for &is_field in &self.inputs.is_field {
            if is_field {
                let coding = &self.codings[field];
                self.inputs.fields[field].column(coding, row).into_iter().for_each(|column| visit(start + column, 1.0));
                (start, field) = (start + coding.width, field + 1);
            } else {
                let value = self.numbers[number].apply(self.inputs.numbers[number].value(row));
                if value != 0.0 {
                    visit(start, value);
                }
                (start, number) = (start + 1, number + 1);
            }
        }
    }
}

impl Entries for FoldEntries<'_> {
    type Value = f64;

    fn width(&self) -> usize {
        self.numbers.len() + levels::width(&self.codings)
    }

    /// Learning the steps has shown that.
    fn ensure_finite(&self) -> Result<()> {
        Ok(())
    }

    fn usual_values(&self) -> Vec<f64> {
        vec![0.0; self.width()]
    }

    fn for_each_entry(&self, mut visit: impl FnMut(usize, usize, f64)) {
        for (position, &row) in self.rows.iter().enumerate() {
            self.visit_row(row, |column, value| visit(position, column, value));
        }
    }
}

//! One fold's features, as sums of the sources.

use std::borrow::Cow;
use std::ops::Range;

use super::inputs::Inputs;
use super::levels::Coding;
use crate::models::algebra::{Matrix, View, product, tabulate};
use crate::models::linear::frame::Frame;
use crate::models::linear::moments::{Column, Moments};
use crate::models::linear::penalty::Penalty;
use crate::models::linear::problem::{Emit, Problem};
use crate::models::linear::sample::{BLOCK_ROWS, Sample};
use crate::split::Split;
use crate::stats::is_rounding_noise;

/// The least share of its terms that a variance may be. Ten of its digits are then right.
const LEAST_UNCANCELLED: f64 = 1e-6;

pub(in crate::models::linear) struct FoldFeatures<'a> {
    moments: Moments,
    is_scaled: Vec<bool>,
    layout: Layout<'a>,
}

/// What takes a row to the features.
struct Layout<'a> {
    inputs: &'a Inputs<'a>,
    /// Each number's feature, and what fills its gaps.
    numbers: Vec<(usize, f64)>,
    codings: Cow<'a, [Coding]>,
    /// Each field's features.
    fields: Vec<Range<usize>>,
}

impl<'a> FoldFeatures<'a> {
    /// `None` where their moments could differ from those of the written-out columns by more than rounding.
    pub(super) fn new(
        inputs: &'a Inputs<'a>,
        sample: &Sample<'_>,
        split: &Split<'_>,
        codings: Cow<'a, [Coding]>,
        sources: &Moments,
    ) -> Option<Self> {
        let target = sample.x.columns();
        let mut layout = Layout { inputs, numbers: Vec::new(), codings, fields: Vec::new() };
        // Each feature is one source, plus a multiple of another if it has gaps.
        let (mut terms, mut columns, mut is_scaled) = (Vec::new(), Vec::new(), Vec::new());
        let mut level = target + 1;
        for &is_field in &inputs.is_field {
            if is_field {
                let (field, width) = (&inputs.fields[layout.fields.len()], layout.codings[layout.fields.len()].width);
                let own = &sources.columns[level..level + width];
                if own.iter().any(|it| it.variance > 0.0 && it.variance < LEAST_UNCANCELLED * it.mean()) {
                    return None;
                }
                layout.fields.push(columns.len()..columns.len() + width);
                terms.extend((level..level + width).map(|source| (source, None)));
                columns.extend(own);
                is_scaled.resize(columns.len(), field.is_scaled);
                level += width;
                continue;
            }
            let (source, number) = (layout.numbers.len(), &inputs.numbers[layout.numbers.len()]);
            let (mut column, mut fill, mut gap_term) = (sources.columns[source], f64::NAN, None);
            if let Some(gaps) = &number.gaps {
                fill = number.fill(gaps, sample, split, source, sources);
                let gap = sources.columns[gaps.source];
                if gap.mean() > 0.0 {
                    let factor = (fill / column.unit - gaps.stand_in / column.unit) * gap.unit;
                    column = filled(column, gap, factor, sources.covariances[(gaps.source, source)])?;
                    gap_term = Some((gaps.source, factor));
                }
            }
            // Whether such a column counts as constant depends on which step sees it in `f32`.
            if number.is_narrow && column.variance > 0.0 && is_rounding_noise::<f32>(column.deviation(), column.origin)
            {
                return None;
            }
            layout.numbers.push((columns.len(), fill));
            terms.push((source, gap_term));
            columns.push(column);
            is_scaled.push(number.is_scaled);
        }
        terms.push((target, None));
        columns.push(sources.columns[target]);
        let moments = Moments { weight: sources.weight, columns, covariances: covariances(sources, &terms) };
        moments.is_finite().then_some(Self { moments, is_scaled, layout })
    }

    pub(super) fn into_problem<'s>(self, sample: &'s Sample<'s>) -> Problem<'s> {
        self.divide(sample).0
    }

    fn divide<'s>(self, sample: &'s Sample<'s>) -> (Problem<'s>, Layout<'a>) {
        let frame = Frame::by_column(sample, &self.moments, self.is_scaled);
        (Problem::in_frame(sample, &self.moments, frame).with_fields(self.layout.fields.clone()), self.layout)
    }

    /// Hands over the predictions for these rows by each candidate that can be solved.
    pub(in crate::models::linear) fn predict(
        self,
        sample: &Sample<'_>,
        penalties: &[Penalty],
        rows: &[usize],
        emit: Emit<'_>,
    ) {
        let (problem, layout) = self.divide(sample);
        problem.predict_by(penalties, &|coefficients| layout.predict(&problem.frame, rows, coefficients), emit);
    }
}

/// The column of `value + factor * gap`; `None` if too much cancels.
fn filled(value: Column, gap: Column, factor: f64, covariance: f64) -> Option<Column> {
    let terms = value.variance + factor * factor * gap.variance;
    let (offset, variance) = (value.offset + factor * (gap.origin + gap.offset), terms + 2.0 * factor * covariance);
    // The origin stays near the mean, since it is the magnitude by which rounding noise is judged.
    let origin = value.origin + offset;
    let column = Column { origin, offset: (value.origin - origin) + offset, variance, ..value };
    (variance >= LEAST_UNCANCELLED * terms).then_some(column)
}

/// The lower triangle of the covariances of these sums of sources.
fn covariances(sources: &Moments, terms: &[(usize, Option<(usize, f64)>)]) -> Matrix {
    let of = |i: usize, j: usize| sources.covariances[(i.max(j), i.min(j))];
    let mut covariances = Matrix::zeros(terms.len(), terms.len());
    for (column, &(own, gap)) in terms.iter().enumerate() {
        let with = |source: usize| of(source, own) + gap.map_or(0.0, |(gap, factor)| factor * of(source, gap));
        for (slot, &(other, gap)) in covariances.col_as_slice_mut(column).iter_mut().zip(terms).skip(column) {
            *slot = with(other) + gap.map_or(0.0, |(gap, factor)| factor * with(gap));
        }
    }
    covariances
}

impl Layout<'_> {
    /// As [`Frame::predict`]. A level adds its coefficient, where a written-out row would multiply by all.
    fn predict(&self, frame: &Frame, rows: &[usize], coefficients: View<'_>) -> Vec<Vec<f64>> {
        let candidates = coefficients.ncols();
        let of_numbers =
            tabulate(candidates, self.numbers.len(), |it, number| coefficients[(self.numbers[number].0, it)]);
        let of_levels = tabulate(candidates, frame.features(), |it, j| coefficients[(j, it)] * frame.factors[j]);
        let levels = self.fields.iter().cloned().flatten();
        let at_zero = |it: usize| levels.clone().map(|j| coefficients[(j, it)] * frame.standardized(j, 0.0)).sum();
        let at_zero: Vec<f64> = (0..candidates).map(at_zero).collect();

        let mut all: Vec<_> = (0..candidates).map(|_| Vec::with_capacity(rows.len())).collect();
        for rows in rows.chunks(BLOCK_ROWS) {
            let block = tabulate(self.numbers.len(), rows.len(), |number, position| {
                let (value, (feature, fill)) =
                    (self.inputs.numbers[number].value(rows[position]), self.numbers[number]);
                frame.standardized(feature, if value.is_nan() { fill } else { value })
            });
            let mut fitted = product(of_numbers.as_ref(), block.as_ref());
            for (position, &row) in rows.iter().enumerate() {
                let fitted = fitted.col_as_slice_mut(position);
                for ((field, coding), features) in self.inputs.fields.iter().zip(&*self.codings).zip(&self.fields) {
                    let own =
                        field.column(coding, row).map_or(&[][..], |it| of_levels.col_as_slice(features.start + it));
                    fitted.iter_mut().zip(own).for_each(|(sum, coefficient)| *sum += coefficient);
                }
                for ((predictions, fitted), at_zero) in all.iter_mut().zip(fitted).zip(&at_zero) {
                    predictions.push(frame.target(*fitted + at_zero));
                }
            }
        }
        all
    }
}

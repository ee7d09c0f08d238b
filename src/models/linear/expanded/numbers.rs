//! Columns of numbers, and what each fold fills their gaps with.

use std::ops::Range;

use ndarray::{Array2, Axis};

use crate::data::{Fill, ensure_finite_matrix};
use crate::error::Result;
use crate::models::algebra::Matrix;
use crate::models::linear::moments::Moments;
use crate::models::linear::sample::{Features, Sample};
use crate::models::vectors::LANES;
use crate::split::Split;
use crate::stats::is_rounding_noise;

/// The stand-in for a gap is the median of this many values. Any value that is not far out would do.
const SAMPLED: usize = 31;

pub(super) struct Number<'a> {
    matrix: &'a Array2<f64>,
    column: usize,
    pub(super) gaps: Option<Gaps>,
    pub(super) is_narrow: bool,
    pub(super) is_scaled: bool,
}

pub(super) struct Gaps {
    pub(super) fill: Fill,
    pub(super) stand_in: f64,
    /// The source that is 1 at each gap.
    pub(super) source: usize,
    /// For a median, the values that are present, ascending.
    sorted: Vec<f64>,
}

fn ascending(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sorted: Vec<f64> = values.collect();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

impl<'a> Number<'a> {
    pub(super) fn new(
        matrix: &'a Array2<f64>,
        column: usize,
        fill: Option<Fill>,
        is_narrow: bool,
        is_scaled: bool,
    ) -> Self {
        let values = matrix.column(column);
        let present = || values.iter().copied().filter(|value| !value.is_nan());
        let gaps = fill.filter(|_| values.iter().any(|value| value.is_nan())).map(|fill| {
            let first = ascending(present().take(SAMPLED));
            let sorted = if fill == Fill::Median { ascending(present()) } else { Vec::new() };
            Gaps { fill, stand_in: first.get(first.len() / 2).copied().unwrap_or(0.0), source: 0, sorted }
        });
        Self { matrix, column, gaps, is_narrow, is_scaled }
    }

    #[inline]
    pub(super) fn value(&self, row: usize) -> f64 {
        self.matrix[[row, self.column]]
    }

    /// What the imputer would learn from a split. `own` is this column's place among the `sources`.
    pub(super) fn fill(
        &self,
        gaps: &Gaps,
        sample: &Sample<'_>,
        split: &Split<'_>,
        own: usize,
        sources: &Moments,
    ) -> f64 {
        let (value, gap) = (sources.columns[own], sources.columns[gaps.source]);
        // The share of the weight that is present. Near 0, the variance has more of its digits than the mean.
        let present = if gap.mean() < 0.5 { 1.0 - gap.mean() } else { gap.variance * gap.unit.powi(2) / gap.mean() };
        let fill = match gaps.fill {
            Fill::Mean if present > 0.0 => {
                gaps.stand_in + (value.origin - gaps.stand_in / value.unit + value.offset) / present * value.unit
            }
            Fill::Median if !sample.has_weights() && split.is_complement() => self.median_without(gaps, split.test()),
            fill => {
                let pairs = split.train().map(|row| (self.value(row), sample.weight(row)));
                fill.learn(pairs.filter(|&(value, weight)| weight > 0.0 && !value.is_nan()).collect())
            }
        };
        if self.is_narrow { f64::from(fill as f32) } else { fill }
    }

    fn median_without(&self, gaps: &Gaps, rows: &[usize]) -> f64 {
        let removed = ascending(rows.iter().map(|&row| self.value(row)).filter(|value| !value.is_nan()));
        let Some(last) = (gaps.sorted.len() - removed.len()).checked_sub(1) else { return 0.0 };
        let at = |rank: usize| {
            let skip = |place: usize, value: &f64| place + usize::from(value.total_cmp(&gaps.sorted[place]).is_le());
            gaps.sorted[removed.iter().fold(rank, skip)]
        };
        at(last / 2).midpoint(at(last.div_ceil(2)))
    }
}

/// The numbers with their stand-ins, and then a column for each that has gaps.
pub(super) struct Sources<'a> {
    pub(super) numbers: &'a [Number<'a>],
    pub(super) rows: usize,
}

impl Features for Sources<'_> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn columns(&self) -> usize {
        self.numbers.len() + self.numbers.iter().filter(|number| number.gaps.is_some()).count()
    }

    fn part(&self, rows: &[usize], columns: Range<usize>) -> Matrix {
        let mut block = Matrix::zeros((columns.len() + 1).next_multiple_of(LANES), rows.len());
        for (position, &row) in rows.iter().enumerate() {
            let slots = &mut block.col_as_slice_mut(position)[..columns.len()];
            let mut write = |source: usize, value: f64| {
                slots.get_mut(source.wrapping_sub(columns.start)).into_iter().for_each(|slot| *slot = value);
            };
            for (source, number) in self.numbers.iter().enumerate() {
                match (number.value(row), &number.gaps) {
                    (value, Some(gaps)) if value.is_nan() => {
                        write(source, gaps.stand_in);
                        write(gaps.source, 1.0);
                    }
                    (value, _) => write(source, value),
                }
            }
        }
        block
    }

    fn ensure_finite(&self) -> Result<()> {
        let mut unfilled = self.numbers.iter().filter(|number| number.gaps.is_none());
        unfilled.try_for_each(|number| ensure_finite_matrix(number.matrix.column(number.column).insert_axis(Axis(1))))
    }

    fn is_noise(&self, spread: f64, magnitude: f64) -> bool {
        is_rounding_noise::<f64>(spread, magnitude)
    }
}

//! The training rows, free of the caller's types.

use std::any::Any;
use std::borrow::Cow;

use ndarray::{Array2, ArrayView2};

use crate::data::{Real, ensure_finite_matrix};
use crate::error::Result;

/// Finite features, row after row.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Features<'a> {
    values: Cow<'a, [f64]>,
    pub(super) rows: usize,
    pub(super) width: usize,
}

impl<'a> Features<'a> {
    /// Borrows the array if it already has this form.
    pub(super) fn new<F: Real>(x: &'a Array2<F>) -> Result<Self> {
        ensure_finite_matrix(x.view())?;
        let values = match (x as &dyn Any).downcast_ref::<Array2<f64>>().and_then(|x| x.as_slice()) {
            Some(values) => Cow::Borrowed(values),
            None => x.iter().map(|value| value.widen()).collect(),
        };
        Ok(Self { values, rows: x.nrows(), width: x.ncols() })
    }

    pub(super) fn values(&self) -> &[f64] {
        &self.values
    }

    pub(super) fn view(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.rows, self.width), &self.values).expect("the shape is that of an array")
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    /// A few of these rows, of which there is at least one.
    pub(super) fn sample(&self, rows: &[usize]) -> Sample<'_> {
        Sample(rows.iter().step_by(rows.len().div_ceil(Sample::SIZE)).map(|&row| self.row(row)).collect())
    }
}

/// Rows from which to judge what is typical. Such judgements change speed, never the neighbours.
pub(super) struct Sample<'a>(Vec<&'a [f64]>);

impl Sample<'_> {
    /// Its 105 pairs likely hold one from the same cluster, if there are under 100 of a size.
    const SIZE: usize = 15;

    pub(super) fn rows(&self) -> &[&[f64]] {
        &self.0
    }

    pub(super) fn median(&self, value: impl Fn(&[f64]) -> f64) -> f64 {
        let mut values = [0.0; Self::SIZE];
        values.iter_mut().zip(&self.0).for_each(|(slot, row)| *slot = value(row));
        *values[..self.0.len()].select_nth_unstable_by(self.0.len() / 2, f64::total_cmp).1
    }

    pub(super) fn median_row(&self) -> Vec<f64> {
        (0..self.0[0].len()).map(|column| self.median(|row| row[column])).collect()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Targets {
    /// Each row's class, as its rank among the `count` classes.
    Classes { codes: Vec<usize>, count: usize },
    /// Finite.
    Numbers(Vec<f64>),
}

impl Targets {
    /// The rows of a regression are all of class 0.
    #[inline]
    pub(super) fn class_of(&self, row: usize) -> usize {
        match self {
            Self::Classes { codes, .. } => codes[row],
            Self::Numbers(_) => 0,
        }
    }

    pub(super) fn class_count(&self) -> usize {
        match self {
            Self::Classes { count, .. } => *count,
            Self::Numbers(_) => 1,
        }
    }
}

/// All that a fit remembers. There is at least one row.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Training<'a> {
    pub(super) x: Features<'a>,
    pub(super) targets: Targets,
    /// Positive.
    pub(super) weights: Option<Vec<f64>>,
    /// That of the float type in which the features came.
    pub(super) epsilon: f64,
}

impl Training<'_> {
    pub(super) fn into_owned(self) -> Training<'static> {
        let Self { x, targets, weights, epsilon } = self;
        let x = Features { values: Cow::Owned(x.values.into_owned()), rows: x.rows, width: x.width };
        Training { x, targets, weights, epsilon }
    }

    /// Equal for rows that vote alike, and ordered by class first.
    pub(super) fn vote_key(&self, row: usize) -> (u64, u64) {
        let target = match &self.targets {
            Targets::Classes { codes, .. } => codes[row] as u64,
            Targets::Numbers(numbers) => numbers[row].to_bits(),
        };
        (target, self.weight_of(row).to_bits())
    }

    #[inline]
    pub(super) fn weight_of(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }
}

//! The training rows, free of the caller's types.

use std::any::Any;
use std::borrow::Cow;

use ndarray::Array2;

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

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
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

    #[inline]
    pub(super) fn weight_of(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }
}

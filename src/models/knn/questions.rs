//! What one search asks of each query, and the layout of its answers.

use ndarray::Array2;

use super::distance::Distance;
use super::settings::Settings;
use crate::error::{Result, error};

/// The most answers that one search holds, unless a single candidate has more. It is 64 MiB, the crate's
/// allowance beside the data.
pub(super) const MOST_ANSWERS: usize = 1 << 23;

/// What is asked of each query. Its answers are laid out one candidate after another: the class's
/// code or the mean, and then the probabilities. An answer is NaN if the distances overflow, or
/// are too small for the query's space to resolve.
#[derive(Clone, Copy)]
pub(super) struct Questions<'a> {
    /// At least one, all of one distance. Rising `k` within each weighting is quickest.
    pub(super) candidates: &'a [Settings],
    /// The number of classes, or 0 if no probabilities are wanted.
    pub(super) probabilities: usize,
}

impl Questions<'_> {
    pub(super) fn distance(&self) -> Distance {
        self.candidates[0].distance
    }

    pub(super) fn largest_k(&self) -> usize {
        self.candidates.iter().map(|candidate| candidate.k).max().unwrap_or(1)
    }

    pub(super) fn values_a_query(&self) -> usize {
        self.candidates.len() * (1 + self.probabilities)
    }

    /// One candidate's part of the answers to some queries.
    pub(super) fn answers_of<'t>(&self, candidate: usize, table: &'t [f64]) -> Answers<'t> {
        let width = 1 + self.probabilities;
        Answers { table, stride: self.values_a_query(), offset: candidate * width, width }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Answers<'a> {
    table: &'a [f64],
    stride: usize,
    offset: usize,
    width: usize,
}

impl Answers<'_> {
    /// Each query's class code or mean.
    pub(super) fn iter(self) -> impl ExactSizeIterator<Item = f64> {
        self.table.chunks_exact(self.stride).map(move |row| row[self.offset])
    }

    pub(super) fn probabilities(self) -> Array2<f64> {
        let shape = (self.table.len() / self.stride, self.width - 1);
        Array2::from_shape_fn(shape, |(query, class)| self.table[query * self.stride + self.offset + 1 + class])
    }

    pub(super) fn ensure_complete(self) -> Result<()> {
        match self.iter().position(f64::is_nan) {
            None => Ok(()),
            Some(row) => {
                Err(error!(InvalidData, "the distance to a neighbour overflows; scale the columns down").in_row(row))
            }
        }
    }
}

//! The checks that every metric makes on its rows, and the weighted mean over them.

use std::ops::Range;

use super::sum::{in_lanes, pairwise};
use crate::data::ensure_valid_weights;
use crate::error::{Error, Result, ensure, error};
use crate::stats::binary_unit;
use crate::text::counted;

/// Up to this many rows are summed in a plain loop, which leave-one-out runs once a row.
const FEW_ROWS: usize = 16;

/// The weights of at least one row, scaled by a power of two so that their products stay in range.
#[derive(Debug, Clone, Copy)]
pub(super) struct Weights<'a> {
    rows: usize,
    given: Option<&'a [f64]>,
    scale: f64,
    /// Scaled, and positive.
    total: f64,
}

impl<'a> Weights<'a> {
    /// Refuses unequal lengths, no rows, invalid weights and a total weight of 0.
    #[inline]
    pub(super) fn checked(rows: usize, predictions: usize, given: Option<&'a [f64]>) -> Result<Self> {
        if rows != predictions {
            return Err(unequal(rows, predictions, "prediction"));
        }
        ensure!(rows > 0, InvalidData, "there are no rows to score; give at least one");
        let weights = Self { rows, given, scale: 1.0, total: rows as f64 };
        given.map_or(Ok(weights), |given| weights.scaled(given))
    }

    fn scaled(self, given: &[f64]) -> Result<Self> {
        if given.len() != self.rows {
            return Err(unequal(self.rows, given.len(), "weight"));
        }
        ensure_valid_weights(given)?;
        // Summed as the terms of a mean are, so that the mean of ones is exactly 1.
        let total = self.sum(|rows| rows.map(|_| 1.0));
        ensure!(total > 0.0, InvalidData, "every row to score has weight 0; drop such rows before splitting");
        let scale = binary_unit(total).recip();
        Ok(Self { scale, total: total * scale, ..self })
    }

    pub(super) fn are_given(&self) -> bool {
        self.given.is_some()
    }

    pub(super) fn total(&self) -> f64 {
        self.total
    }

    /// The position and weight of each row whose weight is not 0.
    pub(super) fn present(self) -> impl Iterator<Item = (usize, f64)> {
        (0..self.rows).map(move |row| (row, self.of(row))).filter(|&(_, weight)| weight > 0.0)
    }

    #[inline]
    fn of(&self, row: usize) -> f64 {
        self.given.map_or(1.0, |given| given[row] * self.scale)
    }

    /// The weighted mean of one term a row. `terms` gives those of a stretch of rows: as a zip of
    /// slices it vectorises. A row of weight 0 adds nothing, even if its term is NaN.
    #[inline]
    pub(super) fn mean<I: Iterator<Item = f64>>(&self, terms: impl Fn(Range<usize>) -> I + Send + Sync) -> f64 {
        self.sum(terms) / self.total
    }

    /// The share of the weight in the rows that `hold`.
    pub(super) fn share_where(&self, hold: &(dyn Fn(usize) -> bool + Sync)) -> f64 {
        self.mean(|rows| rows.map(|row| f64::from(hold(row))))
    }

    #[inline]
    fn sum<I: Iterator<Item = f64>>(&self, terms: impl Fn(Range<usize>) -> I + Send + Sync) -> f64 {
        if self.rows <= FEW_ROWS {
            return terms(0..self.rows).enumerate().fold(0.0, |sum, (row, term)| sum + weigh(term, self.of(row)));
        }
        pairwise(0..self.rows, &|block| match self.given {
            None => in_lanes(block, &terms),
            Some(given) => in_lanes(block, |rows| {
                terms(rows.clone()).zip(&given[rows]).map(|(term, given)| weigh(term, given * self.scale))
            }),
        })
    }
}

#[inline]
fn weigh(term: f64, weight: f64) -> f64 {
    if weight > 0.0 { term * weight } else { 0.0 }
}

#[cold]
fn unequal(rows: usize, found: usize, noun: &str) -> Error {
    error!(InvalidData, "there are {} but {}; give one {noun} for each row", counted(rows, "row"), counted(found, noun))
}

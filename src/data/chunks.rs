//! Predicting a few rows at a time, so that a table of very many classes is never held in full.

use std::ops::Range;

use super::abridged::MANY_CLASSES;
use super::{Predictions, Target};
use crate::error::Result;

/// Enough rows to keep several threads busy. For 25,000 classes they take 49 MiB.
const CHUNK_ROWS: usize = 256;

pub(crate) fn is_worth_chunking(rows: usize, classes: usize) -> bool {
    classes >= MANY_CLASSES && rows > 2 * CHUNK_ROWS
}

/// Stretches of about equal length that cover the rows.
pub(crate) fn chunks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    let count = rows.div_ceil(CHUNK_ROWS);
    let start = move |chunk: usize| chunk * (rows / count) + chunk.min(rows % count);
    (0..count).map(move |chunk| start(chunk)..start(chunk + 1))
}

impl<Y: Target> Predictions<Y> {
    /// What `predict` gives for all the rows, for a model whose probabilities of so many `classes` may be mostly 0.
    pub(crate) fn compactly(
        rows: usize,
        classes: usize,
        predict: &dyn Fn(Range<usize>) -> Result<Self>,
    ) -> Result<Self> {
        let parts = || chunks(rows).map(|chunk| predict(chunk).ok()?.compacted()).collect::<Option<Vec<_>>>();
        // The one call also refuses a full table that is too large, and names the right row in an error.
        let parts = is_worth_chunking(rows, classes).then(parts).flatten();
        parts.map_or_else(|| predict(0..rows), |parts| Ok(Self::stack(&parts)))
    }
}

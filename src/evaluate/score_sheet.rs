//! The values that have come in for each candidate and scorer.

use std::sync::atomic::{
    AtomicU64, AtomicUsize,
    Ordering::{AcqRel, Relaxed},
};

use super::Answers;
use crate::error::{Error, Result, error};
use crate::limits::ensure_fits;
use crate::metrics::{Pooling, Scorer};
use crate::run::{Failures, Record};

// Scores are finite, which leaves these free as marks.
const TO_COME: u64 = f64::NAN.to_bits();
const UNDEFINED: u64 = f64::INFINITY.to_bits();

pub(super) struct ScoreSheet<'a, Y> {
    /// A candidate fails if the first is undefined; the others are only reported.
    pub(super) columns: Vec<Column<'a, Y>>,
    /// How many values each candidate has in the first column, where someone is watching.
    counts: Vec<AtomicUsize>,
}

/// One scorer's values.
pub(super) struct Column<'a, Y> {
    pub(super) scorer: &'a dyn Scorer<Y>,
    pub(super) pooled: bool,
    /// The number of splits, or of repeats if pooled.
    width: usize,
    /// The bits of an `f64`, by candidate and then by split or repeat.
    cells: Vec<AtomicU64>,
    failures: Failures,
}

impl<'a, Y> ScoreSheet<'a, Y> {
    pub(super) fn new(answers: &Answers<Y>, scorers: &[&'a dyn Scorer<Y>], candidates: usize) -> Result<Self> {
        let size = [candidates, answers.splits.len(), scorers.len()];
        ensure_fits::<f64>(&size, "the table of scores", "use fewer candidates or folds")?;
        let column = |&scorer: &&'a dyn Scorer<Y>| {
            let pooled = scorer.pooling() == Pooling::Always;
            let width = if pooled { answers.repeats.len() } else { answers.splits.len() };
            let cells = (0..candidates * width).map(|_| AtomicU64::new(TO_COME)).collect();
            Column { scorer, pooled, width, cells, failures: Failures::new(candidates) }
        };
        let counts = (0..candidates).map(|_| AtomicUsize::new(0)).collect();
        Ok(Self { columns: scorers.iter().map(column).collect(), counts })
    }

    /// Whether a fit on this split would fill a gap.
    #[inline]
    pub(super) fn needs(&self, answers: &Answers<Y>, candidate: usize, split: usize) -> bool {
        let lacks = |column: &Column<'_, Y>| {
            let index = if column.pooled { answers.repeat_of(split) } else { split };
            column.cells[candidate * column.width + index].load(Relaxed) == TO_COME
        };
        self.columns[0].failures.allows(candidate, split) && self.columns.iter().any(lacks)
    }

    /// Writes a value or a failure down. A record from elsewhere that has no place here is dropped.
    #[inline]
    pub(super) fn enter(&self, record: &Record) {
        let &Record { candidate, index, .. } = record;
        let Some(column) = self.columns.get(record.column).filter(|_| candidate < self.counts.len()) else { return };
        let bits = match &record.value {
            Ok(value) => value.to_bits(),
            Err(error) => {
                column.failures.record(candidate, index, error.clone());
                UNDEFINED
            }
        };
        // A candidate's failure is kept by split, even where the first scorer pools.
        if index < column.width && (record.column > 0 || record.value.is_ok()) {
            column.cells[candidate * column.width + index].store(bits, Relaxed);
        }
    }

    /// Counts a value in the first column, and gives the candidate's values if it was the last.
    pub(super) fn count_in(&self, candidate: usize) -> Option<Vec<f64>> {
        let width = self.columns[0].width;
        let counted = self.counts.get(candidate)?.fetch_add(1, AcqRel) + 1;
        (counted >= width).then(|| self.values_so_far(candidate, 0)).filter(|values| values.len() == width)
    }

    pub(super) fn value(&self, candidate: usize, index: usize) -> Option<f64> {
        let column = &self.columns[0];
        Some(f64::from_bits(column.cells[candidate * column.width + index].load(Relaxed)))
            .filter(|value| value.is_finite())
    }

    /// The candidate's values, up to the first that is missing.
    pub(super) fn values_so_far(&self, candidate: usize, column: usize) -> Vec<f64> {
        let Column { cells, width, .. } = &self.columns[column];
        let values = cells[candidate * width..][..*width].iter().map(|bits| f64::from_bits(bits.load(Relaxed)));
        values.take_while(|value| value.is_finite()).collect()
    }

    pub(super) fn failure(&self, candidate: usize) -> Option<Error> {
        self.columns[0].failures.of(candidate)
    }

    /// All of the candidate's values, or why some are missing.
    pub(super) fn values(&self, candidate: usize, column: usize) -> Result<Vec<f64>> {
        self.failure(candidate).or_else(|| self.columns[column].failures.of(candidate)).map_or(Ok(()), Err)?;
        let values =
            Some(self.values_so_far(candidate, column)).filter(|values| values.len() == self.columns[column].width);
        values.ok_or_else(|| error!(Stopped, "the run ended before every fold was scored"))
    }
}

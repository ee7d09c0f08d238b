//! The values that have come in for each candidate and scorer.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{
    AtomicU64, AtomicUsize,
    Ordering::{AcqRel, Relaxed},
};
use std::time::Duration;

use crate::error::{Error, Result, error};
use crate::evaluate::{Aggregation, Scores};
use crate::limits::ensure_fits;
use crate::metrics::Goal;
use crate::random::{digest_of, mix};
use crate::run::{Failures, Record};
use crate::split::Splits;

// Scores are finite, which leaves these free as marks.
const TO_COME: u64 = f64::NAN.to_bits();
const UNDEFINED: u64 = f64::INFINITY.to_bits();

/// The scores of several candidates on one set of splits. It can be filled a part at a time.
pub(crate) struct TrialScores {
    splits: Arc<Splits>,
    /// A candidate fails if the first is undefined; the others are only reported.
    pub(super) columns: Vec<Column>,
    /// Tells these scores from those of a search's other stages, in a checkpoint.
    pub(super) stage: u64,
    /// The splits whose predictions are gathered before scoring, if any scorer pools.
    pub(super) pools: Option<Arc<Aggregation>>,
    /// The group in which each candidate first ran on a cluster, which says where its predictions are.
    pub(super) first_groups: BTreeMap<usize, usize>,
    /// How many values each candidate has in the first column, where someone is watching.
    counts: Vec<AtomicUsize>,
    /// What each candidate's fits have taken in this process.
    pub(crate) times: Vec<Duration>,
}

/// One scorer's values.
pub(super) struct Column {
    /// Its scores, but for the values.
    pub(super) blank: Scores,
    pub(super) scorer: String,
    always_pools: bool,
    /// The bits of an `f64`, by candidate and then by value.
    cells: Vec<AtomicU64>,
    failures: Failures,
}

impl Column {
    #[inline]
    pub(super) fn spans(&self) -> &[Range<usize>] {
        &self.blank.aggregation.spans
    }

    #[inline]
    fn cell(&self, candidate: usize, index: usize) -> &AtomicU64 {
        &self.cells[candidate * self.spans().len() + index]
    }

    pub(super) fn value(&self, candidate: usize, index: usize) -> Option<f64> {
        Some(f64::from_bits(self.cell(candidate, index).load(Relaxed))).filter(|value| value.is_finite())
    }

    fn all_values(&self, candidate: usize) -> Option<Vec<f64>> {
        (0..self.spans().len()).map(|index| self.value(candidate, index)).collect()
    }
}

impl TrialScores {
    /// With no scorers or candidates yet.
    pub(super) fn new(splits: Arc<Splits>) -> Self {
        let (columns, pools, first_groups, counts, times) = Default::default();
        Self { splits, columns, stage: 0, pools, first_groups, counts, times }
    }

    pub(super) fn add_column(&mut self, blank: Scores, scorer: String, always_pools: bool) {
        self.stage = blank.fingerprint();
        if blank.is_pooled() && self.pools.as_ref().is_none_or(|pools| blank.folds().len() < pools.spans.len()) {
            self.pools = Some(blank.aggregation.clone());
        }
        self.columns.push(Column { blank, scorer, always_pools, cells: Vec::new(), failures: Failures::new(0) });
    }

    /// A number for the pool that a candidate's split goes into, if any, and that pool's splits.
    #[inline]
    pub(super) fn pool_of(&self, candidate: usize, split: usize) -> Option<(usize, Range<usize>)> {
        let pools = self.pools.as_ref()?;
        pools.value_of(split).map(|pool| (candidate * pools.spans.len() + pool, pools.spans[pool].clone()))
    }

    pub(crate) fn scorer_names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.scorer.clone()).collect()
    }

    pub(crate) fn goal(&self) -> Goal {
        self.columns[0].blank.goal()
    }

    /// Makes it a stage of a search. `budget` tells apart stages that have the same splits.
    pub(crate) fn at_budget(mut self, budget: usize) -> Self {
        self.stage = mix(self.stage, budget as u64);
        // Values that were stored for each fold are not those of a metric that now pools, or skips some.
        for (index, column) in self.columns.iter().enumerate() {
            let each_fold = !column.blank.aggregation.is_pooled && column.spans().len() == self.splits.len();
            if !each_fold && !column.always_pools {
                self.stage = mix(self.stage, digest_of(format_args!("{index} {}", column.spans().len())));
            }
        }
        self
    }

    /// Makes room for this many candidates.
    pub(crate) fn grow(&mut self, candidates: usize) -> Result<()> {
        let size = [candidates, self.splits.len(), self.columns.len()];
        ensure_fits::<f64>(&size, "the table of scores", "use fewer candidates or folds")?;
        for column in &mut self.columns {
            column.cells.resize_with(candidates * column.spans().len(), || AtomicU64::new(TO_COME));
            column.failures.grow(candidates);
        }
        self.times.resize(candidates, Duration::ZERO);
        self.counts.resize_with(candidates, AtomicUsize::default);
        Ok(())
    }

    pub(crate) fn splits(&self) -> &Splits {
        &self.splits
    }

    /// Whether the splits go forward in time.
    pub(crate) fn is_forward(&self) -> bool {
        self.columns[0].blank.overlap_in_time().is_some()
    }

    /// Where the first scorer's values come from.
    pub(crate) fn aggregation(&self) -> &Aggregation {
        &self.columns[0].blank.aggregation
    }

    /// One of a candidate's values by the first scorer, if it has come in.
    pub(crate) fn value(&self, candidate: usize, index: usize) -> Option<f64> {
        self.columns[0].value(candidate, index)
    }

    /// Why a candidate has failed, if it has.
    pub(crate) fn failure(&self, candidate: usize) -> Option<Error> {
        self.columns[0].failures.of(candidate)
    }

    /// A candidate's scores by the scorer at this index, or why it has none.
    pub(crate) fn scores(&self, candidate: usize, scorer: usize) -> Result<Scores> {
        let unfinished = || error!(Stopped, "the run ended before every fold was scored");
        let column = self.columns.get(scorer).ok_or_else(unfinished)?;
        self.failure(candidate).or_else(|| column.failures.of(candidate)).map_or(Ok(()), Err)?;
        Ok(Scores { values: column.all_values(candidate).ok_or_else(unfinished)?, ..column.blank.clone() })
    }

    /// Whether a fit on this split would fill a gap.
    #[inline]
    pub(super) fn needs(&self, candidate: usize, split: usize) -> bool {
        let lacks = |column: &Column| {
            let index = column.blank.aggregation.value_of(split);
            index.is_some_and(|index| column.cell(candidate, index).load(Relaxed) == TO_COME)
        };
        self.columns[0].failures.allows(candidate, split) && self.columns.iter().any(lacks)
    }

    /// Writes a value or a failure down. A record that has no place here, such as a sketch, is dropped.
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
        if index < column.spans().len() && (record.column > 0 || record.value.is_ok()) {
            column.cell(candidate, index).store(bits, Relaxed);
        }
    }

    /// Counts a value in the first column, and gives the candidate's values if it was the last.
    pub(super) fn count_in(&self, candidate: usize) -> Option<Vec<f64>> {
        let counted = self.counts.get(candidate)?.fetch_add(1, AcqRel) + 1;
        (counted >= self.columns[0].spans().len()).then(|| self.columns[0].all_values(candidate))?
    }
}

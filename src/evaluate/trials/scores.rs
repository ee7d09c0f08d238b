//! The values that have come in for each candidate and scorer.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{
    AtomicU64, AtomicUsize,
    Ordering::{AcqRel, Relaxed},
};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::{Error, Result, error};
use crate::evaluate::{Aggregation, Answers, Metric, Scores};
use crate::limits::ensure_fits;
use crate::metrics::{Pooling, Scorer};
use crate::random::{digest_of, mix};
use crate::run::{Failures, Record};
use crate::split::Splits;

// Scores are finite, which leaves these free as marks.
const TO_COME: u64 = f64::NAN.to_bits();
const UNDEFINED: u64 = f64::INFINITY.to_bits();

/// The scores of several candidates on one set of splits. It can be filled a part at a time.
pub(crate) struct TrialScores<'a, X, Y> {
    pub(super) data: &'a Dataset<X, Y>,
    pub(super) answers: Answers<Y>,
    /// A candidate fails if the first is undefined; the others are only reported.
    pub(super) columns: Vec<Column<'a, Y>>,
    /// Tells these scores from those of a search's other stages, in a checkpoint.
    pub(super) stage: u64,
    /// The splits whose predictions are gathered before scoring, if any scorer pools.
    pub(super) pools: Option<Arc<Aggregation>>,
    /// The predictions gathered so far, by candidate and pool, then by split. A race takes several passes.
    pub(super) gathered: Mutex<BTreeMap<(usize, usize), BySplit<Y>>>,
    /// The group in which each candidate first ran on a cluster, which says where its predictions are.
    pub(super) first_groups: BTreeMap<usize, usize>,
    /// How many values each candidate has in the first column, where someone is watching.
    counts: Vec<AtomicUsize>,
    /// What each candidate's fits have taken in this process.
    pub(crate) times: Vec<Duration>,
}

type BySplit<Y> = BTreeMap<usize, Predictions<Y>>;

/// One scorer's values.
pub(super) struct Column<'a, Y> {
    pub(super) metric: Metric<'a, Y>,
    /// The bits of an `f64`, by candidate and then by value.
    cells: Vec<AtomicU64>,
    failures: Failures,
}

impl<Y> Column<'_, Y> {
    #[inline]
    pub(super) fn spans(&self) -> &[Range<usize>] {
        &self.metric.aggregation.spans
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

impl<'a, X: Rows, Y: Target> TrialScores<'a, X, Y> {
    /// With no candidates yet. `splits` must be checked against the data, and there must be at least one scorer.
    pub(crate) fn new(data: &'a Dataset<X, Y>, splits: Splits, scorers: &[&'a dyn Scorer<Y>]) -> Self {
        let answers = Answers::new(data, splits);
        let column = |&scorer| Column { metric: answers.metric(scorer), cells: Vec::new(), failures: Failures::new(0) };
        let columns: Vec<_> = scorers.iter().map(column).collect();
        let pooled = columns.iter().map(|column| &column.metric.aggregation).filter(|it| it.is_pooled);
        let pools = pooled.min_by_key(|aggregation| aggregation.spans.len()).cloned();
        let (gathered, first_groups, counts, times) = Default::default();
        Self { data, stage: answers.fingerprint(), answers, columns, pools, gathered, first_groups, counts, times }
    }

    /// Makes it a stage of a search. `budget` tells apart stages that have the same splits.
    pub(crate) fn at_budget(mut self, budget: usize) -> Self {
        self.stage = mix(self.stage, budget as u64);
        // Values that were stored for each fold are not those of a metric that now pools, or skips some.
        for (index, column) in self.columns.iter().enumerate() {
            let each_fold = !column.metric.aggregation.is_pooled && column.spans().len() == self.answers.splits.len();
            if !each_fold && column.metric.scorer.pooling() != Pooling::Always {
                self.stage = mix(self.stage, digest_of(format_args!("{index} {}", column.spans().len())));
            }
        }
        self
    }

    /// Makes room for this many candidates.
    pub(crate) fn grow(&mut self, candidates: usize) -> Result<()> {
        let size = [candidates, self.answers.splits.len(), self.columns.len()];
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
        &self.answers.splits
    }

    /// Whether the splits go forward in time.
    pub(crate) fn is_forward(&self) -> bool {
        self.answers.is_forward()
    }

    /// Where the first scorer's values come from.
    pub(crate) fn aggregation(&self) -> &Aggregation {
        &self.columns[0].metric.aggregation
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
        Ok(self.answers.scores(&column.metric, column.all_values(candidate).ok_or_else(unfinished)?))
    }

    /// Whether a fit on this split would fill a gap.
    #[inline]
    pub(super) fn needs(&self, candidate: usize, split: usize) -> bool {
        let lacks = |column: &Column<'_, Y>| {
            let index = column.metric.aggregation.value_of(split);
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

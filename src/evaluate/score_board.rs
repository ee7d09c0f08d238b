//! Scoring candidates as their predictions come in, so that none need be kept.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::fold_loop::FoldLoop;
use super::{Answers, RunOptions, Scores};
use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::{Error, Result, error};
use crate::estimator::Estimator;
use crate::limits::ensure_fits;
use crate::metrics::{Pooling, Scorer};
use crate::parallel::lock;
use crate::split::Splits;

/// The scores of several candidates on one set of splits. It can be filled a part at a time.
pub(crate) struct ScoreBoard<'a, X, Y> {
    data: &'a Dataset<X, Y>,
    answers: Answers<Y>,
    /// A candidate fails if the first is undefined; the others are only reported.
    columns: Vec<Column<'a, Y>>,
    failures: BTreeMap<usize, Error>,
    /// For pooled scorers: by candidate and repeat, the predictions for the splits that are done.
    #[expect(clippy::type_complexity, reason = "the comment says what the keys are")]
    unfinished: Mutex<BTreeMap<(usize, usize), BTreeMap<usize, Predictions<Y>>>>,
}

/// One scorer's values.
struct Column<'a, Y> {
    scorer: &'a dyn Scorer<Y>,
    pooled: bool,
    /// The number of splits, or of repeats if pooled.
    width: usize,
    /// The bits of an `f64`, by candidate and then by split or repeat. NaN is a value still to come.
    values: Vec<AtomicU64>,
    /// By candidate: the first split or repeat on which the score is undefined, and why.
    undefined: Mutex<BTreeMap<usize, (usize, Error)>>,
}

impl<Y> Column<'_, Y> {
    #[inline]
    fn record(&self, candidate: usize, index: usize, score: Result<f64>) -> Result<()> {
        match &score {
            Ok(score) => self.values[candidate * self.width + index].store(score.to_bits(), Relaxed),
            Err(error) => {
                let mut undefined = lock(&self.undefined);
                if undefined.get(&candidate).is_none_or(|(first, _)| index < *first) {
                    undefined.insert(candidate, (index, error.clone()));
                }
            }
        }
        score.map(drop)
    }

    /// The candidate's values, up to the first that is missing.
    fn values(&self, candidate: usize) -> Vec<f64> {
        let values = self.values[candidate * self.width..][..self.width].iter();
        values.map(|bits| f64::from_bits(bits.load(Relaxed))).take_while(|value| !value.is_nan()).collect()
    }
}

impl<'a, X: Rows, Y: Target> ScoreBoard<'a, X, Y> {
    /// `splits` must be checked against the data, and there must be at least one scorer.
    pub(crate) fn new(
        data: &'a Dataset<X, Y>,
        splits: Splits,
        scorers: &[&'a dyn Scorer<Y>],
        candidates: usize,
    ) -> Result<Self> {
        let size = [candidates, splits.len(), scorers.len()];
        ensure_fits::<f64>(&size, "the table of scores", "use fewer candidates or folds")?;
        let answers = Answers::new(data, splits);
        let column = |&scorer: &&'a dyn Scorer<Y>| {
            let pooled = scorer.pooling() == Pooling::Always;
            let width = if pooled { answers.repeats.len() } else { answers.splits.len() };
            let values = (0..candidates * width).map(|_| AtomicU64::new(f64::NAN.to_bits())).collect();
            Column { scorer, pooled, width, values, undefined: Mutex::default() }
        };
        let columns = scorers.iter().map(column).collect();
        Ok(Self { data, answers, columns, failures: BTreeMap::new(), unfinished: Mutex::default() })
    }

    pub(crate) fn splits(&self) -> &Splits {
        &self.answers.splits
    }

    /// Scores the `members` of `all` the candidates on these splits.
    pub(crate) fn run<E: Estimator<X, Y>>(
        &mut self,
        all: &[E],
        members: &[usize],
        range: Range<usize>,
        options: &RunOptions,
    ) -> Result<()> {
        let wants = self.columns.iter().fold(self.columns[0].scorer.wants(), |all, column| all | column.scorer.wants());
        let candidates: Vec<&E> = members.iter().map(|&member| &all[member]).collect();
        let fold_loop = FoldLoop { data: self.data, splits: self.splits(), range, wants, options };
        let outcome =
            fold_loop.run(&candidates, &|index, split, predicted| self.collect(members[index], split, predicted))?;
        self.failures.extend(outcome.failures.into_iter().map(|(index, error)| (members[index], error)));
        Ok(())
    }

    fn collect(&self, candidate: usize, split: usize, predicted: Predictions<Y>) -> Result<()> {
        self.record(false, candidate, split, |scorer| self.answers.score_split(scorer, split, &predicted))?;
        if !self.columns.iter().any(|column| column.pooled) {
            return Ok(());
        }
        let repeat = self.answers.repeats.partition_point(|repeat| repeat.end <= split);
        let parts: Vec<_> = {
            let mut unfinished = lock(&self.unfinished);
            let parts = unfinished.entry((candidate, repeat)).or_default();
            parts.insert(split, predicted);
            if parts.len() < self.answers.repeats[repeat].len() {
                return Ok(());
            }
            std::mem::take(parts).into_values().collect()
        };
        self.record(true, candidate, repeat, |scorer| self.answers.score_repeat(scorer, repeat, &parts))
    }

    /// Scores with every scorer that is `pooled`, or every one that is not.
    fn record(
        &self,
        pooled: bool,
        candidate: usize,
        index: usize,
        score: impl Fn(&dyn Scorer<Y>) -> Result<f64>,
    ) -> Result<()> {
        for (position, column) in self.columns.iter().enumerate().filter(|(_, column)| column.pooled == pooled) {
            let recorded = column.record(candidate, index, score(column.scorer));
            if position == 0 {
                recorded?;
            }
        }
        Ok(())
    }

    /// A candidate's values by the first scorer, up to the first that has not been run.
    pub(crate) fn values_so_far(&self, candidate: usize) -> Vec<f64> {
        self.columns[0].values(candidate)
    }

    /// Why a candidate has failed, if it has.
    pub(crate) fn failure(&self, candidate: usize) -> Option<&Error> {
        self.failures.get(&candidate)
    }

    /// A candidate's scores by the scorer at this index, or why it has none.
    pub(crate) fn scores(&self, candidate: usize, scorer: usize) -> Result<Scores> {
        let column = &self.columns[scorer];
        if let Some(error) = self.failures.get(&candidate) {
            return Err(error.clone());
        }
        if let Some((_, error)) = lock(&column.undefined).get(&candidate) {
            return Err(error.clone());
        }
        match column.values(candidate) {
            values if values.len() == column.width => Ok(self.answers.scores(column.scorer, values)),
            _ => Err(error!(Stopped, "the run ended before every fold was scored")),
        }
    }
}

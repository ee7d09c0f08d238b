//! Turning predictions into scores. It is all of a pass that depends on the target's type.

use std::ops::Range;
use std::sync::Mutex;

use super::TrialScores;
use super::sketch::Sketch;
use crate::data::{Dataset, Predictions, Target, Wants};
use crate::error::{Error, Result};
use crate::evaluate::{Answers, Metric};
use crate::metrics::{Pooling, Scorer};
use crate::parallel::lock;
use crate::run::Record;
use crate::split::Splits;

/// The most splits of a candidate that are sketched. Leave-one-out would otherwise swell the file.
const SKETCHED_SPLITS: usize = 32;
/// The most rows on which a pooled scorer is tried.
const SKETCHED_ROWS: usize = 1000;

pub(crate) struct Marker<'a, Y> {
    answers: Answers<Y>,
    metrics: Vec<Metric<'a, Y>>,
    /// On every rank of a search with a checkpoint, though only the first holds the file.
    sketch: Option<Sketch<Y>>,
    /// The predictions gathered so far, by candidate and then by pool. A race takes several passes.
    gathered: Mutex<Vec<Pool<Y>>>,
}

struct Pool<Y> {
    /// By split, from the pool's first. Empty until one has come.
    parts: Vec<Option<Predictions<Y>>>,
    count: usize,
}

/// What a search that was stopped can make of pools that are not whole.
pub(crate) trait Gathered {
    /// Whether each split of a candidate's first pool has come in; empty if none has.
    fn arrivals(&self, scores: &TrialScores, candidate: usize) -> Vec<bool>;
    /// The first scorer's value on so many of those splits, if they all have.
    fn score_first(&self, scores: &TrialScores, candidate: usize, splits: usize) -> Option<f64>;
}

impl<'a, Y: Target> Marker<'a, Y> {
    /// With a table that has no candidates yet. `splits` must be checked, and there must be at least one scorer.
    #[inline(never)]
    pub(crate) fn new<X>(
        data: &Dataset<X, Y>,
        splits: Splits,
        scorers: &[&'a dyn Scorer<Y>],
        sketch: Option<Sketch<Y>>,
    ) -> (Self, TrialScores) {
        let answers = Answers::new(data, splits);
        let (mut metrics, mut scores) = (Vec::new(), TrialScores::new(answers.splits.clone()));
        for &scorer in scorers {
            let metric = answers.metric(scorer);
            scores.add_column(answers.scores(&metric, Vec::new()), scorer.name(), scorer.pooling() == Pooling::Always);
            metrics.push(metric);
        }
        (Self { answers, metrics, sketch, gathered: Mutex::default() }, scores)
    }

    #[inline(never)]
    pub(super) fn wants(&self) -> Wants {
        // Labels alone may hide a change to the model from a checkpoint.
        let first = if self.sketch.is_some() { Wants::ALL } else { self.metrics[0].scorer.wants() };
        self.metrics.iter().fold(first, |all, metric| all | metric.scorer.wants())
    }

    /// Scores a split, and its pool if that is now whole. Gives the split's value by the first scorer.
    #[inline(never)]
    pub(super) fn mark(
        &self,
        scores: &TrialScores,
        (candidate, split): (usize, usize),
        predicted: Predictions<Y>,
        found: &dyn Fn(&Record),
    ) -> Result<Option<f64>> {
        if let Some(sketch) = self.sketch {
            self.sketch(sketch, candidate, split, &predicted, found);
        }
        let enter = |column: usize, index: usize, value: Result<f64>| {
            let first = if column == 0 { Some(value.clone()?) } else { None };
            found(&Record { candidate, column, index, value });
            Ok::<_, Error>(first)
        };
        let mut first = None;
        for (column, Metric { scorer, aggregation, .. }) in self.metrics.iter().enumerate() {
            if let Some(index) = aggregation.value_of(split).filter(|_| !aggregation.is_pooled) {
                first = first.or(enter(column, index, self.answers.score_split(*scorer, split, &predicted))?);
            }
        }

        let Some((place, whole)) = scores.pool_of(candidate, split) else { return Ok(first) };
        let Some(parts) = self.gather(place, &whole, split, predicted) else { return Ok(first) };
        for (column, Metric { scorer, aggregation, .. }) in self.metrics.iter().enumerate() {
            for (index, span) in aggregation.spans.iter().enumerate() {
                if aggregation.is_pooled && whole.contains(&span.start) {
                    let parts = &parts[span.start - whole.start..span.end - whole.start];
                    enter(column, index, self.answers.score_span(*scorer, span.clone(), parts))?;
                }
            }
        }
        Ok(first)
    }

    #[inline(never)]
    fn sketch(
        &self,
        sketch: Sketch<Y>,
        candidate: usize,
        split: usize,
        predicted: &Predictions<Y>,
        found: &dyn Fn(&Record),
    ) {
        if !split.is_multiple_of(self.answers.splits.len().div_ceil(SKETCHED_SPLITS)) {
            return;
        }
        // One fit gives a pooled scorer no value, so it scores these predictions, repeated, against other rows.
        let pooled = self.metrics.iter().filter(|metric| metric.aggregation.is_pooled).map(|metric| {
            let (truth, predictions) = (&self.answers.truth, self.answers.splits.at(split).test().len());
            let rows: Vec<usize> = (0..truth.y.len().min(SKETCHED_ROWS)).map(|row| row % predictions).collect();
            truth.score(metric.scorer, 0..rows.len(), &predicted.select(&rows)).unwrap_or(0.0)
        });
        for (value, column) in sketch(predicted).into_iter().chain(pooled).zip(self.metrics.len()..) {
            // A kind of prediction that the model lacks needs no line.
            if value != 0.0 || column == self.metrics.len() {
                found(&Record { candidate, column, index: split, value: Ok(value) });
            }
        }
    }

    /// Gives the pool's parts if this was the last.
    #[inline(never)]
    fn gather(
        &self,
        place: usize,
        whole: &Range<usize>,
        split: usize,
        part: Predictions<Y>,
    ) -> Option<Vec<Predictions<Y>>> {
        let mut gathered = lock(&self.gathered);
        while gathered.len() <= place {
            gathered.push(Pool { parts: Vec::new(), count: 0 });
        }
        let Pool { parts, count } = &mut gathered[place];
        parts.resize_with(whole.len(), || None);
        *count += usize::from(parts[split - whole.start].replace(part).is_none());
        (*count == whole.len()).then(|| {
            *count = 0;
            std::mem::take(parts).into_iter().flatten().collect()
        })
    }

    fn with_first_pool<T>(
        &self,
        scores: &TrialScores,
        candidate: usize,
        read: impl Fn(&[Option<Predictions<Y>>]) -> T,
    ) -> T {
        let gathered = lock(&self.gathered);
        read(scores.pool_of(candidate, 0).and_then(|(place, _)| gathered.get(place)).map_or(&[], |pool| &pool.parts))
    }
}

impl<Y: Target> Gathered for Marker<'_, Y> {
    #[inline(never)]
    fn arrivals(&self, scores: &TrialScores, candidate: usize) -> Vec<bool> {
        self.with_first_pool(scores, candidate, |parts| parts.iter().map(Option::is_some).collect())
    }

    #[inline(never)]
    fn score_first(&self, scores: &TrialScores, candidate: usize, splits: usize) -> Option<f64> {
        let parts: Option<Vec<_>> =
            self.with_first_pool(scores, candidate, |it| it.get(..splits)?.iter().cloned().collect());
        self.answers.score_span(self.metrics[0].scorer, 0..splits, &parts?).ok()
    }
}

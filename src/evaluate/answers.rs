//! The held-out truth of a set of splits, against which predictions are scored.

use std::ops::Range;
use std::sync::Arc;

use super::scores::Layout;
use super::{Aggregation, Scores};
use crate::data::{Dataset, History, Predictions, Rows, Target, Wants};
use crate::error::{Error, Result, ensure};
use crate::estimator::Model;
use crate::metrics::{Pooling, Referenced, Scorer, Side, TestSides, pooling_refused};
use crate::split::Splits;

/// The most held-out rows from which the targets are told from others.
const PROBED_ROWS: usize = 64;

impl<X, Y> Dataset<X, Y> {
    /// A model's predictions for these rows, with their columns matched by name where both sides have names.
    pub(crate) fn predicted_by(&self, model: &(impl Model<X, Y> + ?Sized), wants: Wants) -> Result<Predictions<Y>> {
        let data = self.in_columns(model.input_names())?;
        let predicted = model.predict_rows(data.x(), data.row_keys(), wants).map_err(|error| data.locate(error))?;
        predicted.ensure_rows(data.len()).map(|()| predicted)
    }
}

/// The targets, weights and numbers of some rows.
#[derive(Debug, Clone)]
pub(crate) struct Truth<Y> {
    pub(crate) y: Vec<Y>,
    pub(crate) weights: Option<Vec<f64>>,
    /// In the caller's data.
    pub(crate) numbers: Vec<usize>,
    pub(crate) history: Option<History<Y>>,
}

impl<Y: Target> Truth<Y> {
    #[inline(never)]
    pub(crate) fn of<X>(data: &Dataset<X, Y>, rows: &[usize]) -> Self {
        let y = data.y();
        Self {
            y: rows.iter().map(|&row| y[row].clone()).collect(),
            weights: data.weights().map(|weights| rows.iter().map(|&row| weights[row]).collect()),
            numbers: rows.iter().map(|&row| data.number_of(row)).collect(),
            history: data.history().map(|history| history.select(rows)),
        }
    }

    pub(crate) fn of_all<X>(data: &Dataset<X, Y>) -> Self {
        Self::of(data, &Vec::from_iter(0..data.len()))
    }

    /// That of these checked splits' test rows, one split after another.
    pub(crate) fn of_splits<X>(data: &Dataset<X, Y>, splits: &Arc<Splits>) -> Self {
        Self { history: Some(History::new(data, splits.clone())), ..Self::of(data, splits.test_rows(0..splits.len())) }
    }

    pub(crate) fn select(&self, positions: &[usize]) -> Self {
        Self {
            y: self.y.select_rows(positions, None),
            weights: self.weights.as_ref().map(|weights| weights.select_rows(positions, None)),
            numbers: self.numbers.select_rows(positions, None),
            history: self.history.as_ref().map(|history| history.select(positions)),
        }
    }
}

impl<Y> Truth<Y> {
    /// Scores the predictions for a stretch of these rows. The result is finite.
    #[inline(never)]
    pub(crate) fn score(&self, scorer: &dyn Scorer<Y>, span: Range<usize>, predicted: &Predictions<Y>) -> Result<f64> {
        let weights = self.weights.as_ref().map(|weights| &weights[span.clone()]);
        let numbered = |error: Error| error.renumber(&|position| self.numbers[span.clone()].get(position).copied());
        let truth = &self.y[span.clone()];
        let score = match scorer.relative().zip(self.history.as_ref()) {
            None => scorer.score(truth, predicted, weights),
            Some((relative, history)) => {
                let measure = |data: &_, train: &_, test: &_| relative.references(data, train, test);
                let references = &history.measured(span.clone(), &scorer.name(), &measure)?;
                let groups = history.groups(span.clone());
                relative.score_against(&Referenced { truth, predicted, weights, groups: groups.as_deref(), references })
            }
        };
        let score = score.map_err(numbered)?;
        ensure!(
            score.is_finite(),
            Undefined,
            "{} is {score} on these rows; check the predictions, or use a metric that is defined on them",
            scorer.name()
        );
        Ok(score)
    }
}

/// A scorer, as it applies to one set of splits.
pub(crate) struct Metric<'a, Y> {
    pub(crate) scorer: &'a dyn Scorer<Y>,
    pub(crate) aggregation: Arc<Aggregation>,
    /// As [`Scores::targets_probe`].
    targets_probe: Option<f64>,
}

/// Checked splits, with the truth of their test rows, one split after another.
#[derive(Debug, Clone)]
pub(crate) struct Answers<Y> {
    pub(crate) splits: Arc<Splits>,
    pub(crate) truth: Truth<Y>,
    pub(crate) repeats: Vec<Range<usize>>,
    /// All the rows that were split, without their features.
    pub(crate) rows: Dataset<Vec<()>, Y>,
    layout: Arc<Layout>,
}

impl<Y> Answers<Y> {
    pub(crate) fn is_forward(&self) -> bool {
        self.layout.overlap_in_time.is_some()
    }
}

impl<Y: Target> Answers<Y> {
    pub(crate) fn new<X>(data: &Dataset<X, Y>, splits: Splits) -> Self {
        Self::of(data.without_features(), splits)
    }

    #[inline(never)]
    fn of(rows: Dataset<Vec<()>, Y>, splits: Splits) -> Self {
        let splits = Arc::new(splits);
        let truth = Truth::of_splits(&rows, &splits);
        let layout = Arc::new(Layout::new(&splits, truth.weights.as_deref(), splits.go_forward(&rows)));
        Self { repeats: splits.repeats().collect(), splits, truth, rows, layout }
    }

    /// Settles how a scorer's values come from these splits.
    #[inline(never)]
    pub(crate) fn metric<'a>(&self, scorer: &'a dyn Scorer<Y>) -> Metric<'a, Y> {
        let holds = |spans: &[Range<usize>]| {
            let spans: Vec<_> = spans.iter().map(|span| self.splits.test_span(span.clone())).collect();
            let data = Side::new(self.rows.y(), self.rows.weights());
            scorer.holds_on(&TestSides::new(data, Side::new(&self.truth.y, self.truth.weights.as_deref()), &spans))
        };
        let aggregation = Arc::new(Aggregation::choose(scorer.pooling(), &self.repeats, &holds));
        let rows = self.truth.y.len().min(PROBED_ROWS);
        let reversed = || self.truth.y[..rows].iter().rev().cloned().collect::<Vec<_>>().into();
        let targets_probe = scorer.wants().labels.then(|| self.truth.score(scorer, 0..rows, &reversed()).ok());
        Metric { scorer, aggregation, targets_probe: targets_probe.flatten() }
    }

    pub(crate) fn score_split(&self, scorer: &dyn Scorer<Y>, split: usize, predicted: &Predictions<Y>) -> Result<f64> {
        let score = self.truth.score(scorer, self.splits.test_span(split..split + 1), predicted);
        score.map_err(|error| error.at(self.splits.place(split)))
    }

    /// Scores the rows of some splits together, given the predictions for each.
    #[inline(never)]
    pub(crate) fn score_span(
        &self,
        scorer: &dyn Scorer<Y>,
        span: Range<usize>,
        parts: &[Predictions<Y>],
    ) -> Result<f64> {
        if parts.len() > 1 && scorer.pooling() == Pooling::Refused {
            return Err(pooling_refused(&scorer.name()));
        }
        let score = self.truth.score(scorer, self.splits.test_span(span.clone()), &Predictions::stack(parts));
        score.map_err(|error| match self.repeats.iter().position(|repeat| *repeat == span) {
            Some(repeat) if self.repeats.len() > 1 => {
                error.at(format!("repeat {} of {}", repeat + 1, self.repeats.len()))
            }
            _ => error,
        })
    }

    /// The scores, given the predictions for every split.
    pub(crate) fn score_all(&self, metric: &Metric<'_, Y>, by_split: &[Predictions<Y>]) -> Result<Scores> {
        let value = |span: &Range<usize>| match metric.aggregation.is_pooled {
            true => self.score_span(metric.scorer, span.clone(), &by_split[span.clone()]),
            false => self.score_split(metric.scorer, span.start, &by_split[span.start]),
        };
        Ok(self.scores(metric, metric.aggregation.spans.iter().map(value).collect::<Result<_>>()?))
    }

    /// Wraps one value for each of the metric's spans.
    pub(crate) fn scores(&self, metric: &Metric<'_, Y>, values: Vec<f64>) -> Scores {
        let Metric { scorer, aggregation, targets_probe } = metric;
        let says_pooled = !aggregation.is_pooled || scorer.pooling() == Pooling::Always;
        Scores {
            name: if says_pooled { scorer.name() } else { format!("pooled {}", scorer.name()) },
            goal: scorer.goal(),
            weighted: self.truth.weights.is_some(),
            values,
            layout: self.layout.clone(),
            aggregation: aggregation.clone(),
            is_partial: false,
            is_selected: false,
            targets_probe: *targets_probe,
        }
    }

    /// Wraps each split's score on its own training rows, which are never too few, and never pooled.
    pub(crate) fn training_scores(&self, scorer: &dyn Scorer<Y>, values: Vec<f64>) -> Scores {
        let aggregation = Arc::new(Aggregation::each_fold(values.len()));
        self.scores(&Metric { scorer, aggregation, targets_probe: None }, values)
    }
}

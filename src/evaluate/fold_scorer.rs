//! Scoring what one job a split predicts, for questions that need the fitted model itself.

use super::{Answers, Metric, Scores, Truth};
use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::Result;
use crate::estimator::Model;
use crate::metrics::Scorer;
use crate::order::listed;
use crate::run::{Local, Message, RunOptions};
use crate::split::Splits;

/// A model's score on some rows.
pub(crate) fn score_on<X, Y: Target>(
    model: &(impl Model<X, Y> + ?Sized),
    rows: &Dataset<X, Y>,
    scorer: &dyn Scorer<Y>,
) -> Result<f64> {
    Truth::of_all(rows).score(scorer, 0..rows.len(), &rows.predicted_by(model, scorer.wants())?)
}

/// A model's score on the rows that it was fitted on.
pub(crate) fn training_score<X: Rows, Y: Target>(
    model: &impl Model<X, Y>,
    train: &Dataset<X, Y>,
    scorer: &dyn Scorer<Y>,
) -> Result<f64> {
    score_on(model, &train.as_trained_on(), scorer).map_err(|error| error.at("training side"))
}

/// Has a model predict a version of the split's test side, as the next of the job's series.
pub(crate) type Test<'a, X, Y> = &'a mut dyn FnMut(&dyn Model<X, Y>, &Dataset<X, Y>) -> Result<()>;
/// Takes a split's index, and its training and test sides. Every split's job must test the same number of times.
type Job<'a, X, Y, T> = &'a (dyn Fn(usize, &Dataset<X, Y>, &Dataset<X, Y>, Test<'_, X, Y>) -> Result<T> + Sync);

/// A scorer, and the splits that it scores.
pub(crate) struct FoldScorer<'a, Y> {
    answers: Answers<Y>,
    metric: Metric<'a, Y>,
}

impl<'a, Y: Target> FoldScorer<'a, Y> {
    /// `splits` must be checked against the data.
    #[inline(never)]
    pub(crate) fn new<X: Rows>(data: &Dataset<X, Y>, splits: Splits, scorer: &'a dyn Scorer<Y>) -> Self {
        let answers = Answers::new(data, splits);
        Self { metric: answers.metric(scorer), answers }
    }

    pub(crate) fn splits(&self) -> &Splits {
        &self.answers.splits
    }

    /// Runs a job on each split. Gives the scores of each of its tests, and what else it found on each split.
    #[inline(never)]
    pub(crate) fn run<X: Rows, T: Message>(
        &self,
        options: &RunOptions,
        data: &Dataset<X, Y>,
        limit: Option<usize>,
        job: Job<'_, X, Y, T>,
    ) -> Result<(Vec<Scores>, Vec<T>)> {
        let Self { answers, metric } = self;
        if metric.aggregation.is_pooled {
            let (tests, found) = self.map(options, data, limit, job, &|_, predicted| Ok(Local(predicted)))?;
            return Ok((self.pooled(tests)?, found));
        }
        let score = |split: usize, predicted: Predictions<Y>| {
            let score = |_| answers.truth.score(metric.scorer, answers.splits.test_span(split..split + 1), &predicted);
            metric.aggregation.value_of(split).map(score).transpose()
        };
        let (tests, found) = self.map(options, data, limit, job, &score)?;
        Ok((self.by_fold(tests), found))
    }

    #[inline(never)]
    fn pooled(&self, tests: Vec<Vec<Local<Predictions<Y>>>>) -> Result<Vec<Scores>> {
        let pool = |parts: Vec<Local<_>>| {
            self.answers.score_all(&self.metric, &parts.into_iter().map(|Local(part)| part).collect::<Vec<_>>())
        };
        tests.into_iter().map(pool).collect()
    }

    #[inline(never)]
    fn by_fold(&self, tests: Vec<Vec<Option<f64>>>) -> Vec<Scores> {
        listed(tests.len(), &|test| self.answers.scores(&self.metric, tests[test].iter().copied().flatten().collect()))
    }

    /// What `keep` makes of each test's predictions, by test and then by split.
    fn map<X: Rows, T: Message, K: Message>(
        &self,
        options: &RunOptions,
        data: &Dataset<X, Y>,
        limit: Option<usize>,
        job: Job<'_, X, Y, T>,
        keep: &(dyn Fn(usize, Predictions<Y>) -> Result<K> + Sync),
    ) -> Result<(Vec<Vec<K>>, Vec<T>)> {
        let by_split = options.map_splits(data, self.splits(), limit, &|split, train, test| {
            let mut kept = Vec::new();
            let found = job(split, train, test, &mut |model, test| {
                keep(split, test.predicted_by(model, self.metric.scorer.wants())?).map(|it| kept.push(it))
            })?;
            Ok((kept, found))
        })?;
        let (mut tests, mut found) = (listed(by_split[0].0.len(), &|_| Vec::new()), Vec::new());
        for (kept, it) in by_split {
            found.push(it);
            append_each(&mut tests, kept);
        }
        Ok((tests, found))
    }

    /// Wraps each split's score on its own training side.
    #[inline(never)]
    pub(crate) fn training_scores(&self, values: Vec<f64>) -> Scores {
        self.answers.training_scores(self.metric.scorer, values)
    }
}

fn append_each<T>(lists: &mut [Vec<T>], items: Vec<T>) {
    lists.iter_mut().zip(items).for_each(|(list, item)| list.push(item));
}

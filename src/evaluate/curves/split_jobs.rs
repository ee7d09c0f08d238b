//! Running one job a split, for questions that need the fitted model and not only its predictions.

use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::{Estimator, Model, fit_checked};
use crate::evaluate::{Answers, Scores, Truth};
use crate::metrics::{Pooling, Scorer};
use crate::run::RunOptions;
use crate::split::Splits;

/// Gives some numbers for a split's training and test sides.
type SplitJob<'a, X, Y> = &'a (dyn Fn(&Dataset<X, Y>, &Dataset<X, Y>) -> Result<Vec<f64>> + Sync);

impl RunOptions {
    /// Runs a job on each of these checked splits, with the seeds that the fold loop would give.
    pub(crate) fn run_splits<X: Rows, Y: Target>(
        &self,
        data: &Dataset<X, Y>,
        splits: &Splits,
        fit_limit: Option<usize>,
        job: SplitJob<'_, X, Y>,
    ) -> Result<Vec<Vec<f64>>> {
        self.run_jobs(data, splits.len(), fit_limit, &|index, data| {
            let data = data.under(splits);
            let side = |rows: &[usize]| data.select_rows(rows, None);
            let split = splits.at(index);
            let numbers = job(&side(&split.train().collect::<Vec<_>>()), &side(split.test()));
            numbers.map_err(|error| error.at(splits.place(index)))
        })
    }
}

/// A model's score on some rows.
pub(crate) fn score_on<X, Y: Target>(
    model: &(impl Model<X, Y> + ?Sized),
    rows: &Dataset<X, Y>,
    scorer: &dyn Scorer<Y>,
) -> Result<f64> {
    let (truth, predicted) = Truth::beside(model, rows, scorer.wants())?;
    truth.score(scorer, 0..rows.len(), &predicted)
}

/// A scorer that gives one value for each of some splits.
pub(crate) struct FoldScorer<'a, Y> {
    answers: Answers<Y>,
    scorer: &'a dyn Scorer<Y>,
}

impl<'a, Y: Target> FoldScorer<'a, Y> {
    /// `splits` must be checked against the data. `purpose` names the caller in errors.
    pub(crate) fn new<X: Rows>(
        data: &Dataset<X, Y>,
        splits: Splits,
        scorer: &'a dyn Scorer<Y>,
        purpose: &str,
    ) -> Result<Self> {
        ensure!(
            scorer.pooling() != Pooling::Always,
            Unsupported,
            "{purpose} scores each fold's model on its own, so it cannot use {}; pass the metric without `Pooled`, \
             with folds that are large enough for it",
            scorer.name()
        );
        Ok(Self { answers: Answers::new(data, splits), scorer })
    }

    pub(crate) fn splits(&self) -> &Splits {
        &self.answers.splits
    }

    /// The scores that each split's job left at this position.
    pub(crate) fn scores(&self, by_split: &[Vec<f64>], position: usize) -> Scores {
        self.answers.scores(self.scorer, by_split.iter().map(|numbers| numbers[position]).collect())
    }

    /// Fits on one split, and gives the scores on its training side and on its test side.
    pub(crate) fn both_sides<X>(
        &self,
        estimator: &impl Estimator<X, Y>,
        train: &Dataset<X, Y>,
        test: &Dataset<X, Y>,
    ) -> Result<[f64; 2]> {
        let model = fit_checked(estimator, train)?;
        let training = score_on(&model, train, self.scorer).map_err(|error| error.at("training side"))?;
        Ok([training, score_on(&model, test, self.scorer)?])
    }
}

//! The entry points for cross-validating one estimator.

use std::marker::PhantomData;

use ndarray::Array1;
use web_time::Instant;

use super::{Answers, HeldOut, Scores, Verdict};
use crate::data::{Dataset, Predictions, Probabilities, Rows, Target, Wants};
use crate::error::{ErrorKind, Result, ensure};
use crate::estimator::{Estimator, fit_checked};
use crate::limits::ensure_fits;
use crate::metrics::Scorer;
use crate::run::{Local, RunOptions, run_option_methods};
use crate::split::{Splits, Splitter};
use crate::text::counted;

/// Fits the estimator on each split's training rows, and scores it on the test rows.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], [1.0, 3.0, 5.0, 9.0])?;
/// let scores = cross_val_score(&MeanBaseline, &data, KFold::new(2).in_order(), Mse)?;
/// assert_eq!(scores.values(), [26.0, 29.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the data cannot be split as asked, a split breaks a rule, a fit fails or a score is
/// undefined. The error names the first such fold.
pub fn cross_val_score<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<Scores> {
    CrossValidation::new(splitter).score(estimator, data, scorer)
}

/// Runs the folds once and keeps the held-out predictions, for any number of questions afterwards.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], [1.0, 3.0, 5.0, 9.0])?;
/// let held_out = cross_validate(&MeanBaseline, &data, KFold::new(2).in_order())?;
/// assert_eq!((held_out.score(Mse)?, held_out.score(Mae)?), (27.5, 5.0));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the data cannot be split as asked, a split breaks a rule, or a fit fails.
pub fn cross_validate<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
) -> Result<HeldOut<Y>> {
    CrossValidation::new(splitter).run(estimator, data)
}

/// Each row's prediction by the model that did not train on it, in the data's order.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], [1.0, 3.0, 5.0, 9.0])?;
/// let predicted = cross_val_predict(&MeanBaseline, &data, KFold::new(2).in_order())?;
/// assert_eq!(predicted.to_vec(), [7.0, 7.0, 2.0, 2.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`cross_validate`], and unless the splits test every row exactly once.
pub fn cross_val_predict<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
) -> Result<Array1<Y>> {
    CrossValidation::new(splitter).predict(estimator, data)
}

/// Each row's probabilities by the model that did not train on it, in the data's order. A class that a fold's
/// training rows lack has probability 0 there.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], ["cat", "dog", "dog", "dog"])?;
/// let probabilities = cross_val_predict_proba(&MostFrequentBaseline, &data, KFold::new(2).in_order())?;
/// assert_eq!(probabilities.of(&"cat").to_vec(), [0.0, 0.0, 0.5, 0.5]);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`cross_val_predict`], and if the model gives no probabilities.
pub fn cross_val_predict_proba<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
) -> Result<Probabilities<Y>> {
    CrossValidation::new(splitter).predict_proba(estimator, data)
}

/// Cross-validation with options. [`cross_val_score`], [`cross_validate`] and
/// [`cross_val_predict`] are shorthand for it.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], [1.0, 3.0, 5.0, 9.0])?;
/// let run = CrossValidation::new(KFold::new(2).in_order()).jobs(2).training_scores().keep_models();
/// let held_out = run.run(&MeanBaseline, &data)?;
/// assert_eq!(held_out.models()[0].mean(), 7.0);
/// assert_eq!(held_out.training_scores(Mse)?.values(), [4.0, 1.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct CrossValidation<S, Keep = ()> {
    pub(crate) splitter: S,
    options: RunOptions,
    training_scores: bool,
    in_full: bool,
    keep: PhantomData<Keep>,
}

/// Marks a [`CrossValidation`] that [keeps its models](CrossValidation::keep_models).
#[derive(Debug, Clone, Copy)]
pub struct KeepModels;

impl<S> CrossValidation<S> {
    /// Cross-validation over this splitter's splits.
    pub fn new(splitter: S) -> Self {
        Self { splitter, options: RunOptions::default(), training_scores: false, in_full: false, keep: PhantomData }
    }

    /// Keeps each fold's model, for [`HeldOut::models`]. Every fold is then fitted in full.
    pub fn keep_models(self) -> CrossValidation<S, KeepModels> {
        let Self { splitter, options, training_scores, in_full, .. } = self;
        CrossValidation { splitter, options, training_scores, in_full, keep: PhantomData }
    }

    /// As [`cross_validate`].
    ///
    /// # Errors
    /// The same.
    pub fn run<X: Rows, Y: Target>(&self, estimator: &impl Estimator<X, Y>, data: &Dataset<X, Y>) -> Result<HeldOut<Y>>
    where
        S: Splitter<X, Y>,
    {
        if self.training_scores {
            return self.run_keeping(estimator, data, drop);
        }
        self.hold_out(estimator, data, data.checked_splits(&self.splitter)?, Wants::ALL)
    }

    /// [`run`](Self::run) for each of several estimators, on the same splits, with whatever work they share done
    /// once. One that fails does not stop the others.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let all = [5, 500].map(KnnClassifier::new);
    /// let held_out = CrossValidation::new(KFold::new(5)).run_all(&all, &foldwise::datasets::iris())?;
    /// assert!(held_out[0].is_ok() && held_out[1].is_err());
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the data cannot be split as asked, a split breaks a rule, or the run is stopped.
    pub fn run_all<X: Rows, Y: Target>(
        &self,
        estimators: &[impl Estimator<X, Y>],
        data: &Dataset<X, Y>,
    ) -> Result<Vec<Result<HeldOut<Y>>>>
    where
        S: Splitter<X, Y>,
    {
        let splits = data.checked_splits(&self.splitter)?;
        if self.training_scores {
            let (options, in_full) = (self.options.begin(data)?, self.in_full);
            let begun = CrossValidation { options, in_full, ..CrossValidation::new(&splits).training_scores() };
            let run = |estimator| match begun.run_keeping(estimator, data, drop) {
                Err(error) if error.kind() == ErrorKind::Stopped => Err(error),
                held_out => Ok(held_out),
            };
            return estimators.iter().map(run).collect();
        }
        self.options.hold_out_all(estimators, data, splits, self.in_full)
    }
}

impl<S> CrossValidation<S, KeepModels> {
    /// As [`cross_validate`], with the models.
    ///
    /// # Errors
    /// The same.
    pub fn run<X: Rows, Y: Target, E: Estimator<X, Y, Model: Send>>(
        &self,
        estimator: &E,
        data: &Dataset<X, Y>,
    ) -> Result<HeldOut<Y, E::Model>>
    where
        S: Splitter<X, Y>,
    {
        self.run_keeping(estimator, data, |model| model)
    }
}

impl<S, Keep> CrossValidation<S, Keep> {
    run_option_methods!();

    /// Has each fold's model predict its own training rows too, for [`HeldOut::training_scores`].
    /// Every fold is then fitted in full.
    #[must_use]
    pub fn training_scores(mut self) -> Self {
        self.training_scores = true;
        self
    }

    /// Keeps every probability and decision score, however many classes there are. By default a very
    /// large table is cut down, as by [`TestSet::evaluate`](super::TestSet::evaluate).
    #[must_use]
    pub fn in_full(mut self) -> Self {
        self.in_full = true;
        self
    }

    /// As [`cross_val_score`].
    ///
    /// # Errors
    /// The same.
    pub fn score<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        scorer: impl Scorer<Y>,
    ) -> Result<Scores>
    where
        S: Splitter<X, Y>,
    {
        self.options.score(estimator, data, &self.splitter, &scorer)
    }

    /// As [`cross_val_predict`].
    ///
    /// # Errors
    /// The same.
    pub fn predict<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
    ) -> Result<Array1<Y>>
    where
        S: Splitter<X, Y>,
    {
        let splits = data.checked_splits(&self.splitter)?;
        let positions = positions_by_row(data, &splits)?;
        let held_out = self.hold_out(estimator, data, splits, Wants::LABELS)?;
        Ok(positions.iter().map(|&position| held_out.predictions()[position].clone()).collect())
    }

    /// As [`cross_val_predict_proba`].
    ///
    /// # Errors
    /// The same.
    pub fn predict_proba<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
    ) -> Result<Probabilities<Y>>
    where
        S: Splitter<X, Y>,
    {
        let splits = data.checked_splits(&self.splitter)?;
        let positions = positions_by_row(data, &splits)?;
        let (by_fold, _) = self.options.predict(estimator, data, &splits, Wants::PROBABILITIES)?;
        Predictions::stack(&by_fold).select(&positions).probabilities().cloned()
    }

    fn run_keeping<X: Rows, Y: Target, E: Estimator<X, Y>, M: Send>(
        &self,
        estimator: &E,
        data: &Dataset<X, Y>,
        keep: fn(E::Model) -> M,
    ) -> Result<HeldOut<Y, M>>
    where
        S: Splitter<X, Y>,
    {
        let (training_scores, splits) = (self.training_scores, data.checked_splits(&self.splitter)?);
        if training_scores {
            // A row's number, truth and prediction are kept for each fold that trains on it.
            let rows = splits.iter().map(|split| split.train_len()).fold(0, usize::saturating_add);
            ensure_fits::<(usize, Y, Y)>(&[rows], "the predictions for the training rows", "use fewer folds")?;
        }
        let (answers, limit, in_full) = (Answers::new(data, splits), estimator.max_concurrent_fits(), self.in_full);
        let folds = self.options.map_splits(data, &answers.splits, limit, &|split, train, test| {
            let start = Instant::now();
            let model = fit_checked(estimator, train)?;
            let held_out = (kept(&answers, split, test.predicted_by(&model, Wants::ALL)?, in_full), start.elapsed());
            let on_training =
                training_scores.then(|| Verdict::of(&model, &train.as_trained_on(), in_full)).transpose()?;
            Ok(Local((held_out, (keep(model), on_training))))
        })?;
        let ((predictions, times), (models, on_training)): (_, (_, Vec<_>)) = folds.into_iter().map(|it| it.0).unzip();
        let held_out = HeldOut::new(answers, predictions, times)?;
        Ok(held_out.with_kept(models, on_training.into_iter().collect()))
    }

    fn hold_out<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        splits: Splits,
        wants: Wants,
    ) -> Result<HeldOut<Y>> {
        let (answers, in_full) = (Answers::new(data, splits), self.in_full);
        let keep = |split, predicted| kept(&answers, split, predicted, in_full);
        let (predictions, times) = self.options.predict_keeping(estimator, data, &answers.splits, wants, &keep)?;
        HeldOut::new(answers, predictions, times)
    }
}

/// Where each row is among the held-out predictions.
fn positions_by_row<X, Y>(data: &Dataset<X, Y>, splits: &Splits) -> Result<Vec<usize>> {
    // For each row: how often it is tested, and where among the held-out predictions.
    let mut tested = vec![(0, 0); data.len()];
    for (position, &row) in splits.test_rows(0..splits.len()).iter().enumerate() {
        tested[row] = (tested[row].0 + 1, position);
    }
    for (row, &(times, _)) in tested.iter().enumerate() {
        ensure!(
            times == 1,
            InvalidSplit,
            "row {} is tested {}, but one prediction a row needs each tested once; use `cross_validate`, \
                 which gives the predictions with their rows",
            data.number_of(row),
            counted(times, "time")
        );
    }
    Ok(tested.into_iter().map(|(_, position)| position).collect())
}

/// What a [`HeldOut`] keeps of one split's predictions.
pub(super) fn kept<Y: Target>(
    answers: &Answers<Y>,
    split: usize,
    predicted: Predictions<Y>,
    in_full: bool,
) -> Predictions<Y> {
    let truth = &answers.truth.y;
    if in_full { predicted } else { predicted.kept(&truth[answers.splits.test_span(split..split + 1)], truth.len()) }
}

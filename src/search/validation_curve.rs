//! Scores against a setting.

use std::fmt::Debug;
use std::sync::OnceLock;

use ndarray::Array1;

use super::Candidates;
use crate::data::{Dataset, Predictions, Rows, Target, Wants};
use crate::error::Result;
use crate::estimator::{Estimator, Model, fit_checked, predict_each};
use crate::evaluate::{Curve, CurvePoint, FoldScorer, training_score};
use crate::limits::ensure_fits;
use crate::metrics::Scorer;
use crate::run::{RunOptions, run_option_methods};
use crate::split::{Splits, Splitter};

/// Training and held-out scores for each value of a setting, on the same splits. Where both are
/// poor the model underfits; where they part, it overfits.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::diabetes();
/// let curve = validation_curve([1, 15], |&k| KnnRegressor::new(k), &data, KFold::new(5), Rmse)?;
/// assert_eq!(curve.points[0].training.mean(), 0.0);
/// assert!(curve.points[1].held_out.mean() < curve.points[0].held_out.mean());
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`ValidationCurve::run`].
pub fn validation_curve<X: Rows, Y: Target, P: Debug, E: Estimator<X, Y>>(
    values: impl Candidates<Params = P>,
    build: impl Fn(&P) -> E,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<Curve<P>> {
    ValidationCurve::new(splitter, scorer).run(values, build, data)
}

/// A [`validation_curve`] with options.
///
/// One fit a fold serves every count of a model that [grows](crate::estimator::Grow). Any other is fitted for
/// each value; for held-out scores alone,
/// [`GridSearch::fit_without_refit`](crate::GridSearch::fit_without_refit) shares the work.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::diabetes();
/// let curve = ValidationCurve::new(KFold::new(5), R2).jobs(1).run(logspace(1.0, 1e4, 5), |&a| Ridge::new(a), &data)?;
/// assert_eq!(curve.points[2].value, 100.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct ValidationCurve<S, M> {
    splitter: S,
    scorer: M,
    options: RunOptions,
}

impl<S, M> ValidationCurve<S, M> {
    /// A curve over this splitter's splits.
    pub fn new(splitter: S, scorer: M) -> Self {
        Self { splitter, scorer, options: RunOptions::default() }
    }

    run_option_methods!();

    /// Fits and scores each fold with the estimator that `build` makes for each value.
    ///
    /// # Errors
    /// If the values are invalid or none, the data cannot be split as asked, a
    /// fit fails or a score is undefined. The error names the fold and the value.
    pub fn run<X: Rows, Y: Target, P: Debug, E: Estimator<X, Y>>(
        &self,
        values: impl Candidates<Params = P>,
        build: impl Fn(&P) -> E,
        data: &Dataset<X, Y>,
    ) -> Result<Curve<P>>
    where
        S: Splitter<X, Y>,
        M: Scorer<Y>,
    {
        let values = values.into_candidates()?;
        let scorer = FoldScorer::new(data, data.checked_splits(&self.splitter)?, &self.scorer);
        ensure_fits::<[f64; 4]>(&[values.len(), scorer.splits().len()], "the scores", "use fewer values or folds")?;
        let estimators: Vec<(E, String)> =
            values.iter().map(|value| (build(value), format!("with {value:?}"))).collect();
        let fit_limit = estimators.iter().filter_map(|(estimator, _)| estimator.max_concurrent_fits()).min();
        let all: Vec<&E> = estimators.iter().map(|(estimator, _)| estimator).collect();
        let grows = all.iter().all(|estimator| estimator.round_count().is_some());
        let (held_out, training) = scorer.run(&self.options, data, fit_limit, &|split, train, test, score| {
            if grows {
                let found = from_shared_fits(&all, data, (scorer.splits(), split), train, &self.scorer);
                let each = found.zip(&estimators).map(|(found, (_, place))| {
                    let tested = found.and_then(|(training, held_out)| score(&held_out, test).map(|()| training));
                    tested.map_err(|error| error.at(place))
                });
                return each.collect();
            }
            let mut both_sides = |estimator: &E| {
                let model = fit_checked(estimator, train)?;
                let training = training_score(&model, train, &self.scorer)?;
                score(&model, test).map(|()| training)
            };
            let each =
                estimators.iter().map(|(estimator, place)| both_sides(estimator).map_err(|error| error.at(place)));
            each.collect::<Result<Vec<_>>>()
        })?;
        let point = |(index, (value, held_out))| {
            let training = scorer.training_scores(training.iter().map(|split: &Vec<f64>| split[index]).collect());
            CurvePoint { value, training, held_out }
        };
        Ok(Curve {
            axis: "settings".into(),
            points: values.into_iter().zip(held_out).enumerate().map(point).collect(),
            failed: Vec::new(),
        })
    }
}

/// Each candidate's training score and test predictions on one split. Both sides are predicted as one set of rows.
fn from_shared_fits<X: Rows, Y: Target, E: Estimator<X, Y>>(
    all: &[&E],
    data: &Dataset<X, Y>,
    (splits, split): (&Splits, usize),
    train: &Dataset<X, Y>,
    scorer: &dyn Scorer<Y>,
) -> impl Iterator<Item = Result<(f64, Predicted<Y>)>> + use<X, Y, E> {
    let rows: Vec<usize> = splits.at(split).train().chain(splits.at(split).test().iter().copied()).collect();
    let both = data.select_rows(&rows, None);
    let found: Vec<_> = all.iter().map(|_| OnceLock::new()).collect();
    let part = |predicted: Result<Predictions<Y>>| {
        let predicted = predicted.map_err(|error| both.locate(error))?;
        predicted.ensure_rows(both.len())?;
        let [training, test] =
            [0..train.len(), train.len()..both.len()].map(|side| Predicted(predicted.select(&Vec::from_iter(side))));
        Ok((training_score(&training, train, scorer)?, test))
    };
    predict_each(all, (splits, split), [train, &both], scorer.wants(), &|candidate, predicted| {
        found[candidate].get_or_init(|| part(predicted));
    });
    found.into_iter().filter_map(OnceLock::into_inner)
}

/// Stands for a model, on the rows that it has already predicted.
struct Predicted<Y>(Predictions<Y>);

impl<X, Y: Target> Model<X, Y> for Predicted<Y> {
    fn predict(&self, _x: &X) -> Result<Array1<Y>> {
        Ok(self.0.labels()?.to_vec().into())
    }

    fn predict_all(&self, _x: &X, _wants: Wants) -> Result<Predictions<Y>> {
        Ok(self.0.clone())
    }
}

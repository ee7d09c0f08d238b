//! Generic code that is compiled here, for the usual types, so that a program need not compile it after each edit.
//!
//! An optimised program reuses every `#[inline(never)]` function that these uses reach. Nothing here is ever run,
//! so the linker drops what the program does not call. A debug build has none of it.

#![allow(dead_code, reason = "it is only to be compiled")]

use std::hint::black_box;

use ndarray::Array2;

use crate::data::Block;
use crate::estimator::{fit_checked, offer_folds, run_candidates, run_folds};
use crate::evaluate::{FoldScorer, Gathered, Marker};
use crate::pipeline::{Numbered, transformed};
use crate::prelude::*;

type Matrix = Array2<f64>;

/// Has the functions compiled.
macro_rules! keep {
    ($($function:expr),+ $(,)?) => {{ $(black_box($function as *const ());)+ }};
}

/// A trait's method is compiled though nothing calls it, and needs no public name.
struct Root;

impl Drop for Root {
    #[inline(never)]
    fn drop(&mut self) {
        keep!(regression, classification::<&'static str>, classification::<String>, Block::numbers::<f32>);
        #[cfg(feature = "tables")]
        keep!(table::<f64>, table::<String>);
    }
}

fn regression() {
    keep!(any_target::<f64, MeanBaseline>, <Curve<usize> as std::fmt::Display>::fmt);
    keep!(scorer::<f64, Mse>, scorer::<f64, Rmse>, scorer::<f64, Mae>, scorer::<f64, R2>);
    #[cfg(feature = "models")]
    keep!(
        estimator::<f64, LinearRegression>,
        estimator::<f64, Ridge>,
        estimator::<f64, Lasso>,
        estimator::<f64, KnnRegressor>,
        estimator::<f64, TreeRegressor>,
    );
}

fn classification<Y: Label + PartialEq<&'static str>>() {
    keep!(any_target::<Y, MostFrequentBaseline>, mcnemar::<Y>);
    keep!(
        scorer::<Y, Accuracy>,
        scorer::<Y, BalancedAccuracy>,
        scorer::<Y, LogLoss>,
        scorer::<Y, Brier>,
        scorer::<Y, RocAuc<OfClass<&'static str>>>,
        scorer::<Y, Recall<OfClass<&'static str>>>,
    );
    #[cfg(feature = "models")]
    keep!(estimator::<Y, LogisticRegression>, estimator::<Y, KnnClassifier>, estimator::<Y, TreeClassifier>);
}

fn any_target<Y: Target + PartialEq, Baseline: Estimator<Matrix, Y>>() {
    keep!(evaluations::<Matrix, Y, Baseline>, estimator::<Y, Baseline>);
    keep!(
        step::<Matrix, Y, StandardScaler>,
        step::<Matrix, Y, Imputer>,
        step::<Matrix, Y, PolynomialFeatures>,
        step::<Matrix, Y, Elementwise>,
    );
    #[cfg(feature = "models")]
    keep!(step::<Matrix, Y, Pca>);
}

#[cfg(feature = "tables")]
fn table<Y: Target + PartialEq>() {
    keep!(evaluations::<Table, Y, BoxedEstimator<Table, Y>>, step::<Table, Y, TableEncoder>);
}

/// Most of what these calls reach does not depend on the estimator, splitter or scorer.
fn evaluations<X: Rows, Y: Target + PartialEq, E: Estimator<X, Y>>(
    (estimator, data): (&E, Dataset<X, Y>),
    (splits, scorer): (&Splits, &dyn Scorer<Y>),
) -> Result<()> {
    black_box(cross_val_score(estimator, &data, splits, scorer)?);
    black_box(generalization_interval(estimator, &data, scorer)?);
    black_box(permutation_test_score(estimator, &data, splits, scorer, 1)?);
    black_box(learning_curve(estimator, &data, splits, scorer)?);
    // What permutation importance and searches need besides.
    keep!(Marker::<Y>::arrivals, Marker::<Y>::score_first);
    keep!(FoldScorer::<Y>::run::<X, ()>, FoldScorer::<Y>::run::<X, (f64, usize)>);
    let verdicts = train_test_split(data, splits)?.1.evaluate_all(&[])?;
    black_box(verdicts[0].interval(scorer, 0.95)).map(drop)
}

fn estimator<Y: Target, E: Estimator<Matrix, Y>>() {
    keep!(fit_checked::<Matrix, Y, E>, offer_folds::<Matrix, Y, E>, run_folds::<Matrix, Y, E>);
    keep!(run_candidates::<Matrix, Y, E>, E::across_columns);
    keep!(E::Model::predict, E::Model::predict_proba, E::Model::decision_scores, E::Model::predict_all);
}

fn step<X: Rows, Y: Target, T: Transformer<X, Y>>() {
    keep!(Numbered::<T>::fit::<X, Y>, Numbered::<T>::defer::<X, Y>, Numbered::<T>::share::<X, Y>);
    keep!(transformed::<X, T::Fitted>);
}

fn scorer<Y, S: Scorer<Y>>() {
    keep!(S::score, S::holds_on, S::proportion);
}

//! The estimator that all four settings are, and its three shortcuts.
//!
//! A shortcut emits only finite predictions. It leaves all else to the plain fit, which says what is wrong.

use ndarray::Array2;

use super::expanded::Expanded;
use super::frame::Frame;
use super::leverage::Leverages;
use super::moments::Moments;
use super::penalty::Penalty;
use super::problem::Problem;
use super::sample::{Features, Sample};
use super::training_moments::TrainingMoments;
use crate::data::{Dataset, Predictions, Real, all_finite};
use crate::estimator::{Fold, Folds, Scaling};
use crate::simd::vectorized;

#[inline(never)]
pub(super) fn across_candidates<F: Real, Y: Real>(
    penalties: &[Penalty],
    train: &Dataset<Array2<F>, Y>,
    test: &Array2<F>,
    fold: Fold<'_, Y>,
) {
    let serve = |problem: Problem<'_>| {
        if test.columns() == problem.frame.features() {
            let rows = Vec::from_iter(0..test.rows());
            problem.predict(penalties, test, &rows, &|candidate, predictions| emit(fold, candidate, predictions));
        }
    };
    Expanded::with(train, |expanded| expanded.problem().map(serve));
    if (0..penalties.len()).any(|candidate| fold.is_pending(candidate))
        && let Ok(train) = Sample::new(train)
    {
        Problem::new(&train).into_iter().for_each(serve);
    }
}

#[inline(never)]
pub(super) fn across_folds<F: Real, Y: Real>(
    penalties: &[Penalty],
    data: &Dataset<Array2<F>, Y>,
    scaling: Scaling,
    folds: Folds<'_, Y>,
) {
    if scaling == Scaling::ByColumn {
        across_expanded_folds(penalties, data, folds);
    } else if let Ok(sample) = Sample::new(data) {
        across_written_folds(penalties, &sample, scaling, folds);
    }
}

pub(super) fn across_expanded_folds<X, Y: Real>(penalties: &[Penalty], data: &Dataset<X, Y>, folds: Folds<'_, Y>) {
    Expanded::with(data, |expanded| {
        expanded.across(folds.splits(), &|split| folds.any_pending(split), &|learn| {
            folds.for_each(|fold| {
                let test = folds.splits().at(fold.index()).test();
                learn(fold.index(), &|features| {
                    features.predict(expanded.sample, penalties, test, &|candidate, it| emit(fold, candidate, it));
                });
            });
        });
        Some(())
    });
}

fn across_written_folds<Y: Real>(penalties: &[Penalty], sample: &Sample<'_>, scaling: Scaling, folds: Folds<'_, Y>) {
    let splits = folds.splits();
    let is_pending = &|split| folds.any_pending(split);
    let emit_one = |candidate, split, prediction| {
        let prediction = Y::narrow(prediction);
        if prediction.is_finite() {
            folds.emit(candidate, split, Ok(vec![prediction].into()));
        }
    };
    Leverages { sample, splits, is_pending, emit: &emit_one }.run(penalties, scaling);
    // Cross-products of wide data would be singular, and larger than the rows.
    let is_wide = splits.iter().all(|split| split.train_len().min(sample.len()) <= sample.x.columns());
    if is_wide || !(0..splits.len()).any(is_pending) {
        return;
    }
    let of_rows = |rows: &[usize]| Moments::of_any(sample, rows);
    let training = TrainingMoments::new(sample, (&of_rows, sample.x.columns() + 1), splits, is_pending);
    folds.for_each(|fold| {
        if let Some(moments) = training.of(fold.index()) {
            let problem = Problem::in_frame(sample, &moments, Frame::new(sample, &moments, scaling));
            drop(moments);
            let test = splits.at(fold.index()).test();
            problem.predict(penalties, sample.x, test, &|candidate, predictions| emit(fold, candidate, predictions));
        }
    });
}

pub(super) fn emit<Y: Real>(fold: Fold<'_, Y>, candidate: usize, predictions: Vec<f64>) {
    let predictions: Vec<Y> = predictions.into_iter().map(Y::narrow).collect();
    let mut is_finite = false;
    vectorized(
        #[inline(always)]
        || is_finite = all_finite(&predictions),
    );
    if is_finite {
        fold.emit(candidate, Ok(Predictions::from(predictions)));
    }
}

/// Makes an estimator of settings that have a `penalty` method.
macro_rules! linear_estimator {
    ($settings:ty) => {
        #[cfg(feature = "sparse")]
        $crate::models::linear::sparse::sparse_estimator!($settings);

        const _: () = {
            use ndarray::Array2;
            use $crate::data::{Dataset, Real};
            use $crate::error::Result;
            use $crate::estimator::{Estimator, Fold, Folds, Scaling};
            use $crate::models::linear::{LinearModel, hooks, sample::Sample};

            impl<F: Real, Y: Real> Estimator<Array2<F>, Y> for $settings {
                type Model = LinearModel<Y>;

                fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<LinearModel<Y>> {
                    LinearModel::fit(self.penalty(), train)
                }

                fn likeness(&self, other: &Self) -> $crate::estimator::Likeness {
                    $crate::estimator::Likeness::of_equal(self, other)
                }

                fn uses_weights(&self) -> bool {
                    true
                }

                fn shares_work_with(&self, _other: &Self) -> bool {
                    true
                }

                fn across_candidates(
                    all: &[&Self],
                    train: &Dataset<Array2<F>, Y>,
                    test: &Array2<F>,
                    fold: Fold<'_, Y>,
                ) {
                    if all.len() > 1 {
                        hooks::across_candidates(&Vec::from_iter(all.iter().map(|it| it.penalty())), train, test, fold);
                    }
                }

                fn applies(&self, _scaling: Scaling) -> bool {
                    true
                }

                fn across_folds(all: &[&Self], data: &Dataset<Array2<F>, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
                    hooks::across_folds(&Vec::from_iter(all.iter().map(|it| it.penalty())), data, scaling, folds);
                }

                #[inline(never)]
                fn across_columns(
                    &self,
                    subsets: &[&[usize]],
                    data: &Dataset<Array2<F>, Y>,
                    scaling: Scaling,
                    folds: Folds<'_, Y>,
                ) {
                    if scaling != Scaling::ByColumn
                        && let Ok(sample) = Sample::new(data)
                    {
                        $crate::models::linear::columns::across_columns(
                            self.penalty(),
                            subsets,
                            &sample,
                            scaling,
                            folds,
                        );
                    }
                }
            }
        };
    };
}

pub(super) use linear_estimator;

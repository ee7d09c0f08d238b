//! Estimators that wrap another, and keep its shortcuts and declarations.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Estimator, Fold, Folds, Likeness, Scaling, may_shortcut, partition};
use crate::data::{Dataset, Handling, Predictions, Rows, Target};
use crate::error::Result;
use crate::order::sort;

/// Says how an estimator changes another's training data and predictions. [`Wrapped`](super::Wrapped) makes an
/// estimator of it, with the inner one's declarations, and its shortcuts across candidates and folds.
///
/// ```
/// # use foldwise::prelude::*;
/// /// Predicts nothing below 0.
/// struct NotNegative<E>(E);
///
/// impl<X, E: Estimator<X, f64>> Wrapper<X, f64> for NotNegative<E> {
///     type Inner = E;
///     fn inner(&self) -> &E {
///         &self.0
///     }
///     fn predictions(&self, predicted: Predictions<f64>) -> Result<Predictions<f64>> {
///         Ok(predicted.labels()?.iter().map(|value| value.max(0.0)).collect::<Vec<_>>().into())
///     }
/// }
///
/// let data = Dataset::new(vec![(); 2], [-3.0, 1.0])?;
/// assert_eq!(Wrapped::new(NotNegative(MeanBaseline)).fit(&data)?.predict(data.x())?[0], 0.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// For a model type of your own, implement [`Estimator`] yourself, with [`forward_to_inner!`](crate::forward_to_inner).
pub trait Wrapper<X, Y>: Sync {
    /// The estimator that it wraps.
    type Inner: Estimator<X, Y>;

    /// That estimator.
    fn inner(&self) -> &Self::Inner;

    /// The training set that the inner estimator gets: other targets, weights or rows. By default, the same.
    ///
    /// # Errors
    /// If the data does not suit the wrapper.
    fn data(&self, train: Dataset<X, Y>) -> Result<Dataset<X, Y>> {
        Ok(train.passed_on())
    }

    /// What it makes of the inner model's predictions. By default, the same.
    ///
    /// # Errors
    /// If the predictions do not suit the wrapper.
    fn predictions(&self, predicted: Predictions<Y>) -> Result<Predictions<Y>> {
        Ok(predicted)
    }

    /// Whether [`data`](Self::data) changes each row by itself, as a logarithm of the target does. By
    /// default a `data` of your own is taken to learn from the rows, so it is run on each fold's training rows.
    fn is_row_wise(&self) -> bool {
        false
    }

    /// Whether both change the data alike, so that their inner estimators can share work. Wrappers
    /// that leave the data as it is share work anyway.
    fn changes_data_like(&self, _other: &Self) -> bool {
        false
    }

    /// Whether both change the predictions alike. By default that is not known.
    fn changes_predictions_like(&self, _other: &Self) -> bool {
        false
    }

    /// Whether [`data`](Self::data) takes the weights away, so that the inner estimator need not use them.
    fn removes_weights(&self) -> bool {
        false
    }
}

/// Writes every method of [`Estimator<X, Y>`](Estimator) but `fit` and `across_columns`, for a type that is a [`Wrapper`].
/// The fit must change the data and the predictions as the wrapper says.
///
/// A third argument, `|this, model| ..`, makes your model from the inner one. `EarlyStopping` needs it to stop a
/// model that [grows](super::Grow) from outside your wrapper.
#[macro_export]
macro_rules! forward_to_inner {
    ($X:ty, $Y:ty, |$this:pat_param, $model:pat_param| $wrapped:expr) => {
        $crate::forward_to_inner!($X, $Y);

        fn fit_until(
            &self,
            train: &$crate::Dataset<$X, $Y>,
            until: $crate::estimator::Until<'_, $X, $Y>,
        ) -> $crate::Result<Self::Model> {
            let $this = self;
            until.fit_inner(self, train).map(|$model| $wrapped)
        }
    };
    ($X:ty, $Y:ty) => {
        $crate::forward_to_inner!(@ask $X, $Y, name() -> ::std::string::String);
        $crate::forward_to_inner!(@ask $X, $Y, is_deterministic() -> bool);
        $crate::forward_to_inner!(@ask $X, $Y, max_concurrent_fits() -> ::std::option::Option<usize>);
        $crate::forward_to_inner!(@ask $X, $Y, applies(scaling: $crate::estimator::Scaling) -> bool);
        $crate::forward_to_inner!(@ask $X, $Y, round_count() -> ::std::option::Option<usize>);

        fn likeness(&self, other: &Self) -> $crate::estimator::Likeness {
            $crate::estimator::Likeness::of_wrappers::<$X, $Y, Self>(self, other)
        }

        fn uses_weights(&self) -> bool {
            $crate::estimator::Wrapper::<$X, $Y>::removes_weights(self)
                || $crate::Estimator::<$X, $Y>::uses_weights($crate::estimator::Wrapper::<$X, $Y>::inner(self))
        }

        fn shares_work_with(&self, other: &Self) -> bool {
            let [this, other] = [self, other].map($crate::estimator::Wrapper::<$X, $Y>::inner);
            $crate::Estimator::<$X, $Y>::shares_work_with(this, other)
        }

        fn across_candidates(all: &[&Self], train: &$crate::Dataset<$X, $Y>, test: &$X, fold: $crate::estimator::Fold<'_, $Y>)
        where
            $X: $crate::Rows,
            $Y: $crate::data::Target,
        {
            fold.offer_to_inner(all, train, test);
        }

        fn across_folds(
            all: &[&Self],
            data: &$crate::Dataset<$X, $Y>,
            scaling: $crate::estimator::Scaling,
            folds: $crate::estimator::Folds<'_, $Y>,
        ) where
            $X: $crate::Rows,
            $Y: $crate::data::Target,
        {
            folds.offer_to_inner(all, data, scaling);
        }
    };
    (@ask $X:ty, $Y:ty, $method:ident($($argument:ident: $type:ty)?) -> $output:ty) => {
        fn $method(&self $(, $argument: $type)?) -> $output {
            $crate::Estimator::<$X, $Y>::$method($crate::estimator::Wrapper::<$X, $Y>::inner(self) $(, $argument)?)
        }
    };
}

impl Likeness {
    #[doc(hidden)]
    pub fn of_wrappers<X, Y, W: Wrapper<X, Y>>(one: &W, other: &W) -> Self {
        let own = match one.changes_data_like(other) {
            true if one.changes_predictions_like(other) => Self::Same,
            true => Self::SameRounds,
            // Their fits are paused only where the data is seen to pass through unchanged.
            false if !describes_data(one) && !describes_data(other) => Self::SameRounds,
            false => Self::Unknown,
        };
        own.min(one.inner().likeness(other.inner()))
    }
}

/// A wrapper that says nothing of how it changes the data is not even like itself.
fn describes_data<X, Y>(wrapper: &impl Wrapper<X, Y>) -> bool {
    wrapper.changes_data_like(wrapper)
}

/// Calls `serve` for each set of wrappers whose inner estimators get the same data, with those
/// estimators and that data. It skips a set unless it `may_serve` it, given what was done with the data, and the
/// outcome. An error is left for the plain fit to report.
#[expect(clippy::type_complexity, reason = "the callbacks read better than names for them")]
fn by_data<'a, X, Y, W: Wrapper<X, Y>>(
    all: &[&'a W],
    data: &Dataset<X, Y>,
    may_serve: &dyn Fn(&[usize], &Handling, &Dataset<X, Y>) -> bool,
    serve: &dyn Fn(&[usize], &[&'a W::Inner], &Dataset<X, Y>),
) {
    let serve = |members: &[usize], data: &Dataset<X, Y>| {
        let inner: Vec<_> = members.iter().map(|&member| all[member].inner()).collect();
        if !inner.is_empty() && may_shortcut(&inner, data) {
            serve(members, &inner, data);
        }
    };
    let mut unchanged = Vec::new();
    for members in partition(all, W::changes_data_like) {
        let handling = Arc::new(Handling::default());
        match all[members[0]].data(data.clone().noting(Some(handling.clone()))) {
            Ok(changed) if !may_serve(&members, &handling, &changed) => {}
            Ok(changed) if changed.shares_all_with(data) => unchanged.extend(members),
            Ok(changed) => serve(&members, &changed.noting(None)),
            Err(_) => {}
        }
    }
    sort(&mut unchanged);
    serve(&unchanged, data);
}

impl<Y: Target> Fold<'_, Y> {
    /// [`Estimator::across_candidates`] for wrappers.
    #[doc(hidden)]
    pub fn offer_to_inner<X: Rows, W: Wrapper<X, Y>>(self, all: &[&W], train: &Dataset<X, Y>, test: &X) {
        self.adapted(&|candidate, result| all[candidate].predictions(result?), |fold| {
            by_data(all, train, &|_, _, _| true, &|members, inner, changed| {
                let may_resume = changed.shares_all_with(train) || members.iter().all(|&it| describes_data(all[it]));
                fold.among(members, |fold| {
                    fold.resuming_if(may_resume, |fold| W::Inner::across_candidates(inner, changed, test, fold));
                });
            });
        });
    }
}

impl<Y: Target> Folds<'_, Y> {
    /// [`Estimator::across_folds`] for wrappers.
    #[doc(hidden)]
    pub fn offer_to_inner<X: Rows, W: Wrapper<X, Y>>(self, all: &[&W], data: &Dataset<X, Y>, scaling: Scaling) {
        let holds_in_each_fold = |members: &[usize], handling: &Handling, changed: &Dataset<X, Y>| {
            // That all the rows come back unchanged says nothing of a fold's, among which one may be an outlier.
            let is_row_wise = members.iter().all(|&member| all[member].is_row_wise()) && changed.has_rows_of(data);
            let is_sound = is_row_wise || (handling.is_passed_on.load(Relaxed) && changed.shares_all_with(data));
            // A deferred step comes before the wrapper, so it must learn from the weights as they were, and the
            // wrapper must not have decided anything from features that lack it.
            let can_defer = changed.weights() == data.weights() && !handling.is_read.load(Relaxed);
            is_sound && (scaling == Scaling::None || can_defer) && changed.shares_x_with(data)
        };
        self.adapted(&|candidate, result| all[candidate].predictions(result?), |folds| {
            by_data(all, data, &holds_in_each_fold, &|members, inner, changed| {
                folds.among(members, |folds| W::Inner::across_folds(inner, changed, scaling, folds));
            });
        });
    }
}

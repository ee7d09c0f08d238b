//! The settings' methods and the `Estimator` impl, which the two estimators share but for their types.

macro_rules! knn_estimator {
    ($estimator:ident, $target:ident, $model:ident, $task:ty) => {
        impl $estimator {
            /// Uses the `k` nearest rows by Euclidean distance, each with an equal vote. A fit fails
            /// if `k` is 0 or exceeds the training rows of positive weight.
            pub fn new(k: usize) -> Self {
                Self(Settings::new(k))
            }

            /// Sets how much each neighbour counts.
            #[must_use]
            #[doc(alias = "weights")]
            pub fn weighting(self, weighting: $crate::models::Weighting) -> Self {
                Self(Settings { weighting, ..self.0 })
            }

            /// Sets how rows are compared.
            #[must_use]
            #[doc(alias = "metric")]
            pub fn distance(self, distance: $crate::models::Distance) -> Self {
                Self(Settings { distance, ..self.0 })
            }
        }

        impl<F: Real, Y: $target> $crate::Estimator<Array2<F>, Y> for $estimator {
            type Model = $model<Y>;

            #[inline(never)]
            fn fit(&self, train: &$crate::Dataset<Array2<F>, Y>) -> Result<Self::Model> {
                Fitted::new(self.0, train).map($model)
            }

            fn likeness(&self, other: &Self) -> $crate::estimator::Likeness {
                $crate::estimator::Likeness::of_equal(self, other)
            }

            fn uses_weights(&self) -> bool {
                true
            }

            fn shares_work_with(&self, other: &Self) -> bool {
                self.0.shares_search_with(&other.0)
            }

            #[inline(never)]
            fn across_candidates(
                all: &[&Self],
                train: &$crate::Dataset<Array2<F>, Y>,
                test: &Array2<F>,
                fold: $crate::estimator::Fold<'_, Y>,
            ) {
                let all: Vec<Settings> = all.iter().map(|candidate| candidate.0).collect();
                super::shortcuts::across_candidates::<F, Y, $task>(&all, train, test, fold);
            }

            fn applies(&self, scaling: $crate::estimator::Scaling) -> bool {
                scaling == $crate::estimator::Scaling::Standard
            }

            #[inline(never)]
            fn across_folds(
                all: &[&Self],
                data: &$crate::Dataset<Array2<F>, Y>,
                scaling: $crate::estimator::Scaling,
                folds: $crate::estimator::Folds<'_, Y>,
            ) {
                let all: Vec<Settings> = all.iter().map(|candidate| candidate.0).collect();
                super::shortcuts::across_folds::<F, Y, $task>(&all, data, scaling, folds);
            }
        }
    };
}

pub(super) use knn_estimator;

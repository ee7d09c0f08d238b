//! Precision, recall and the other ratios of one class's counts.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use super::ratio::{Average, ClassAverage, Ratio, RatioScore};
use crate::data::{Label, Predictions};
use crate::error::Result;
use crate::metrics::scorer::score_on_slices;
use crate::metrics::{Goal, OfClass, Scorer, TestSides};

/// Declares a metric with its constructors, which take `$setting` last if there is one.
macro_rules! ratio_metric {
    ($(#[$attribute:meta])* $metric:ident($($setting:ident)?) = $ratio:expr) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub struct $metric<S>(RatioScore<S>);

        impl<C> $metric<OfClass<C>> {
            /// The score of one class against all the others.
            pub fn of(class: C $(, $setting: f64)?) -> Self {
                Self(RatioScore::new($ratio, OfClass(class)))
            }

            fn on_slices<Y: PartialEq<C>>(&self, truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<f64>
            where
                C: Debug,
            {
                self.0.score(truth, predicted, weights)
            }
        }

        impl $metric<ClassAverage> {
            /// The plain mean over the classes that are true or predicted, so that a rare one counts in full.
            pub fn macro_average($($setting: f64)?) -> Self {
                Self(RatioScore::new($ratio, ClassAverage(Average::Macro)))
            }

            /// The score of all classes' counts added up.
            pub fn micro_average($($setting: f64)?) -> Self {
                Self(RatioScore::new($ratio, ClassAverage(Average::Micro)))
            }

            /// The mean over the classes, each weighted by the rows that are truly of it.
            pub fn weighted_average($($setting: f64)?) -> Self {
                Self(RatioScore::new($ratio, ClassAverage(Average::Weighted)))
            }

            /// For several labels a row: the mean over the rows of the score of each one's labels.
            #[doc(alias = "samples")]
            pub fn row_average($($setting: f64)?) -> Self {
                Self(RatioScore::new($ratio, ClassAverage(Average::Rows)))
            }

            fn on_slices<Y: Label>(&self, truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<f64> {
                self.0.score(truth, predicted, weights)
            }
        }

        impl<S> $metric<S> {
            /// Gives a class this score, in place of an error, where its denominator is 0.
            ///
            /// A named class that is neither true nor predicted in any row is still an error.
            #[must_use]
            pub fn zero_division(mut self, value: f64) -> Self {
                self.0.zero_division = Some(value);
                self
            }
        }

        impl<Y: Label + PartialEq<C>, C: Debug + Send + Sync> Scorer<Y> for $metric<OfClass<C>> {
            fn name(&self) -> String {
                self.0.name()
            }

            fn goal(&self) -> Goal {
                self.0.ratio.goal()
            }

            fn range(&self) -> RangeInclusive<f64> {
                self.0.range()
            }

            fn holds_on(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
                self.0.holds_on(sides)
            }

            score_on_slices!();

            fn proportion(&self, truth: &[Y], predicted: &Predictions<Y>) -> Option<(usize, usize)> {
                self.0.proportion(truth, predicted.labels().ok()?)
            }
        }

        impl<Y: Label> Scorer<Y> for $metric<ClassAverage> {
            fn name(&self) -> String {
                self.0.name()
            }

            fn goal(&self) -> Goal {
                self.0.ratio.goal()
            }

            fn range(&self) -> RangeInclusive<f64> {
                self.0.range()
            }

            fn holds_on(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
                self.0.holds_on(sides)
            }

            score_on_slices!();
        }
    };
}

ratio_metric! {
    /// Of the rows predicted as a class, the share that are of it: TP / (TP + FP).
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// assert_eq!(Precision::of(1).compute(&[1, 1, 1, 0], &[1, 0, 0, 1])?, 0.5);
    /// assert_eq!(Precision::of(1).zero_division(0.0).compute(&[1, 0], &[0, 0])?, 0.0);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    Precision() = Ratio::Precision
}

ratio_metric! {
    /// Of the rows of a class, the share that are predicted so: TP / (TP + FN).
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// assert_eq!(Recall::of("ill").compute(&["ill", "ill", "well"], &["ill", "well", "well"])?, 0.5);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[doc(alias = "Sensitivity", alias = "TruePositiveRate")]
    Recall() = Ratio::Recall
}

ratio_metric! {
    /// Of the rows of other classes, the share that are not predicted as this one: TN / (FP + TN).
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// assert_eq!(Specificity::of(1).compute(&[0, 0, 0, 0, 1], &[0, 0, 0, 1, 1])?, 0.75);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[doc(alias = "TrueNegativeRate")]
    Specificity() = Ratio::Specificity
}

ratio_metric! {
    /// Of the rows of other classes, the share that are predicted as this one: FP / (FP + TN). Lower
    /// is better.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// assert_eq!(FalsePositiveRate::of(1).compute(&[0, 0, 0, 0, 1], &[0, 0, 0, 1, 1])?, 0.25);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    FalsePositiveRate() = Ratio::FalsePositiveRate
}

ratio_metric! {
    /// The overlap of a class's true and predicted rows, over their union: TP / (TP + FP + FN).
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// assert_eq!(Jaccard::of(1).compute(&[1, 1, 1, 0], &[1, 0, 0, 1])?, 0.25);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[doc(alias = "IoU")]
    Jaccard() = Ratio::Jaccard
}

ratio_metric! {
    /// The harmonic mean of precision and recall: 2TP / (2TP + FP + FN).
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let (truth, predicted) = ([1, 1, 1, 0], [1, 0, 0, 1]);
    /// assert_eq!(F1::of(1).compute(&truth, &predicted)?, 0.4);
    /// assert_eq!(F1::macro_average().compute(&truth, &predicted)?, 0.2);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[doc(alias = "f1_score")]
    F1() = Ratio::FBeta(1.0)
}

ratio_metric! {
    /// As [`F1`], with recall `beta` times as important as precision:
    /// (1 + β²)TP / ((1 + β²)TP + FP + β²FN).
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let f2 = FBeta::of(1, 2.0).compute(&[1, 1, 1, 0], &[1, 0, 0, 1])?;
    /// assert!((f2 - 5.0 / 14.0).abs() < 1e-15);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    FBeta(beta) = Ratio::FBeta(beta)
}

//! The one mechanism behind precision, recall and their kin: a ratio of one class's counts, taken
//! for a named class or averaged over all.

use std::fmt::{self, Debug};
use std::ops::RangeInclusive;

use super::multi_label::{LabelSets, is_multi_label};
use super::{ClassCounts, ConfusionMatrix};
use crate::data::Label;
use crate::error::{Result, ensure, error};
use crate::metrics::sum::RunningSum;
use crate::metrics::weights::Weights;
use crate::metrics::zero_division::{ensure_valid_stand_in, name_with_stand_in};
use crate::metrics::{Goal, OfClass, TestSides};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Ratio {
    Precision,
    Recall,
    Specificity,
    FalsePositiveRate,
    Jaccard,
    FBeta(f64),
}

impl Ratio {
    /// The numerator and the denominator.
    fn parts(self, counts: &ClassCounts) -> (f64, f64) {
        let &ClassCounts { true_positives, false_positives, false_negatives, true_negatives } = counts;
        match self {
            Self::Precision => (true_positives, counts.predicted_positives()),
            Self::Recall => (true_positives, counts.support()),
            Self::Specificity => (true_negatives, counts.negatives()),
            Self::FalsePositiveRate => (false_positives, counts.negatives()),
            Self::Jaccard => (true_positives, counts.support() + false_positives),
            Self::FBeta(beta) => {
                // The usual formula divided through by 1 + beta², so that nothing overflows.
                let (for_alarms, for_misses) = (1.0 / (1.0 + beta * beta), 1.0 / (1.0 + (beta * beta).recip()));
                (true_positives, true_positives + for_alarms * false_positives + for_misses * false_negatives)
            }
        }
    }

    pub(super) fn value(self, counts: &ClassCounts) -> Option<f64> {
        let (numerator, denominator) = self.parts(counts);
        (denominator > 0.0).then(|| numerator / denominator)
    }

    pub(super) fn of_counts(self, counts: &ClassCounts) -> Result<f64> {
        let undefined = || error!(Undefined, "{self} is undefined, since {}; score more rows", self.why_undefined());
        self.value(counts).ok_or_else(undefined)
    }

    fn why_undefined(self) -> &'static str {
        match self {
            Self::Precision => "no row is predicted as the class",
            Self::Recall => "no row is of the class",
            Self::Specificity | Self::FalsePositiveRate => "every row is of the class",
            Self::Jaccard | Self::FBeta(_) => "no row is of the class or predicted as it",
        }
    }

    pub(super) fn goal(self) -> Goal {
        if self == Self::FalsePositiveRate { Goal::Minimize } else { Goal::Maximize }
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Precision => "precision",
            Self::Recall => "recall",
            Self::Specificity => "specificity",
            Self::FalsePositiveRate => "false positive rate",
            Self::Jaccard => "Jaccard index",
            Self::FBeta(beta) => return write!(f, "F{beta}"),
        })
    }
}

/// Marks a metric as an average over the classes that are true or predicted in the scored rows. If the target is
/// an array or a `Vec` with one `bool` a label, it is an average over the labels.
///
/// ```
/// # use foldwise::prelude::*;
/// let (truth, predicted) = ([0, 0, 0, 1], [0, 0, 0, 0]);
/// let each_class_alike: Recall<ClassAverage> = Recall::macro_average();
/// assert_eq!(each_class_alike.compute(&truth, &predicted)?, 0.5);
/// assert_eq!(Recall::weighted_average().compute(&truth, &predicted)?, 0.75);
///
/// let (truth, predicted) = ([[true, true], [true, false]], [[true, false], [true, false]]);
/// assert_eq!(Recall::macro_average().compute(&truth, &predicted)?, 0.5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClassAverage(pub(super) Average);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Average {
    Macro,
    Micro,
    Weighted,
    /// Over the rows, of each one's labels.
    Rows,
}

impl fmt::Display for Average {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Macro => "macro",
            Self::Micro => "micro",
            Self::Weighted => "support-weighted",
            Self::Rows => "row-averaged",
        })
    }
}

/// A ratio, the classes `S` that it is taken over, and what stands in where it is undefined.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct RatioScore<S> {
    pub(super) ratio: Ratio,
    pub(super) classes: S,
    pub(super) zero_division: Option<f64>,
}

impl<S> RatioScore<S> {
    pub(super) fn new(ratio: Ratio, classes: S) -> Self {
        Self { ratio, classes, zero_division: None }
    }

    pub(super) fn range(&self) -> RangeInclusive<f64> {
        self.zero_division.map_or(0.0, |value| value.min(0.0))..=1.0
    }

    fn ensure_valid(&self) -> Result<()> {
        if let Ratio::FBeta(beta) = self.ratio {
            ensure!(beta > 0.0 && beta.is_finite(), InvalidSetting, "beta is {beta}; give a finite number above 0");
        }
        self.zero_division.map_or(Ok(()), ensure_valid_stand_in)
    }

    fn or_stand_in(&self, reason: &str) -> Result<f64> {
        let remedy = "set `.zero_division(value)`, or score more rows";
        self.zero_division.ok_or_else(|| error!(Undefined, "{} is undefined, since {reason}; {remedy}", self.ratio))
    }

    fn of_class(&self, class: &dyn Debug, counts: &ClassCounts) -> Result<f64> {
        self.ratio.value(counts).or(self.zero_division).ok_or_else(|| {
            error!(
                Undefined,
                "{} of {class:?} is undefined, since {}; set `.zero_division(value)`, or score more rows",
                self.ratio,
                self.ratio.why_undefined()
            )
        })
    }
}

impl<C: Debug> RatioScore<OfClass<C>> {
    pub(super) fn name(&self) -> String {
        name_with_stand_in(format!("{} of {:?}", self.ratio, self.classes.0), self.zero_division)
    }

    #[inline(never)]
    pub(super) fn score<Y: PartialEq<C>>(&self, truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<f64> {
        self.of_class(&self.classes.0, &self.counts(truth, predicted, weights)?)
    }

    #[inline(never)]
    pub(super) fn holds_on<Y: PartialEq<C>>(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
        let class = &self.classes.0;
        match self.ratio {
            Ratio::Recall => sides.suit_a_mean_over(|y| y == class),
            _ => sides.have_class_and_rest(class),
        }
    }

    #[inline(never)]
    pub(super) fn proportion<Y: PartialEq<C>>(&self, truth: &[Y], predicted: &[Y]) -> Option<(usize, usize)> {
        if matches!(self.ratio, Ratio::FBeta(_)) {
            return None;
        }
        let (hits, trials) = self.ratio.parts(&self.counts(truth, predicted, None).ok()?);
        (trials > 0.0).then_some((hits as usize, trials as usize))
    }

    fn counts<Y: PartialEq<C>>(&self, truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<ClassCounts> {
        self.ensure_valid()?;
        let (class, weights) = (&self.classes.0, Weights::checked(truth.len(), predicted.len(), weights)?);
        let counts = ClassCounts::tally(class, truth, predicted, weights);
        // A stand-in, or a perfect specificity, would hide a misspelt class.
        ensure!(
            counts.support() + counts.false_positives > 0.0,
            Undefined,
            "{} of {class:?} is undefined, since no row is of the class or predicted as it; check its spelling, \
             or score rows that hold it, as stratified splits give",
            self.ratio
        );
        Ok(counts)
    }
}

impl RatioScore<ClassAverage> {
    pub(super) fn name(&self) -> String {
        name_with_stand_in(format!("{} {}", self.classes.0, self.ratio), self.zero_division)
    }

    #[inline(never)]
    pub(super) fn score<Y: Label>(&self, truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<f64> {
        self.ensure_valid()?;
        if !is_multi_label(truth) {
            return self.of_matrix(&ConfusionMatrix::of_single_labels(truth, predicted, weights)?);
        }
        let sets = LabelSets::new(truth, predicted, weights)?;
        if self.classes.0 != Average::Rows {
            return self.of_counts(&|label| format!("label {label}"), &sets.counts_by_label());
        }
        let of_row = |(counts, share)| Ok(share * self.of_class(&format_args!("a row's labels"), &counts)?);
        Ok(RunningSum::of(sets.counts_by_row().map(of_row).collect::<Result<Vec<_>>>()?).min(1.0))
    }

    #[inline(never)]
    pub(super) fn holds_on<Y: Label>(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
        if is_multi_label(sides.held_out().truth) {
            return match self.classes.0 {
                Average::Rows => sides.suit_a_mean(),
                average => sides.have_labels(average != Average::Micro),
            };
        }
        match (self.classes.0, self.ratio) {
            // Each of these equals accuracy.
            (Average::Micro, Ratio::Precision | Ratio::Recall | Ratio::FBeta(_))
            | (Average::Weighted, Ratio::Recall) => sides.suit_a_mean(),
            (Average::Micro, Ratio::Jaccard) => sides.have_rows(2),
            _ => sides.have_every_class(),
        }
    }

    /// The matrix must hold a row.
    pub(super) fn of_matrix<Y: Label>(&self, matrix: &ConfusionMatrix<Y>) -> Result<f64> {
        self.of_counts(&|class| format!("{:?}", matrix.classes()[class]), &matrix.scaled_counts())
    }

    /// `name` gives that of a class or a label, by its position.
    fn of_counts(&self, name: &dyn Fn(usize) -> String, all_counts: &[ClassCounts]) -> Result<f64> {
        let of_class = |class, counts| match self.ratio.value(counts) {
            Some(value) => Ok(value),
            None => self.of_class(&format_args!("{}", name(class)), counts),
        };
        let summed = ClassCounts::sum(all_counts);
        let weight_of: fn(&ClassCounts) -> f64 = match self.classes.0 {
            // The summed counts leave a ratio undefined only where it is so for every class.
            Average::Micro => return of_class(0, &summed),
            Average::Weighted if summed.support() == 0.0 => return self.or_stand_in("no row has any label"),
            Average::Rows => {
                return Err(error!(
                    Unsupported,
                    "an average over rows needs one `bool` for each label; use `Accuracy`"
                ));
            }
            Average::Macro => |_| 1.0,
            Average::Weighted => ClassCounts::support,
        };
        let mut sum = RunningSum::default();
        for (class, counts) in all_counts.iter().enumerate().filter(|(_, counts)| weight_of(counts) > 0.0) {
            sum.add(weight_of(counts) * of_class(class, counts)?);
        }
        Ok(sum.value() / RunningSum::of(all_counts.iter().map(weight_of)))
    }
}

impl ClassCounts {
    /// TP / (TP + FP).
    ///
    /// # Errors
    /// If no row is predicted as the class.
    pub fn precision(&self) -> Result<f64> {
        Ratio::Precision.of_counts(self)
    }

    /// TP / (TP + FN).
    ///
    /// # Errors
    /// If no row is of the class.
    pub fn recall(&self) -> Result<f64> {
        Ratio::Recall.of_counts(self)
    }

    /// Another name for [`recall`](Self::recall).
    ///
    /// # Errors
    /// If no row is of the class.
    pub fn true_positive_rate(&self) -> Result<f64> {
        self.recall()
    }

    /// FP / (FP + TN).
    ///
    /// # Errors
    /// If every row is of the class.
    pub fn false_positive_rate(&self) -> Result<f64> {
        Ratio::FalsePositiveRate.of_counts(self)
    }

    /// TN / (FP + TN).
    ///
    /// # Errors
    /// If every row is of the class.
    pub fn specificity(&self) -> Result<f64> {
        Ratio::Specificity.of_counts(self)
    }

    /// 2TP / (2TP + FP + FN).
    ///
    /// # Errors
    /// If no row is of the class or predicted as it.
    pub fn f1(&self) -> Result<f64> {
        Ratio::FBeta(1.0).of_counts(self)
    }
}

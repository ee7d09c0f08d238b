//! The four outcomes for one class against the rest.

use std::ops::Add;

use crate::metrics::sum::RunningSum;
use crate::metrics::weights::Weights;

/// How the rows fall for one class against all the others: their number, or their weight if they
/// have weights. [`ConfusionMatrix::of`](super::ConfusionMatrix::of) gives it.
///
/// ```
/// # use foldwise::prelude::*;
/// let counts = ConfusionMatrix::new(&[1, 1, 1, 1, 0, 0], &[1, 0, 0, 0, 1, 0])?.of(&1);
/// assert_eq!((counts.true_positives, counts.false_negatives), (1.0, 3.0));
/// assert_eq!((counts.precision()?, counts.recall()?), (0.5, 0.25));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ClassCounts {
    /// Of the class, and predicted so.
    pub true_positives: f64,
    /// Of another class, but predicted as this one.
    pub false_positives: f64,
    /// Of the class, but predicted as another.
    pub false_negatives: f64,
    /// Neither of the class nor predicted so.
    pub true_negatives: f64,
}

impl ClassCounts {
    /// The rows that are truly of the class.
    pub fn support(&self) -> f64 {
        self.true_positives + self.false_negatives
    }

    /// Counts one class straight from the rows, without listing the others.
    pub(super) fn tally<Y: PartialEq<C>, C>(class: &C, truth: &[Y], predicted: &[Y], weights: Weights<'_>) -> Self {
        let outcome = |row: usize| 2 * usize::from(truth[row] == *class) + usize::from(predicted[row] == *class);
        let [true_negatives, false_positives, false_negatives, true_positives] = if weights.are_given() {
            let mut sums = [RunningSum::default(); 4];
            weights.present().for_each(|(row, weight)| sums[outcome(row)].add(weight));
            sums.map(RunningSum::value)
        } else {
            let mut counts = [0_usize; 4];
            (0..truth.len()).for_each(|row| counts[outcome(row)] += 1);
            counts.map(|count| count as f64)
        };
        Self { true_positives, false_positives, false_negatives, true_negatives }
    }

    /// The rows that are truly of another class.
    pub(super) fn negatives(&self) -> f64 {
        self.false_positives + self.true_negatives
    }

    pub(super) fn predicted_positives(&self) -> f64 {
        self.true_positives + self.false_positives
    }

    pub(super) fn predicted_negatives(&self) -> f64 {
        self.false_negatives + self.true_negatives
    }

    pub(super) fn in_unit(&self, unit: f64) -> Self {
        self.combine(self, |count, _| count / unit)
    }

    pub(super) fn sum(all: &[Self]) -> Self {
        all.iter().fold(Self::default(), |sum, counts| sum.combine(counts, f64::add))
    }

    fn combine(&self, other: &Self, rule: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            true_positives: rule(self.true_positives, other.true_positives),
            false_positives: rule(self.false_positives, other.false_positives),
            false_negatives: rule(self.false_negatives, other.false_negatives),
            true_negatives: rule(self.true_negatives, other.true_negatives),
        }
    }
}

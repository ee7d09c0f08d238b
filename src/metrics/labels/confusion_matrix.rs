//! How often each class is taken for each other.

use std::collections::BTreeMap;

use ndarray::Array2;

use super::ClassCounts;
use crate::data::{Coded, Label};
use crate::error::{Result, ensure};
use crate::limits::ensure_fits;
use crate::metrics::sum::RunningSum;
use crate::metrics::weights::Weights;
use crate::order::inserted;
use crate::stats::binary_unit;

/// The rows of each true class, by the class that they were predicted as.
///
/// Counts are `f64`, since a row counts as its weight. The classes are those that are true or
/// predicted in a row whose weight is not 0. Only the pairs that occur are stored.
///
/// ```
/// # use foldwise::prelude::*;
/// let matrix = ConfusionMatrix::new(&["cat", "cat", "cat", "dog"], &["cat", "cat", "dog", "dog"])?;
/// assert_eq!(matrix.count(&"cat", &"dog"), 1.0);
/// assert_eq!(matrix.of(&"dog").precision()?, 0.5);
/// assert_eq!(
///     matrix.to_string(),
///     "true \\ predicted  cat  dog\n\
///      cat                 2    1\n\
///      dog                 0    1"
/// );
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ConfusionMatrix<Y> {
    pub(super) cells: Cells<Y>,
    /// One for each class.
    pub(super) counts: Vec<ClassCounts>,
}

/// A sparse square table, with true classes down and predicted ones across.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Cells<Y> {
    /// Ascending.
    pub(super) classes: Vec<Y>,
    /// By the positions of the true and the predicted class.
    pub(super) values: BTreeMap<(usize, usize), f64>,
}

impl<Y> Cells<Y> {
    fn position<C: ?Sized>(&self, class: &C) -> Option<usize>
    where
        Y: PartialEq<C>,
    {
        self.classes.iter().position(|known| known == class)
    }

    fn get<C: ?Sized>(&self, truth: &C, predicted: &C) -> f64
    where
        Y: PartialEq<C>,
    {
        self.position(truth)
            .zip(self.position(predicted))
            .and_then(|cell| self.values.get(&cell).copied())
            .unwrap_or(0.0)
    }

    fn pairs(&self) -> impl Iterator<Item = (&Y, &Y, f64)> + Clone {
        self.values.iter().map(|(&(truth, predicted), &value)| (&self.classes[truth], &self.classes[predicted], value))
    }

    fn to_array(&self) -> Result<Array2<f64>> {
        let shape = [self.classes.len(); 2];
        ensure_fits::<f64>(&shape, "the confusion matrix as an array", "look up the classes that you need")?;
        let mut array = Array2::zeros(shape);
        self.values.iter().for_each(|(&cell, &value)| array[cell] = value);
        Ok(array)
    }
}

impl<Y: Label> ConfusionMatrix<Y> {
    /// Counts the rows of two plain slices: the truth first.
    ///
    /// # Errors
    /// If the lengths differ, or there are no rows.
    pub fn new(truth: &[Y], predicted: &[Y]) -> Result<Self> {
        Self::checked(truth, predicted, None)
    }

    /// Counts each row as its weight.
    ///
    /// # Errors
    /// If the lengths differ, a weight is negative or not finite, or no row has any weight.
    pub fn weighted(truth: &[Y], predicted: &[Y], weights: &[f64]) -> Result<Self> {
        Self::checked(truth, predicted, Some(weights))
    }

    pub(super) fn checked(truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<Self> {
        Weights::checked(truth.len(), predicted.len(), weights)?;
        Ok(Self::tally(truth, predicted, weights))
    }

    /// For a metric over all classes, which would take each combination of several labels for a class.
    pub(super) fn of_single_labels(truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<Self> {
        let matrix = Self::checked(truth, predicted, weights)?;
        // Lists and sets are `Ord` like any label, and only their printed form tells them apart.
        let first = format!("{:?}", truth[0]);
        ensure!(
            !first.starts_with(['[', '{']),
            Unsupported,
            "the target {first} holds several labels, and this metric takes one class a row; give one `bool` a label \
             and use an average such as `F1::micro_average()`, use `Accuracy` for exact matches, or wrap the target in a struct if each combination is a class"
        );
        Ok(matrix)
    }

    /// From slices of one length, and valid weights. If those are all 0, it has no classes.
    #[inline(never)]
    pub(crate) fn tally(truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Self {
        let rows: Vec<usize> =
            (0..truth.len()).filter(|&row| weights.is_none_or(|weights| weights[row] > 0.0)).collect();
        let labels: Vec<&Y> = rows.iter().flat_map(|&row| [&truth[row], &predicted[row]]).collect();
        let Coded { distinct, codes } = Coded::new(&labels);
        let values = weight_by_pair(&codes, &rows, weights);
        let counts = counts_by_class(distinct.len(), &values);
        Self { cells: Cells { classes: distinct.into_iter().cloned().collect(), values }, counts }
    }
}

/// `codes` has the true class and the predicted one for each of these rows.
fn weight_by_pair(codes: &[usize], rows: &[usize], weights: Option<&[f64]>) -> BTreeMap<(usize, usize), f64> {
    let mut sums: BTreeMap<(usize, usize), RunningSum> = BTreeMap::new();
    for (pair, &row) in codes.chunks(2).zip(rows) {
        sums.entry((pair[0], pair[1])).or_default().add(weights.map_or(1.0, |weights| weights[row]));
    }
    inserted(sums.into_iter().map(|(pair, sum)| (pair, sum.value())))
}

impl<Y> ConfusionMatrix<Y> {
    /// Each true and predicted class that occur together, with their count.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&Y, &Y, f64)> + Clone {
        self.cells.pairs()
    }

    /// One for each class.
    #[cfg(feature = "tables")]
    pub(crate) fn class_counts(&self) -> &[ClassCounts] {
        &self.counts
    }

    /// The classes, in ascending order.
    pub fn classes(&self) -> &[Y] {
        &self.cells.classes
    }

    /// The rows of the class `truth` that were predicted as the class `predicted`.
    pub fn count<C: ?Sized>(&self, truth: &C, predicted: &C) -> f64
    where
        Y: PartialEq<C>,
    {
        self.cells.get(truth, predicted)
    }

    /// All rows.
    pub fn total(&self) -> f64 {
        RunningSum::of(self.counts.iter().map(ClassCounts::support))
    }

    /// The true and false positives and negatives of one class, and the rates that follow from them.
    /// For a class that does not occur, every row is a true negative.
    pub fn of<C: ?Sized>(&self, class: &C) -> ClassCounts
    where
        Y: PartialEq<C>,
    {
        let absent = || ClassCounts { true_negatives: self.total(), ..ClassCounts::default() };
        self.cells.position(class).map_or_else(absent, |position| self.counts[position])
    }

    /// The share of rows on the diagonal.
    ///
    /// # Errors
    /// If every held-out row had weight 0.
    pub fn accuracy(&self) -> Result<f64> {
        ensure!(!self.counts.is_empty(), Undefined, "every row has weight 0; drop such rows before splitting");
        Ok(RunningSum::of(self.counts.iter().map(|class| class.true_positives)) / self.total())
    }

    /// One row a true class and one column a predicted class, in the order of [`classes`](Self::classes).
    ///
    /// # Errors
    /// If there are so many classes that the array would not fit in memory.
    pub fn to_array(&self) -> Result<Array2<f64>> {
        self.cells.to_array()
    }

    /// The counts as shares of their row, their column or the whole.
    pub fn normalized(&self, by: Normalize) -> NormalizedMatrix<Y>
    where
        Y: Clone,
    {
        let (mut cells, total) = (self.cells.clone(), self.total());
        for (&(truth, predicted), value) in &mut cells.values {
            *value /= match by {
                Normalize::ByTruth => self.counts[truth].support(),
                Normalize::ByPrediction => self.counts[predicted].predicted_positives(),
                Normalize::ByTotal => total,
            };
        }
        NormalizedMatrix(cells)
    }

    /// Each class's counts, in a unit near the total, so that their sums and products stay in range.
    pub(super) fn scaled_counts(&self) -> Vec<ClassCounts> {
        let unit = binary_unit(self.total());
        self.counts.iter().map(|counts| counts.in_unit(unit)).collect()
    }
}

pub(super) fn counts_by_class(classes: usize, cells: &BTreeMap<(usize, usize), f64>) -> Vec<ClassCounts> {
    let mut counts = vec![ClassCounts::default(); classes];
    for (&(truth, predicted), &value) in cells {
        if truth == predicted {
            counts[truth].true_positives = value;
        } else {
            counts[truth].false_negatives += value;
            counts[predicted].false_positives += value;
        }
    }
    let truly_other = sums_of_others(counts.iter().map(ClassCounts::support).collect());
    let predicted_other = sums_of_others(counts.iter().map(ClassCounts::predicted_positives).collect());
    for ((class, truly), predicted) in counts.iter_mut().zip(truly_other).zip(predicted_other) {
        // Both differences are the true negatives. That of the smaller numbers cancels less.
        let rest = if truly <= predicted { truly - class.false_positives } else { predicted - class.false_negatives };
        class.true_negatives = rest.max(0.0);
    }
    counts
}

/// For each value, the sum of all the others. Subtracting it from the total would lose those
/// next to one that dominates.
fn sums_of_others(values: Vec<f64>) -> Vec<f64> {
    let mut sums = vec![0.0; values.len()];
    let (mut before, mut after) = (RunningSum::default(), RunningSum::default());
    for (forward, backward) in (0..values.len()).zip((0..values.len()).rev()) {
        sums[forward] += before.value();
        before.add(values[forward]);
        sums[backward] += after.value();
        after.add(values[backward]);
    }
    sums
}

/// What the counts of a [`NormalizedMatrix`] are shares of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Normalize {
    /// The rows of their true class, which puts recall on the diagonal.
    ByTruth,
    /// The rows predicted as their class, which puts precision on the diagonal.
    ByPrediction,
    /// All rows.
    ByTotal,
}

/// A confusion matrix of shares, which prints as a table. A pair that never occurs has share 0.
///
/// ```
/// # use foldwise::prelude::*;
/// let shares = ConfusionMatrix::new(&[0, 0, 0, 0, 1], &[0, 0, 0, 1, 1])?.normalized(Normalize::ByTruth);
/// assert_eq!(shares.share(&0, &1), 0.25);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct NormalizedMatrix<Y>(pub(super) Cells<Y>);

impl<Y> NormalizedMatrix<Y> {
    #[cfg(feature = "tables")]
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&Y, &Y, f64)> + Clone {
        self.0.pairs()
    }

    /// The classes, in ascending order.
    pub fn classes(&self) -> &[Y] {
        &self.0.classes
    }

    /// The share that the rows of the class `truth` predicted as the class `predicted` make up.
    pub fn share<C: ?Sized>(&self, truth: &C, predicted: &C) -> f64
    where
        Y: PartialEq<C>,
    {
        self.0.get(truth, predicted)
    }

    /// One row a true class and one column a predicted class, in the order of [`classes`](Self::classes).
    ///
    /// # Errors
    /// If there are so many classes that the array would not fit in memory.
    pub fn to_array(&self) -> Result<Array2<f64>> {
        self.0.to_array()
    }
}

//! Targets with one `bool` for each of several labels.

use std::fmt::Debug;

use super::{ClassCounts, ConfusionMatrix};
use crate::data::{Label, Predictions};
use crate::error::{Result, ensure, error};
use crate::metrics::scorer::range_and_needs;
use crate::metrics::sum::RunningSum;
use crate::metrics::{Goal, Scorer, Side, TestSides};

/// A target's flags, if it is a list of them. Such a list is a [`Label`] like any other, so no bound can tell it
/// apart, and only its printed form does.
fn flags(target: &impl Debug) -> Option<Vec<bool>> {
    format!("{target:?}").strip_prefix('[')?.strip_suffix(']')?.split(", ").map(|flag| flag.parse().ok()).collect()
}

pub(crate) fn is_multi_label(truth: &[impl Debug]) -> bool {
    truth.first().and_then(flags).is_some()
}

/// The distinct pairs of true and predicted flags, each with its share of the rows. There is at least one.
pub(super) struct LabelSets(Vec<(Vec<bool>, Vec<bool>, f64)>);

impl LabelSets {
    pub(super) fn new<Y: Label>(truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<Self> {
        let matrix = ConfusionMatrix::checked(truth, predicted, weights)?;
        let (total, first) = (matrix.total(), &matrix.classes()[0]);
        let labels = flags(first).map_or(0, |flags| flags.len());
        let read = |target: &Y| {
            let unlike =
                || error!(InvalidData, "the target {target:?} is unlike {first:?}; give one `bool` for each label");
            flags(target).filter(|flags| flags.len() == labels).ok_or_else(unlike)
        };
        let sets = matrix.pairs().map(|(truth, predicted, count)| Ok((read(truth)?, read(predicted)?, count / total)));
        sets.collect::<Result<_>>().map(Self)
    }

    pub(super) fn counts_by_label(&self) -> Vec<ClassCounts> {
        let of_label =
            |label: usize| tally(self.0.iter().map(|(truth, said, share)| (truth[label], said[label], *share)));
        (0..self.0[0].0.len()).map(of_label).collect()
    }

    /// The counts over a row's labels, and the share of the rows that have them.
    pub(super) fn counts_by_row(&self) -> impl Iterator<Item = (ClassCounts, f64)> {
        self.0.iter().map(|(truth, said, share)| (tally(truth.iter().zip(said).map(|(&y, &p)| (y, p, 1.0))), *share))
    }
}

fn tally(outcomes: impl Iterator<Item = (bool, bool, f64)>) -> ClassCounts {
    let mut sums = [RunningSum::default(); 4];
    outcomes.for_each(|(truth, said, weight)| sums[2 * usize::from(truth) + usize::from(said)].add(weight));
    let [true_negatives, false_positives, false_negatives, true_positives] = sums.map(RunningSum::value);
    ClassCounts { true_positives, false_positives, false_negatives, true_negatives }
}

impl<Y: Label> TestSides<'_, Y> {
    /// Two rows, and some label; or `every` label that is held out anywhere.
    pub(super) fn have_labels(&self, every: bool) -> Vec<bool> {
        let labels_in = |side: &Side<'_, Y>| {
            let sets = side.classes().into_iter().filter_map(flags);
            let any = sets.reduce(|any, set| any.iter().zip(set).map(|(any, flag)| any | flag).collect());
            any.into_iter().flatten().filter(|&flag| flag).count()
        };
        let least = if every { labels_in(self.held_out()) } else { 1 };
        self.each(|side| side.counted().nth(1).is_some() && labels_in(side) >= least)
    }
}

/// For targets with one `bool` a label: the share of all the rows' labels that are predicted wrong.
///
/// [`Accuracy`](super::Accuracy) asks that a row has every label right, and averages such as
/// [`F1::micro_average`](super::F1::micro_average) go over the labels.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(HammingLoss.compute(&[[true, true], [true, false]], &[[true, false], [true, false]])?, 0.25);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct HammingLoss;

impl<Y: Label + AsRef<[bool]>> Scorer<Y> for HammingLoss {
    fn name(&self) -> String {
        "Hamming loss".into()
    }

    fn goal(&self) -> Goal {
        Goal::Minimize
    }

    range_and_needs!(0.0..=1.0, |_, sides| sides.suit_a_mean());

    fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
        let [truth, predicted] = [truth, predicted.labels()?].map(|all| all.iter().map(Y::as_ref).collect::<Vec<_>>());
        ensure!(!truth.iter().any(|flags| flags.is_empty()), InvalidData, "a target has no labels; give at least one");
        let counts = LabelSets::new(&truth, &predicted, weights)?.counts_by_label();
        Ok(RunningSum::of(counts.iter().map(|it| it.false_positives + it.false_negatives)) / counts.len() as f64)
    }
}

//! All that a model says about some rows, and which parts of that are wanted.

use std::ops::BitOr;

use ndarray::Array1;

use super::abridged::{Abridged, Standing, is_too_large_to_keep};
use super::{DecisionScores, Probabilities, Rows, Target};
use crate::error::{Error, Result, ensure, error};

/// Which kinds of prediction are asked for. Combine them with `|`.
///
/// A model gives those that it can; a scorer that then lacks what it needs says so.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wants {
    /// The predicted class or number.
    pub labels: bool,
    /// Each class's probability.
    pub probabilities: bool,
    /// Each class's raw score.
    pub decision_scores: bool,
}

impl Wants {
    /// The predicted class or number.
    pub const LABELS: Self = Self { labels: true, probabilities: false, decision_scores: false };
    /// Each class's probability.
    pub const PROBABILITIES: Self = Self { labels: false, probabilities: true, decision_scores: false };
    /// Each class's raw score.
    pub const DECISION_SCORES: Self = Self { labels: false, probabilities: false, decision_scores: true };
    /// Whatever the model can give.
    pub const ALL: Self = Self { labels: true, probabilities: true, decision_scores: true };
}

impl BitOr for Wants {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            labels: self.labels || other.labels,
            probabilities: self.probabilities || other.probabilities,
            decision_scores: self.decision_scores || other.decision_scores,
        }
    }
}

/// A model's labels, probabilities and decision scores for some rows. Any of them may be absent.
///
/// ```
/// # use foldwise::prelude::*;
/// let predictions = Predictions::from(vec!["cat", "dog"]);
/// assert_eq!(predictions.labels()?, ["cat", "dog"]);
/// assert!(predictions.probabilities().is_err());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Predictions<Y> {
    labels: Option<Vec<Y>>,
    // Boxed because leave-one-out moves one of these for every row.
    probabilities: Option<Box<Probabilities<Y>>>,
    decision_scores: Option<Box<DecisionScores<Y>>>,
    lost: Option<Box<Lost<Y>>>,
}

/// Why a table that the model can give is absent, and what remains of it.
#[derive(Debug, Clone)]
struct Lost<Y> {
    reason: Error,
    abridged: Option<Abridged<Y>>,
}

impl<Y: PartialEq> PartialEq for Lost<Y> {
    fn eq(&self, other: &Self) -> bool {
        self.reason.kind() == other.reason.kind() && self.abridged == other.abridged
    }
}

impl<Y> Predictions<Y> {
    /// Puts the parts together.
    pub fn new(
        labels: Option<Array1<Y>>,
        probabilities: Option<Probabilities<Y>>,
        decision_scores: Option<DecisionScores<Y>>,
    ) -> Self {
        Self {
            labels: labels.map(into_vec),
            probabilities: probabilities.map(Box::new),
            decision_scores: decision_scores.map(Box::new),
            lost: None,
        }
    }

    /// The predicted class or number of each row.
    ///
    /// # Errors
    /// If there are none.
    pub fn labels(&self) -> Result<&[Y]> {
        let missing = || error!(Unsupported, "no labels were predicted; ask for them with `Wants::LABELS`");
        self.labels.as_deref().ok_or_else(missing)
    }

    /// Each class's probability.
    ///
    /// # Errors
    /// If there are none.
    pub fn probabilities(&self) -> Result<&Probabilities<Y>> {
        self.probabilities.as_deref().ok_or_else(|| self.why_lost().unwrap_or_else(Self::no_probabilities))
    }

    /// Each class's raw score.
    ///
    /// # Errors
    /// If there are none.
    pub fn decision_scores(&self) -> Result<&DecisionScores<Y>> {
        self.decision_scores.as_deref().ok_or_else(|| self.why_lost().unwrap_or_else(Self::no_decision_scores))
    }

    /// Makes `reason` the error of whoever asks for a table that is absent.
    pub(crate) fn lacking(self, reason: Error) -> Self {
        let abridged = self.lost.and_then(|lost| lost.abridged);
        Self { lost: Some(Box::new(Lost { reason, abridged })), ..self }
    }

    pub(crate) fn with_labels_of(self, other: Self) -> Self {
        Self { labels: other.labels, ..self }
    }

    pub(crate) fn why_lost(&self) -> Option<Error> {
        self.lost.as_ref().map(|lost| lost.reason.clone())
    }

    fn abridged(&self) -> Option<&Abridged<Y>> {
        self.lost.as_ref()?.abridged.as_ref()
    }

    /// How this truth stood in each row, if the table that says so was too large to keep.
    pub(crate) fn standings(&self, truth: &[Y], needs_probabilities: bool) -> Option<&[Standing]>
    where
        Y: PartialEq,
    {
        let abridged = self.abridged().filter(|_| self.probabilities.is_none())?;
        (abridged.truth == truth && (abridged.of_probabilities || !needs_probabilities)).then_some(&abridged.standings)
    }

    /// The number of classes in the tables; 0 if there are none.
    pub(crate) fn class_count(&self) -> usize {
        let of_probabilities = self.probabilities.as_ref().map(|table| table.classes().len());
        of_probabilities.or(self.decision_scores.as_ref().map(|table| table.classes().len())).unwrap_or(0)
    }

    pub(crate) fn no_probabilities() -> crate::Error {
        error!(Unsupported, "the model gives no probabilities; implement `predict_proba`, or score its labels")
    }

    pub(crate) fn no_decision_scores() -> crate::Error {
        error!(Unsupported, "the model gives no decision scores; implement `decision_scores`, or score its labels")
    }

    /// Which parts are present.
    pub fn holds(&self) -> Wants {
        Wants {
            labels: self.labels.is_some(),
            probabilities: self.probabilities.is_some(),
            decision_scores: self.decision_scores.is_some(),
        }
    }

    /// Refuses a part that does not have one entry for each of `rows` rows.
    #[inline]
    pub(crate) fn ensure_rows(&self, rows: usize) -> Result<()> {
        let lengths = [
            self.labels.as_ref().map(Vec::len),
            self.probabilities.as_ref().map(|table| table.0.rows()),
            self.decision_scores.as_ref().map(|table| table.0.rows()),
        ];
        for length in lengths.into_iter().flatten() {
            ensure!(
                length == rows,
                InvalidOutput,
                "there are {rows} rows but {}; give one prediction for each row",
                crate::text::counted(length, "prediction")
            );
        }
        Ok(())
    }
}

impl<Y: Target> Predictions<Y> {
    /// The predictions at these positions, which the caller keeps in range.
    #[inline(never)]
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self {
            labels: self.labels.as_ref().map(|labels| labels.select_rows(rows, None)),
            probabilities: self.probabilities.as_ref().map(|table| Box::new(table.select(rows))),
            decision_scores: self.decision_scores.as_ref().map(|table| Box::new(table.select(rows))),
            lost: self.why_lost().map(|reason| {
                Box::new(Lost { reason, abridged: self.abridged().map(|abridged| abridged.select(rows)) })
            }),
        }
    }

    /// `None` unless there are probabilities that can be compacted.
    pub(super) fn compacted(self) -> Option<Self> {
        Some(Self { probabilities: Some(Box::new(self.probabilities?.compacted()?)), ..self })
    }

    /// What to keep of these predictions, which are for some of `all_rows` rows and have this `truth`.
    ///
    /// Of tables that are too large, that is probabilities that can be compacted, and the truth's standing.
    #[inline(never)]
    pub(crate) fn kept(self, truth: &[Y], all_rows: usize) -> Self {
        let classes = self.class_count();
        if !is_too_large_to_keep(all_rows, classes) {
            return self;
        }
        let reason = error!(
            TooLarge,
            "the scores of {classes} classes in {all_rows} rows were kept only as far as log loss, the Brier score \
             and top-k accuracy need them; use `cross_val_score`, `CrossValidation::in_full` or \
             `TestSet::evaluate_in_full`"
        );
        self.abridge(truth, reason)
    }

    /// Cuts every part down if one is, so that they can be scored together. A fold that lacks a class may have had
    /// room where the others had none.
    pub(crate) fn abridged_alike<'a>(parts: Vec<Self>, truth_of: impl Fn(usize) -> &'a [Y]) -> Vec<Self>
    where
        Y: 'a,
    {
        let Some(reason) = parts.iter().find_map(|part| part.abridged().and(part.why_lost())) else { return parts };
        let alike = |(index, part): (usize, Self)| match part.lost {
            Some(_) => part,
            None => part.abridge(truth_of(index), reason.clone()),
        };
        parts.into_iter().enumerate().map(alike).collect()
    }

    fn abridge(self, truth: &[Y], reason: Error) -> Self {
        let abridged = match (&self.probabilities, &self.decision_scores) {
            (Some(table), _) => Some(Abridged::new(&table.0, truth, true)),
            (None, scores) => scores.as_ref().map(|table| Abridged::new(&table.0, truth, false)),
        };
        let probabilities = self.probabilities.and_then(|table| table.compacted()).map(Box::new);
        Self { probabilities, decision_scores: None, lost: Some(Box::new(Lost { reason, abridged })), ..self }
    }

    /// One part after another. A kind of prediction is kept only if every part has it.
    #[inline(never)]
    pub(crate) fn stack(parts: &[Self]) -> Self {
        let labels: Option<Vec<&[Y]>> = parts.iter().map(|part| part.labels.as_deref()).collect();
        let probabilities = Probabilities::stack(parts.iter().map(|part| part.probabilities.as_deref()));
        let decision_scores = DecisionScores::stack(parts.iter().map(|part| part.decision_scores.as_deref()));
        let lost = parts
            .iter()
            .find_map(Self::why_lost)
            .map(|reason| Box::new(Lost { reason, abridged: Abridged::stack(parts.iter().map(Self::abridged)) }));
        Self { labels: labels.map(|labels| labels.concat()), lost, ..Self::new(None, probabilities, decision_scores) }
    }
}

#[inline(never)]
fn into_vec<Y>(array: Array1<Y>) -> Vec<Y> {
    if !array.is_standard_layout() {
        return array.into_iter().collect();
    }
    let length = array.len();
    let (mut values, offset) = array.into_raw_vec_and_offset();
    values.drain(..offset.unwrap_or(0));
    values.truncate(length);
    values
}

impl<Y> From<Vec<Y>> for Predictions<Y> {
    fn from(labels: Vec<Y>) -> Self {
        Self { labels: Some(labels), probabilities: None, decision_scores: None, lost: None }
    }
}

impl<Y> From<Array1<Y>> for Predictions<Y> {
    fn from(labels: Array1<Y>) -> Self {
        Self::new(Some(labels), None, None)
    }
}

impl<Y> From<Probabilities<Y>> for Predictions<Y> {
    fn from(probabilities: Probabilities<Y>) -> Self {
        Self::new(None, Some(probabilities), None)
    }
}

impl<Y> From<DecisionScores<Y>> for Predictions<Y> {
    fn from(decision_scores: DecisionScores<Y>) -> Self {
        Self::new(None, None, Some(decision_scores))
    }
}

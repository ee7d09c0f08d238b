//! All that a model says about some rows, and which parts of that are wanted.

use std::ops::BitOr;

use ndarray::Array1;

use super::{DecisionScores, Probabilities, Rows, Target};
use crate::error::{Result, ensure, error};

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
        self.probabilities.as_deref().ok_or_else(Self::no_probabilities)
    }

    /// Each class's raw score.
    ///
    /// # Errors
    /// If there are none.
    pub fn decision_scores(&self) -> Result<&DecisionScores<Y>> {
        self.decision_scores.as_deref().ok_or_else(Self::no_decision_scores)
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
            self.probabilities.as_ref().map(|table| table.values().nrows()),
            self.decision_scores.as_ref().map(|table| table.values().nrows()),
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
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self {
            labels: self.labels.as_ref().map(|labels| labels.select_rows(rows, None)),
            probabilities: self.probabilities.as_ref().map(|table| Box::new(table.select(rows))),
            decision_scores: self.decision_scores.as_ref().map(|table| Box::new(table.select(rows))),
        }
    }

    /// One part after another. A kind of prediction is kept only if every part has it.
    pub(crate) fn stack(parts: &[Self]) -> Self {
        let labels: Option<Vec<&[Y]>> = parts.iter().map(|part| part.labels.as_deref()).collect();
        let probabilities = Probabilities::stack(parts.iter().map(|part| part.probabilities.as_deref()));
        let decision_scores = DecisionScores::stack(parts.iter().map(|part| part.decision_scores.as_deref()));
        Self { labels: labels.map(|labels| labels.concat()), ..Self::new(None, probabilities, decision_scores) }
    }
}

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
        Self { labels: Some(labels), probabilities: None, decision_scores: None }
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

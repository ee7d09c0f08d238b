//! A classifier that decides by a threshold.

use ndarray::Array1;

use crate::data::{DecisionScores, Label, Predictions, Probabilities, RowKeys, Wants};
use crate::error::{Result, ensure};
use crate::estimator::{Model, predict_all_by_rows};

/// The output of a classifier that is compared with the threshold.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Scale {
    Probability,
    DecisionScore,
}

impl Scale {
    /// Probabilities if there are any.
    pub(super) fn of<Y>(predicted: &Predictions<Y>) -> Result<Self> {
        let holds = predicted.holds();
        ensure!(
            holds.probabilities || holds.decision_scores,
            Unsupported,
            "the model gives nothing to compare with a threshold; implement `predict_proba` or `decision_scores`"
        );
        Ok(if holds.probabilities { Self::Probability } else { Self::DecisionScore })
    }

    pub(super) fn read<Y: Label>(self, predicted: &Predictions<Y>, class: &Y) -> Result<Array1<f64>> {
        Ok(match self {
            Self::Probability => predicted.probabilities()?.of(class),
            Self::DecisionScore => predicted.decision_scores()?.of(class),
        })
    }

    /// Where an untuned classifier draws the line.
    pub(super) fn neutral(self) -> f64 {
        match self {
            Self::Probability => 0.5,
            Self::DecisionScore => 0.0,
        }
    }

    fn wants(self) -> Wants {
        match self {
            Self::Probability => Wants::PROBABILITIES,
            Self::DecisionScore => Wants::DECISION_SCORES,
        }
    }
}

/// A fitted [`ThresholdTuner`](crate::search::ThresholdTuner). Its probabilities and decision scores are the
/// classifier's own; only its labels differ.
#[derive(Debug, Clone, PartialEq)]
pub struct ThresholdModel<M, Y> {
    pub(super) model: M,
    /// The negative class, then the positive.
    pub(super) classes: [Y; 2],
    pub(super) scale: Scale,
    pub(super) threshold: f64,
    pub(super) score: f64,
}

impl<M, Y> ThresholdModel<M, Y> {
    /// The positive class is predicted where its probability, or else its decision score, is at
    /// least this.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// Whether the [`threshold`](Self::threshold) is a probability. Otherwise it is a decision score.
    pub fn is_on_probabilities(&self) -> bool {
        self.scale == Scale::Probability
    }

    /// The score of the inner held-out rows together, at the threshold. It is optimistic, since the
    /// threshold was chosen on them.
    pub fn best_score(&self) -> f64 {
        self.score
    }

    /// The classifier, refitted on all the rows.
    pub fn model(&self) -> &M {
        &self.model
    }
}

impl<M, Y: Label> ThresholdModel<M, Y> {
    fn decide(&self, predicted: &Predictions<Y>) -> Result<Array1<Y>> {
        let outputs = self.scale.read(predicted, &self.classes[1])?;
        Ok(outputs.mapv(|output| self.classes[usize::from(output >= self.threshold)].clone()))
    }
}

impl<X, Y: Label, M: Model<X, Y>> Model<X, Y> for ThresholdModel<M, Y> {
    fn predict(&self, x: &X) -> Result<Array1<Y>> {
        self.decide(&self.model.predict_all(x, self.scale.wants())?)
    }

    fn predict_proba(&self, x: &X) -> Result<Probabilities<Y>> {
        self.model.predict_proba(x)
    }

    fn decision_scores(&self, x: &X) -> Result<DecisionScores<Y>> {
        self.model.decision_scores(x)
    }

    crate::estimator::forward_model!(names of |this| this.model);

    predict_all_by_rows!(Y);

    fn predict_rows(&self, x: &X, keys: RowKeys<'_>, wants: Wants) -> Result<Predictions<Y>> {
        let inner = if wants.labels { Wants { labels: false, ..wants } | self.scale.wants() } else { wants };
        let predicted = keys.ask(&self.model, x, inner)?;
        Ok(Predictions::new(
            wants.labels.then(|| self.decide(&predicted)).transpose()?,
            predicted.probabilities().ok().filter(|_| wants.probabilities).cloned(),
            predicted.decision_scores().ok().filter(|_| wants.decision_scores).cloned(),
        ))
    }
}

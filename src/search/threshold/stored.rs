//! The stored form of a classifier with a tuned threshold.

use super::ThresholdModel;
use super::model::Scale;
use crate::data::Label;
use crate::error::{Result, ensure};
use crate::pipeline::WithClosures;
use crate::stored::{ensure_numbers, stored, stored_variants};

stored_variants!(Scale: Probability, DecisionScore);

stored! {
    ThresholdModel<M, Y: Label> holding M, Y;
    save |this| {
        model: M = this.model,
        negative: Y = this.classes[0],
        positive: Y = this.classes[1],
        scale: Scale = this.scale,
        threshold: f64 = this.threshold,
        score: f64 = this.score,
    }
    load {
        ensure!(negative != positive, Storage, "both classes are {positive:?}");
        ensure_numbers("threshold", &[threshold])?;
        ensure_numbers("score", &[score])?;
        Ok(Self { model, classes: [negative, positive], scale, threshold, score })
    }
}

impl<M: WithClosures<S>, Y, S> WithClosures<S> for ThresholdModel<M, Y> {
    fn with_closures(self, classifier: &S) -> Result<Self> {
        Ok(Self { model: self.model.with_closures(classifier)?, ..self })
    }
}

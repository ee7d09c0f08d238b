//! The stored form of a model that was stopped early.

use super::{EarlyStopping, EarlyStoppingModel};
use crate::error::{Result, ensure};
use crate::pipeline::WithClosures;
use crate::stored::{ensure_numbers, stored};

stored! {
    EarlyStoppingModel<M> holding M;
    save |this| { model: M = this.model, rounds: usize = this.rounds, scores: Vec<f64> = this.scores }
    load {
        ensure_numbers("scores", &scores)?;
        ensure!((1..=scores.len()).contains(&rounds), Storage, "`rounds` is {rounds}, which was never scored");
        Ok(Self { model, rounds, scores })
    }
}

impl<M: WithClosures<E>, E, S, C> WithClosures<EarlyStopping<E, S, C>> for EarlyStoppingModel<M> {
    fn with_closures(self, settings: &EarlyStopping<E, S, C>) -> Result<Self> {
        Ok(Self { model: self.model.with_closures(&settings.estimator)?, ..self })
    }
}

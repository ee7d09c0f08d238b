//! The stored forms of the baselines.

use super::{MeanModel, MostFrequentModel};
use crate::data::{Label, Real};
use crate::pipeline::WithClosures;
use crate::stored::{ensure_ascending, ensure_length, ensure_numbers, ensure_shares, stored};

stored! {
    MeanModel<Y: Real>;
    save |this| { mean: f64 = this.mean.widen() }
    load {
        let mean = Y::narrow(mean);
        ensure_numbers("mean", &[mean.widen()]).map(|()| Self { mean })
    }
}

stored! {
    MostFrequentModel<Y: Label> holding Y;
    save |this| { classes: Vec<Y> = this.classes, shares: Vec<f64> = this.shares }
    load {
        ensure_ascending("classes", &classes)?;
        ensure_length("shares", &shares, classes.len())?;
        ensure_shares("shares", &shares)?;
        Ok(Self { classes, shares })
    }
}

impl<S, Y> WithClosures<S> for MeanModel<Y> {}
impl<S, Y> WithClosures<S> for MostFrequentModel<Y> {}

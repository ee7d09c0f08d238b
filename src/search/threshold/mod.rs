//! Choosing where a two-class model's score turns into a decision.

mod model;
mod sweep;
mod tuner;

pub use model::ThresholdModel;
pub use tuner::ThresholdTuner;

//! Choosing where a two-class model's score turns into a decision.

mod model;
#[cfg(feature = "serde")]
mod stored;
mod sweep;
mod tuner;

pub use model::ThresholdModel;
pub use tuner::ThresholdTuner;

//! Ways to score predictions.

mod pooled;
mod scorer;

pub use pooled::Pooled;
pub(crate) use pooled::pooling_refused;
pub use scorer::{Goal, Pooling, Scorer};

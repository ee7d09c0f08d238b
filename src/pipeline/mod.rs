//! Steps and an estimator, fitted together inside each fold.

mod as_estimator;
mod as_transformer;
mod fitted;
mod memory;
pub(crate) mod numbered;
mod steps;
#[cfg(feature = "serde")]
mod stored;
mod unlike;

pub use fitted::{FittedPipeline, Tail};
pub use steps::{Append, End, Pipeline};
#[cfg(feature = "serde")]
pub use stored::WithClosures;

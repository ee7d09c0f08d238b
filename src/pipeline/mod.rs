//! Steps and an estimator, fitted together inside each fold.

mod as_estimator;
mod as_transformer;
mod fitted;
mod memory;
mod numbered;
mod steps;
#[cfg(feature = "serde")]
mod stored;
mod unlike;

#[cfg(any(clippy, not(debug_assertions)))]
pub(crate) use self::{fitted::transformed, numbered::Numbered};
pub use fitted::{FittedPipeline, Tail};
pub use steps::{Append, End, Pipeline};
#[cfg(feature = "serde")]
pub use stored::WithClosures;

//! Steps and an estimator, fitted together inside each fold.

mod as_estimator;
mod as_transformer;
mod fitted;
mod steps;

pub use fitted::FittedPipeline;
pub use steps::{End, Pipeline};

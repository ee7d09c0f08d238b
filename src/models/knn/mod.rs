//! Exact k-nearest-neighbour models.
//!
//! Equal training rows are merged into `points`. An `index` shortlists the points that may be near
//! a query; the `neighbourhood` ranks those by exact distance, in tiers of ties; and the `ballot`
//! counts their votes. None of these knows the caller's types, which `task` converts.

mod all_rows;
mod ballot;
mod classifier;
mod distance;
mod downdate;
mod estimator;
mod finder;
mod fitted;
mod index;
mod large_splits;
mod neighbourhood;
mod points;
mod questions;
mod regressor;
mod resolution;
mod settings;
mod shortcuts;
mod small_splits;
mod space;
mod sparse;
#[cfg(feature = "serde")]
mod stored;
mod task;
mod training;

pub use classifier::{KnnClassifier, KnnClassifierModel};
pub use distance::Distance;
pub use regressor::{KnnRegressor, KnnRegressorModel};
pub use settings::Weighting;

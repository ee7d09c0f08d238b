//! Exact k-nearest-neighbour models.
//!
//! Equal training rows are merged into `points`. An `index` shortlists the points that may be near
//! a query; the `neighbourhood` ranks those by exact distance, in tiers of ties; and the `ballot`
//! counts their votes. Only `task`, `classifier` and `regressor` know the caller's types.

mod ballot;
mod classifier;
mod distance;
mod downdate;
mod finder;
mod index;
mod leave_out;
mod neighbourhood;
mod points;
mod regressor;
mod settings;
mod sparse;
#[cfg(feature = "serde")]
mod stored;
mod task;
mod training;

pub use classifier::{KnnClassifier, KnnClassifierModel};
pub use distance::Distance;
pub use regressor::{KnnRegressor, KnnRegressorModel};
pub use settings::Weighting;

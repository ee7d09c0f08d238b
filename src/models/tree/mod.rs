//! Decision trees, grown greedily on columns that are sorted once.

mod choice;
mod class_impurity;
mod classifier;
mod columns;
mod grow;
mod methods;
mod nodes;
mod regressor;
mod sharing;
mod sorted;
mod squared_error;
#[cfg(feature = "serde")]
mod stored;
mod votes;

pub use class_impurity::Impurity;
pub use classifier::{TreeClassifier, TreeClassifierModel};
pub use regressor::{TreeRegressor, TreeRegressorModel};

/// Two sums count as equal if they differ by less than this share of their scale. Rounding, which
/// depends on the order of the rows, stays below it.
const TIE: f64 = 1e-11;

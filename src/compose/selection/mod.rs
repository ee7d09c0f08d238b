//! Steps that choose columns by cross-validating an estimator.

mod by_importance;
mod fitted;
mod stepwise;
mod subset;

pub use by_importance::ImportanceElimination;
pub use fitted::FittedSelection;
pub use stepwise::{ForwardSelection, RecursiveElimination};
pub use subset::Columnar;

//! Tuning: trying settings by cross-validation, and picking the best.

mod build;
mod candidates;
mod grid_search;
mod halving;
mod nested;
mod racing;
mod ranking;
mod reports;
mod run;
mod saving;
mod selection;
#[cfg(feature = "serde")]
mod stored;
mod table;
mod threshold;
mod tuned;
mod validation_curve;

pub use build::{OverBudget, OverRows};
pub use candidates::*;
pub use grid_search::GridSearch;
pub use halving::Halving;
pub use nested::{NestedCrossValidation, NestedScores, nested_cross_validate};
pub use racing::Racing;
pub use saving::Checkpointed;
pub use selection::Finalist;
pub use table::{Dropped, SearchRow, SearchTable};
pub use threshold::{ThresholdModel, ThresholdTuner};
pub use tuned::Tuned;
pub use validation_curve::{ValidationCurve, validation_curve};

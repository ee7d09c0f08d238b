//! Tuning: trying settings by cross-validation, and picking the best.

#[cfg(feature = "models")]
mod bayes;
mod candidates;
mod grid_search;
mod halving;
mod ledger;
mod nested;
mod racing;
mod ranking;
mod run;
mod selection;
mod settings;
#[cfg(feature = "serde")]
mod stored;
mod strategy;
mod table;
mod threshold;
mod trials;
mod tuned;
mod untyped;
mod validation_curve;

#[cfg(feature = "models")]
pub use bayes::{Bayes, BayesSearch, Draw};
pub use candidates::*;
pub use grid_search::{GridSearch, Schedule};
pub use halving::Halving;
pub use nested::{NestedCrossValidation, NestedScores, nested_cross_validate};
pub use racing::Racing;
#[cfg(feature = "compose")]
pub(crate) use ranking::ranked;
pub use selection::Finalist;
pub use settings::Search;
pub use strategy::{Strategy, Trials};
pub use table::{Dropped, SearchRow, SearchTable};
pub use threshold::{ThresholdModel, ThresholdTuner};
pub use tuned::Tuned;
pub use validation_curve::{ValidationCurve, validation_curve};

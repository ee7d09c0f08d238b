//! Tuning: trying settings by cross-validation, and picking the best.

mod build;
mod candidates;
mod grid_search;
mod halving;
mod racing;
mod ranking;
mod reports;
mod run;
mod selection;
mod table;
mod tuned;

pub use build::{OverBudget, OverRows};
pub use candidates::*;
pub use grid_search::GridSearch;
pub use halving::Halving;
pub use racing::Racing;
pub use selection::Finalist;
pub use table::{Dropped, SearchRow, SearchTable};
pub use tuned::Tuned;

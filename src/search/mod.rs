//! Tuning: trying settings by cross-validation, and picking the best.

mod grid;
mod grid_search;
mod table;
mod tuned;

pub use grid::{Candidates, Grid};
pub use grid_search::GridSearch;
pub use table::{SearchRow, SearchTable};
pub use tuned::Tuned;

//! Is one model better than another?

mod comparison;
mod scores;
mod table;

pub use comparison::Comparison;
pub use scores::compare;
pub use table::{ComparisonRow, ComparisonTable, compare_all};

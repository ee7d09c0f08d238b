//! Picking sets of columns, and joining what their steps make of them.

mod fields;
mod join;
mod start;
#[cfg(feature = "serde")]
mod stored;
mod subset;

pub use fields::{CategoricalFields, Fields, NumericFields};
pub use join::{FittedJoin, Join};
pub use start::Columns;
pub use subset::ColumnSubset;

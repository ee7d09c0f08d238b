//! Picking sets of columns, and joining what their steps make of them.

mod beside;
mod fields;
mod join;
mod picked;
mod start;
#[cfg(feature = "serde")]
mod stored;
mod subset;

pub use beside::{Beside, BranchOutput};
pub use fields::{CategoricalFields, Fields, NumericFields};
pub(super) use join::ensure_same_rows;
pub use join::{FittedJoin, Join};
pub use picked::{ColumnsOfKind, FromTable, PickedColumns};
pub use start::Columns;
pub use subset::ColumnSubset;

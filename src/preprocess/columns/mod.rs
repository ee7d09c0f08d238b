//! Picking sets of columns, and joining what their steps make of them.

mod beside;
mod fields;
mod join;
#[cfg(feature = "tables")]
mod picked;
mod start;
#[cfg(feature = "serde")]
mod stored;
mod subset;

pub use beside::{Beside, BranchOutput};
pub use fields::{CategoricalFields, Fields, NumericFields};
#[cfg(feature = "tables")]
pub(super) use join::ensure_same_rows;
pub use join::{FittedJoin, Join};
#[cfg(feature = "tables")]
pub use picked::{ColumnsOfKind, FromTable, PickedColumns};
pub use start::Columns;
pub use subset::ColumnSubset;

//! Turning categories into numbers.

mod categories;
mod identity;
mod inputs;
#[cfg(feature = "tables")]
mod of_table;
mod one_hot;
mod ordinal;
#[cfg(feature = "sparse")]
mod sparse_one_hot;
#[cfg(feature = "serde")]
mod stored;
mod target;
mod vocabulary;

pub use categories::{Categorical, Categories, CategoryColumn};
pub(super) use identity::{can_fill_gaps, plain_text};
pub use one_hot::{FittedOneHotEncoder, OneHotEncoder};
pub use ordinal::{FittedOrdinalEncoder, OrdinalEncoder};
#[cfg(feature = "sparse")]
pub use sparse_one_hot::FittedSparseOneHotEncoder;
pub use target::{FittedTargetEncoder, TargetEncoder};

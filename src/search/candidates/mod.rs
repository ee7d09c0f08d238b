//! Lists of settings to try.

mod grid;
mod list;
mod ranges;
mod record;
mod sample;
mod spacing;
mod unit_cube;

pub use grid::Grid;
pub use list::Candidates;
pub(super) use list::ensure_few_enough;
pub use ranges::{ParamRange, choice, integer, log_uniform, uniform};
pub use record::ParamsRecord;
pub use sample::RandomGrid;
#[cfg(feature = "models")]
pub(super) use {ranges::integer_ends, spacing::Interval};
// The grid macros expand in crates that may not depend on serde.
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use serde as __serde;
pub use spacing::{linspace, logspace};

#[doc(no_inline)]
pub use crate::random_grid;

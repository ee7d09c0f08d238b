//! Ways to score predictions.

mod closure;
mod labels;
mod needs;
mod of_class;
mod pooled;
mod regression;
mod relative;
mod scorer;
mod scores;
mod sides;
#[cfg(feature = "serde")]
mod stored;
mod sum;
mod weights;
mod zero_division;

pub use closure::FnScorer;
pub use labels::*;
pub use of_class::OfClass;
pub use pooled::Pooled;
pub(crate) use pooled::pooling_refused;
pub use regression::*;
pub use relative::{Referenced, RelativeScorer};
pub(crate) use scorer::ensure_ranks;
pub use scorer::{Goal, Pooling, Scorer};
pub use scores::*;
pub use sides::{Side, TestSides};
#[cfg(all(feature = "sparse", feature = "models"))]
pub(crate) use sum::RunningSum;
pub use zero_division::ZeroDivision;

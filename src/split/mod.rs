//! Ways to cut rows into training and test sides.

#[cfg(feature = "compose")]
mod bags;
mod balance;
mod bootstrap;
mod check;
mod combinations;
mod deal;
mod hold_out;
mod inner;
mod k_fold;
mod known;
mod layout;
mod leave_out;
mod overlap;
mod paths;
mod predefined;
mod quotas;
mod shuffling;
mod size;
mod spatial;
mod splits;
mod splitter;
#[cfg(feature = "serde")]
mod stored;
mod strata;
mod summary;
mod time;
mod units;
mod values;

#[cfg(feature = "compose")]
pub(crate) use bags::Bags;
pub use bootstrap::Bootstrap;
pub(crate) use combinations::combinations;
pub use hold_out::{HoldOut, Unstratified};
pub(crate) use inner::inner_splits;
pub use k_fold::{KFold, StratifiedKFold};
pub use leave_out::{LeaveOneOut, LeavePOut};
pub use predefined::PredefinedSplit;
pub use spatial::SpatialKFold;
pub use splits::{Split, Splits};
pub use splitter::Splitter;
pub use strata::{ByClass, ByQuantiles};
pub use time::{CombinatorialPurgedKFold, Latest, PurgedKFold, Span, TimeSeriesSplit};
pub use values::ByValues;

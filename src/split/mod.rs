//! Ways to cut rows into training and test sides.

mod balance;
mod bootstrap;
mod check;
mod deal;
mod hold_out;
mod inner;
mod k_fold;
mod layout;
mod leave_out;
mod predefined;
mod quotas;
mod shuffling;
mod size;
mod splits;
mod splitter;
#[cfg(feature = "serde")]
mod stored;
mod strata;
mod summary;
mod time;
mod units;

pub use bootstrap::Bootstrap;
pub use hold_out::{HoldOut, Unstratified};
pub(crate) use inner::inner_splits;
pub use k_fold::{KFold, StratifiedKFold};
pub use leave_out::{LeaveOneOut, LeavePOut};
pub use predefined::PredefinedSplit;
pub use splits::{Split, Splits};
pub use splitter::Splitter;
pub use strata::{ByClass, ByQuantiles};
pub use time::{Latest, PurgedKFold, Span, TimeSeriesSplit};

//! Turning a whole table into numbers.

mod calendar;
mod encoder;
mod part;
#[cfg(feature = "serde")]
mod stored;

pub use calendar::{CalendarParts, FittedCalendarParts};
pub use encoder::{FittedTableEncoder, TableEncoder};

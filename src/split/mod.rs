//! Ways to cut rows into training and test sides.

mod check;
mod k_fold;
mod splits;
mod splitter;

pub use k_fold::*;
pub use splits::{Split, Splits};
pub use splitter::Splitter;

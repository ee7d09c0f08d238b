//! How sure a score on some tested rows is, and the difference of two such scores.

mod rows;
mod sampling_error;
mod verdict;

pub(super) use rows::Tested;
pub use verdict::compare_verdicts;

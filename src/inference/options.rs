//! What the builders share: settings with one value a row, the seed, and the opt-out on time.

use crate::data::Coded;
use crate::error::{Result, ensure};
use crate::text::counted;

/// Each value's rank among the distinct values.
pub(super) fn codes<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<usize> {
    Coded::new(&listed(values).iter().collect::<Vec<_>>()).codes
}

/// The values, or none if they never end, which [`ensure_one_a_row`] then refuses.
pub(super) fn listed<T>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    crate::data::listed(values.into_iter()).unwrap_or_default()
}

/// Refuses a `setting` that does not have one value for each row.
pub(super) fn ensure_one_a_row<T>(values: Option<&[T]>, rows: usize, setting: &str) -> Result<()> {
    let given = values.map_or(rows, <[T]>::len);
    let given_text = if given == 0 { "is empty or endless".into() } else { format!("has {}", counted(given, "value")) };
    ensure!(given == rows, InvalidData, "there are {rows} rows but `{setting}` {given_text}; give one value for each");
    Ok(())
}

/// The builder methods for a struct with `seed: u64` and `ignoring_time: bool` fields.
macro_rules! draw_methods {
    () => {
        /// Changes the seed of the random draws.
        #[must_use]
        pub fn seed(mut self, seed: u64) -> Self {
            self.seed = seed;
            self
        }

        /// Declares that the rows are independent although they have times, which are otherwise heeded or refused.
        #[must_use]
        pub fn ignoring_time(mut self) -> Self {
            self.ignoring_time = true;
            self
        }
    };
}

pub(super) use draw_methods;

//! What a search accepts as its candidates.

use crate::error::{Result, ensure};

/// The most candidates that one search takes.
const MAX_CANDIDATES: usize = 1_000_000;

/// Settings for a search to try: a [`Grid`](crate::search::Grid), a [`RandomGrid`](crate::search::RandomGrid), or
/// anything iterable.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!((1..=3).into_candidates()?, [1, 2, 3]);
/// assert_eq!((1u64..).into_candidates().unwrap_err().kind(), ErrorKind::TooLarge);
/// # Ok::<(), foldwise::Error>(())
/// ```
pub trait Candidates: Sized {
    /// One candidate's settings.
    type Params;

    /// The whole list, which may be empty.
    ///
    /// # Errors
    /// If it is longer than a million, or was made from a bad range.
    fn into_list(self) -> Result<Vec<Self::Params>>;

    /// The whole list, as a search takes it.
    ///
    /// # Errors
    /// As for [`into_list`](Self::into_list), and if it is empty.
    fn into_candidates(self) -> Result<Vec<Self::Params>> {
        let candidates = self.into_list()?;
        ensure!(
            !candidates.is_empty(),
            InvalidSetting,
            "there are no candidates; give at least one, put a range's low end first, and check any filter"
        );
        Ok(candidates)
    }
}

impl<I: IntoIterator> Candidates for I {
    type Params = I::Item;

    fn into_list(self) -> Result<Vec<I::Item>> {
        let candidates = self.into_iter();
        ensure_few_enough(candidates.size_hint().0)?;
        // The iterator may be endless without saying so.
        let candidates: Vec<_> = candidates.take(MAX_CANDIDATES + 1).collect();
        ensure_few_enough(candidates.len()).map(|()| candidates)
    }
}

pub(crate) fn ensure_few_enough(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_CANDIDATES,
        TooLarge,
        "there are {count} or more candidates, past the limit of {MAX_CANDIDATES}; use fewer values, or sample \
         some with `random_grid!`"
    );
    Ok(())
}

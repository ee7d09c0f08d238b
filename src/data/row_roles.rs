//! What rows know of one another, so that resampling any [`Rows`](super::Rows) can obey it.

/// Each part has one entry a row.
#[derive(Debug, Clone, Copy, Default)]
pub struct RowRoles<'a> {
    pub(crate) groups: Option<&'a [usize]>,
    pub(crate) copies: Option<&'a [usize]>,
    pub(crate) times: Option<&'a [i64]>,
    pub(crate) weights: Option<&'a [f64]>,
}

//! What splits remember of their rows, for printing.

use std::fmt;
use std::sync::Arc;

use super::strata::Strata;

/// What the splitter knew of the rows. It is only printed, so it has no part in equality.
#[derive(Clone, Default)]
pub(super) struct Known {
    pub(super) groups: Option<Arc<[u32]>>,
    pub(super) strata: Option<Arc<Strata>>,
    pub(super) seed: Option<u64>,
}

impl PartialEq for Known {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Known {}

impl fmt::Debug for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Known").finish_non_exhaustive()
    }
}

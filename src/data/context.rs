//! What a data set carries from the run that cut it out, so that inner runs need no routing.

use crate::random::mix;

/// The rules that a set of splits declares itself exempt from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Exemptions {
    pub(crate) groups: bool,
    pub(crate) time: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Context {
    pub(crate) seed: u64,
    /// The indices of the enclosing folds, outermost first.
    pub(crate) path: Vec<usize>,
    /// Those of the innermost enclosing splits: they say which question the user asks of data that
    /// has both groups and times.
    pub(crate) exemptions: Exemptions,
}

impl Context {
    /// The context of a fit in one fold of a run over data with this context.
    pub(crate) fn in_fold(&self, fold: usize, exemptions: Exemptions) -> Self {
        Self { seed: mix(self.seed, fold as u64), path: [&self.path[..], &[fold]].concat(), exemptions }
    }
}

//! What a data set carries from the run that cut it out, so that inner runs need no routing.

use std::any::Any;
use std::sync::{Arc, Weak};

use super::{PausedFits, SharedValues};
use crate::error::Result;
use crate::random::mix;

/// The rules that a set of splits declares itself exempt from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Exemptions {
    pub(crate) groups: bool,
    pub(crate) time: bool,
}

/// The run that a fit is part of.
pub(crate) trait EnclosingRun: Any + Send + Sync {
    fn is_stopped(&self) -> bool;
    fn paused(&self) -> &PausedFits;
    fn shared(&self) -> &SharedValues;
}

/// The processes that all hold this data, and share its fits.
pub(crate) trait Ranks: Send + Sync {
    fn rank(&self) -> usize;
    fn count(&self) -> usize;
    /// Waits for every rank to call this, and gives all their messages in rank order.
    fn exchange(&self, message: &str) -> Result<Vec<String>>;
}

#[derive(Clone, Default)]
pub(crate) struct Context {
    pub(crate) seed: u64,
    /// The indices of the enclosing folds, outermost first.
    pub(crate) path: Vec<usize>,
    /// What sets this fit's files apart from those of every other fit of the enclosing runs.
    pub(crate) file_suffix: Vec<(&'static str, usize)>,
    /// Those of the innermost enclosing splits: they say which question the user asks of data that
    /// has both groups and times.
    pub(crate) exemptions: Exemptions,
    /// Weak, since a model may keep its training set after the run has ended.
    pub(crate) run: Option<Weak<dyn EnclosingRun>>,
    pub(crate) ranks: Option<Arc<dyn Ranks>>,
}

impl Context {
    /// The context of a fit in one fold of a run over data with this context.
    pub(crate) fn in_fold(&self, fold: usize, exemptions: Exemptions) -> Self {
        Self {
            seed: mix(self.seed, fold as u64),
            path: [&self.path[..], &[fold]].concat(),
            file_suffix: [&self.file_suffix[..], &[("fold", fold + 1)]].concat(),
            exemptions,
            run: self.run.clone(),
            ranks: self.ranks.clone(),
        }
    }

    pub(crate) fn enclosing_run(&self) -> Option<Arc<dyn EnclosingRun>> {
        self.run.as_ref()?.upgrade()
    }
}

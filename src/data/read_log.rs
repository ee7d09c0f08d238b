//! The log in which a data set notes who has read its targets.

use std::fmt;
use std::panic::Location;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

#[derive(Clone, PartialEq)]
pub(super) enum Reader {
    /// A step, with the name of its fitted type. A model that holds one keeps it to itself.
    Step {
        name: String,
        fitted: &'static str,
        is_in_model: bool,
    },
    Code(&'static Location<'static>),
}

/// That something has read the targets of some rows.
#[derive(Clone)]
pub(super) struct Read {
    pub(super) reader: Reader,
    /// By row number. `None` for all the rows that the log is of.
    pub(super) rows: Option<Arc<Vec<bool>>>,
}

impl Read {
    pub(super) fn covers(&self, number: usize) -> bool {
        self.rows.as_ref().is_none_or(|rows| rows.get(number) == Some(&true))
    }
}

#[derive(Default)]
pub(super) struct Log {
    /// Whether anything at all has read a target, this crate's models included.
    pub(super) is_read: AtomicBool,
    pub(super) reads: Mutex<Vec<Read>>,
    pub(super) enclosing: Option<Arc<Log>>,
}

/// One data set's way to its log, which its clones and parts share.
#[derive(Default)]
pub(super) struct Watch {
    pub(super) log: Arc<Log>,
    /// Whether it may lack some of the rows that the log is of.
    pub(super) is_part: bool,
    /// Spares a loop over `y()` the lock.
    pub(super) is_logged: AtomicBool,
}

impl Clone for Watch {
    fn clone(&self) -> Self {
        Self { log: self.log.clone(), is_part: self.is_part, is_logged: AtomicBool::new(false) }
    }
}

impl Watch {
    pub(super) fn of_part(&self) -> Self {
        Self { is_part: true, ..self.clone() }
    }
}

impl fmt::Display for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REMEDY: &str = "move it inside, as in `Pipeline::new(step).then(model)`, and hand that pipeline to \
                              the cross-validation, search or tuner, so that each fold refits it";
        match self {
            Self::Step { name, .. } => {
                write!(f, "{name} has learned from the targets of the rows that would be held out here; {REMEDY}")
            }
            Self::Code(place) => write!(
                f,
                "these features were made after {place} read the targets of the rows that would be held out here; if \
                 a step did that, {REMEDY}; if they owe the targets nothing, make them with an `FnStep`"
            ),
        }
    }
}

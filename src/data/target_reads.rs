//! Who has read which rows' targets, so that features made with that knowledge are never split.
//!
//! A step declares nothing. It is fitted on a data set with a log of its own, and if the log shows
//! a read, the step's output is marked. Outside a fit, the log notes where the caller's code reads.

use std::any::type_name;
use std::fmt;
use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Dataset;
use crate::error::{Result, error};
use crate::parallel::lock;

#[derive(Clone, PartialEq)]
enum Reader {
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
    reader: Reader,
    /// By row number. `None` for all the rows that the log is of.
    rows: Option<Arc<Vec<bool>>>,
}

impl Read {
    fn covers(&self, number: usize) -> bool {
        self.rows.as_ref().is_none_or(|rows| rows.get(number) == Some(&true))
    }
}

#[derive(Default)]
struct Log {
    /// Whether anything at all has read a target, this crate's models included.
    is_read: AtomicBool,
    reads: Mutex<Vec<Read>>,
    enclosing: Option<Arc<Log>>,
}

/// One data set's way to its log, which its clones and parts share.
#[derive(Default)]
pub(super) struct Watch {
    log: Arc<Log>,
    /// Whether it may lack some of the rows that the log is of.
    is_part: bool,
    /// Spares a loop over `y()` the lock.
    is_logged: AtomicBool,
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

/// This crate's models read targets too, but hand out no features.
fn is_in_this_crate(place: &Location<'_>) -> bool {
    const SOURCES: &str = file!().split_at(file!().len() - "data/target_reads.rs".len()).0;
    place.file().starts_with(SOURCES)
}

impl<X, Y> Dataset<X, Y> {
    #[inline]
    pub(super) fn note_read(&self, place: &'static Location<'static>) {
        let watch = &self.roles.watch;
        let mut log = Some(&watch.log);
        while let Some(unread) = log.filter(|log| !log.is_read.load(Relaxed)) {
            unread.is_read.store(true, Relaxed);
            log = unread.enclosing.as_ref();
        }
        if !is_in_this_crate(place) && !watch.is_logged.load(Relaxed) {
            watch.is_logged.store(true, Relaxed);
            self.log(Reader::Code(place));
        }
    }

    /// Notes that a step, whose fitted form is a `Fitted`, has learned from these rows' targets.
    pub(crate) fn note_step<Fitted>(&self, name: impl Into<String>, is_in_model: bool) {
        self.log(Reader::Step { name: name.into(), fitted: type_name::<Fitted>(), is_in_model });
    }

    fn log(&self, reader: Reader) {
        let Watch { log, is_part, .. } = &self.roles.watch;
        let mut reads = lock(&log.reads);
        let index = reads.iter().position(|read| read.reader == reader).unwrap_or_else(|| {
            reads.push(Read { reader, rows: Some(Arc::default()) });
            reads.len() - 1
        });
        match &mut reads[index].rows {
            Some(rows) if *is_part => {
                let rows = Arc::make_mut(rows);
                for number in (0..self.len()).map(|row| self.number_of(row)) {
                    rows.resize(rows.len().max(number + 1), false);
                    rows[number] = true;
                }
            }
            rows => *rows = None,
        }
    }

    /// The same data with a log of its own, to hand to one fit.
    pub(crate) fn watched(&self) -> Self {
        self.clone().into_watched()
    }

    pub(crate) fn into_watched(mut self) -> Self {
        let log = Log { enclosing: Some(self.roles.watch.log), ..Log::default() };
        self.roles.watch = Watch { log: Arc::new(log), ..Watch::default() };
        self
    }

    /// Whether anything has read a target since [`watched`](Self::watched).
    pub(crate) fn is_read(&self) -> bool {
        self.roles.watch.log.is_read.load(Relaxed)
    }

    /// What a step made of this data, back in this data's run. `reader` names the step if it read targets.
    ///
    /// A step that builds its output from nothing must not cut the later ones off.
    pub(crate) fn adopt<Z>(&self, mut output: Dataset<Z, Y>, reader: Option<String>) -> Dataset<Z, Y> {
        let step = |name| Read { reader: Reader::Step { name, fitted: "", is_in_model: false }, rows: None };
        output.roles.informed_by = self.roles.informed_by.iter().cloned().chain(reader.map(step)).collect();
        let watch = &self.roles.watch;
        output.roles.watch = if output.len() == self.len() { watch.clone() } else { watch.of_part() };
        output.with_context(self.context().clone())
    }

    /// Runs a step's fit, observes whether it reads the targets, and marks its output if so.
    pub(crate) fn fit_step<Fitted, Z>(
        &self,
        name: impl FnOnce() -> String,
        is_in_model: bool,
        fit: impl FnOnce(&Self) -> Result<(Fitted, Dataset<Z, Y>)>,
    ) -> Result<(Fitted, Dataset<Z, Y>)> {
        let watched = self.watched();
        let (fitted, output) = fit(&watched)?;
        let reader = watched.is_read().then(name);
        reader.iter().for_each(|name| self.note_step::<Fitted>(name, is_in_model));
        Ok((fitted, self.adopt(output, reader)))
    }

    /// Marks features whose maker is unknown with every read of these rows that it could draw on.
    pub(super) fn mark_reads(self) -> Self {
        self.mark(&|reader| !matches!(reader, Reader::Step { is_in_model: true, .. }))
    }

    /// Marks features that a `Fitted` made. This crate's steps note their own fits; of any other,
    /// it is only known that something read the targets.
    pub(crate) fn mark_reads_by<Fitted: ?Sized>(self) -> Self {
        let maker = type_name::<Fitted>();
        self.mark(&|reader| match reader {
            Reader::Step { fitted, .. } if maker.contains(fitted) => true,
            Reader::Step { is_in_model: true, .. } => false,
            _ => !maker.starts_with("foldwise::"),
        })
    }

    fn mark(mut self, counts: &dyn Fn(&Reader) -> bool) -> Self {
        let reads = lock(&self.roles.watch.log.reads).clone();
        for read in reads.into_iter().filter(|read| counts(&read.reader)) {
            self.roles.informed_by.retain(|earlier| earlier.reader != read.reader || earlier.rows.is_none());
            self.roles.informed_by.push(read);
        }
        self
    }

    /// Refuses to hold these rows out if their targets went into the features.
    pub(crate) fn ensure_unread(&self, held_out: impl Iterator<Item = usize> + Clone) -> Result<()> {
        let is_leak = |read: &&Read| held_out.clone().any(|row| read.covers(self.number_of(row)));
        self.roles.informed_by.iter().find(is_leak).map_or(Ok(()), |read| Err(error!(Leak, "{}", read.reader)))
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

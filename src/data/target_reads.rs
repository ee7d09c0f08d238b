//! Who has read which rows' targets, so that features made with that knowledge are never split.
//!
//! A step declares nothing. It is fitted on a data set with a log of its own, and if the log shows
//! a read, the step's output is marked. Outside a fit, the log notes where the caller's code reads.

use std::any::type_name;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Dataset;
use super::read_log::{Log, Read, Reader, Watch};
use crate::error::{Result, error};
use crate::parallel::lock;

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

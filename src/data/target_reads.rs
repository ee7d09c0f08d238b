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
use super::roles::Roles;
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
        self.roles.log(self.len(), reader);
    }

    /// The same data with a log of its own, to hand to one fit.
    pub(crate) fn watched(&self) -> Self {
        self.clone().into_watched()
    }

    pub(crate) fn into_watched(mut self) -> Self {
        self.roles.start_log();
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
        let has_all = output.len() == self.len();
        output.roles.join_run_of(&self.roles, has_all, reader);
        output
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
    pub(super) fn mark_reads(mut self) -> Self {
        self.roles.mark(None);
        self
    }

    /// Marks features that a `Fitted` made.
    pub(crate) fn mark_reads_by<Fitted: ?Sized>(mut self) -> Self {
        self.roles.mark(Some(type_name::<Fitted>()));
        self
    }

    /// Refuses to hold these rows out if their targets went into the features.
    pub(crate) fn ensure_unread(&self, held_out: &[usize]) -> Result<()> {
        self.roles.ensure_unread(held_out)
    }

    pub(crate) fn ensure_all_unread(&self) -> Result<()> {
        self.ensure_unread(&Vec::from_iter(0..self.len()))
    }
}

impl Roles {
    fn start_log(&mut self) {
        let log = Log { enclosing: Some(self.watch.log.clone()), ..Log::default() };
        self.watch = Watch { log: Arc::new(log), ..Watch::default() };
    }

    fn log(&self, rows: usize, reader: Reader) {
        let Watch { log, is_part, .. } = &self.watch;
        let mut reads = lock(&log.reads);
        let index = reads.iter().position(|read| read.reader == reader).unwrap_or_else(|| {
            reads.push(Read { reader, rows: Some(Arc::default()) });
            reads.len() - 1
        });
        match &mut reads[index].rows {
            Some(are_read) if *is_part => {
                let are_read = Arc::make_mut(are_read);
                for number in (0..rows).map(|row| self.number_of(row)) {
                    are_read.resize(are_read.len().max(number + 1), false);
                    are_read[number] = true;
                }
            }
            are_read => *are_read = None,
        }
    }

    fn join_run_of(&mut self, input: &Self, has_all_its_rows: bool, reader: Option<String>) {
        let step = |name| Read { reader: Reader::Step { name, fitted: "", is_in_model: false }, rows: None };
        self.informed_by = input.informed_by.iter().cloned().chain(reader.map(step)).collect();
        self.watch = if has_all_its_rows { input.watch.clone() } else { input.watch.of_part() };
        self.context = input.context.clone();
    }

    /// `maker` is the type that made the features, if that is known. This crate's steps note their own fits; of any
    /// other, it is only known that something read the targets.
    fn mark(&mut self, maker: Option<&str>) {
        let counts = |read: &Read| match read.reader {
            Reader::Step { fitted, .. } if maker.is_some_and(|maker| maker.contains(fitted)) => true,
            Reader::Step { is_in_model: true, .. } => false,
            _ => !maker.is_some_and(|maker| maker.starts_with("foldwise::")),
        };
        let reads = lock(&self.watch.log.reads).clone();
        for read in reads.into_iter().filter(counts) {
            self.informed_by.retain(|earlier| earlier.reader != read.reader || earlier.rows.is_none());
            self.informed_by.push(read);
        }
    }

    fn ensure_unread(&self, held_out: &[usize]) -> Result<()> {
        let is_leak = |read: &&Read| held_out.iter().any(|&row| read.covers(self.number_of(row)));
        self.informed_by.iter().find(is_leak).map_or(Ok(()), |read| Err(error!(Leak, "{}", read.reader)))
    }
}

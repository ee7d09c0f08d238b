//! Which of a pass's results have come in, and the time that they took.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::Run;
use crate::data::EnclosingRun;
use crate::error::{Error, Result, ensure};
use crate::limits::ensure_fits;

pub(super) struct Pending<'a> {
    run: &'a Run,
    range: Range<usize>,
    is_wanted: &'a (dyn Fn(usize, usize) -> bool + Sync),
    /// By candidate, then by split.
    done: Vec<AtomicBool>,
    /// How many of the candidates, from the first, work is started for.
    due: AtomicUsize,
    /// By split, and by candidate.
    nanoseconds: Vec<AtomicU64>,
    pub(super) charges: Vec<AtomicU64>,
}

/// The time that a pass took, divided up in two ways.
pub(crate) struct Times {
    pub(crate) by_split: Vec<Duration>,
    /// Work that served several candidates is shared evenly among them.
    pub(crate) by_candidate: Vec<Duration>,
}

impl<'a> Pending<'a> {
    pub(super) fn new(
        run: &'a Run,
        candidates: usize,
        range: Range<usize>,
        is_wanted: &'a (dyn Fn(usize, usize) -> bool + Sync),
    ) -> Result<Self> {
        ensure_fits::<bool>(&[candidates, range.len()], "the list of fits", "use fewer candidates or folds")?;
        Ok(Self {
            run,
            is_wanted,
            done: (0..candidates * range.len()).map(|_| AtomicBool::new(false)).collect(),
            due: AtomicUsize::new(candidates),
            nanoseconds: range.clone().map(|_| AtomicU64::new(0)).collect(),
            charges: (0..candidates).map(|_| AtomicU64::new(0)).collect(),
            range,
        })
    }

    /// Runs `work` on the run's threads, with the most fits that may run at once.
    pub(super) fn drive(&self, limit: Option<usize>, work: &(dyn Fn(usize) + Sync)) -> Result<Times> {
        ensure!(limit != Some(0), InvalidSetting, "`max_concurrent_fits` is 0; allow at least one fit");
        let start = Instant::now();
        self.run.install(|| work(limit.unwrap_or(usize::MAX)));

        // Splits that a shortcut served all at once have an even share of the run.
        let share = start.elapsed().div_f64(self.range.len().max(1) as f64);
        let durations =
            |times: &[AtomicU64]| Vec::from_iter(times.iter().map(|it| Duration::from_nanos(it.load(Relaxed))));
        let mut by_split = durations(&self.nanoseconds);
        by_split.iter_mut().filter(|time| time.is_zero()).for_each(|time| *time = share);
        let by_candidate = if self.charges.len() == 1 { vec![by_split.iter().sum()] } else { durations(&self.charges) };
        Ok(Times { by_split, by_candidate })
    }

    /// Runs `work` with more candidates due each time, or once for all.
    pub(super) fn by_waves(&self, in_waves: bool, work: &dyn Fn()) {
        let (count, mut due) = (self.charges.len(), 0);
        let smallest = if in_waves { rayon::current_num_threads().div_ceil(self.range.len().max(1)) } else { count };
        while due < count && !self.run.is_stopped() {
            due += smallest.max(due / 2);
            self.due.store(due, Relaxed);
            work();
        }
    }

    /// `None` if the result is not needed, or is already in.
    #[inline]
    fn open_slot(&self, candidate: usize, split: usize) -> Option<&AtomicBool> {
        let range = &self.range;
        let done = range.contains(&split).then(|| &self.done[candidate * range.len() + split - range.start])?;
        (!done.load(Relaxed) && (self.is_wanted)(candidate, split)).then_some(done)
    }

    pub(super) fn is_pending(&self, candidate: usize, split: usize) -> bool {
        self.open_slot(candidate, split).is_some() && !self.run.is_stopped()
    }

    pub(super) fn is_due(&self, candidate: usize, split: usize) -> bool {
        candidate < self.due.load(Relaxed) && self.is_pending(candidate, split)
    }

    /// Notes a result, and says whether it is new, and not just a fit giving up because of a stop.
    pub(super) fn accepts(&self, candidate: usize, split: usize, error: Option<&Error>) -> bool {
        let is_new = self.open_slot(candidate, split).is_some_and(|done| !done.swap(true, Relaxed));
        is_new && !error.is_some_and(|error| self.run.is_interruption(error))
    }

    pub(super) fn spent(&self, split: usize, time: Duration) {
        self.nanoseconds[split - self.range.start].fetch_add(time.as_nanos() as u64, Relaxed);
    }
}

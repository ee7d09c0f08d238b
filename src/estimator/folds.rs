//! A shortcut's view of the fold loop: what is wanted, and where to put it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::Model;
use crate::data::{Predictions, RowKeys, Wants};
use crate::error::Result;
use crate::parallel;
use crate::split::Splits;

/// Steps that a pipeline has left for the model to apply, in
/// [`Estimator::across_folds`](super::Estimator::across_folds).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scaling {
    /// The features are to be used as they are.
    None,
    /// `StandardScaler`: each column less its weighted mean over the split's training rows, and
    /// divided by its weighted standard deviation there. A constant column becomes 0.
    Standard,
    /// The same on `f32` features, whose output would be rounded to `f32`. A model may leave that rounding out.
    StandardRounded,
    /// Imputing, one-hot coding or scaling that differs from column to column. What is left to learn is not public,
    /// so it is for the built-in linear models, and for those that read no features.
    ByColumn,
}

/// Where the results of a pass through the fold loop go.
pub(crate) trait Sink<T>: Sync {
    fn is_pending(&self, candidate: usize, split: usize) -> bool;
    /// Pending, and worth starting work for now. A result that is only pending is welcome if it
    /// comes out of shared work.
    fn is_due(&self, candidate: usize, split: usize) -> bool;
    fn emit(&self, candidate: usize, split: usize, result: Result<T>);
    fn spent(&self, split: usize, time: Duration);
    /// Whether anyone reads what each candidate is [charged](Self::charge).
    fn is_timed(&self) -> bool {
        false
    }
    fn charge(&self, _candidate: usize, _time: Duration) {}
    /// The candidate's index in the whole pass, if its fit may be paused and resumed.
    fn origin(&self, _candidate: usize) -> Option<usize> {
        None
    }
}

/// The splits of a run, and where their predictions go. Candidates are counted by their index in
/// the slice that the hook was given.
pub struct Folds<'a, Y> {
    splits: &'a Splits,
    wants: Wants,
    candidates: usize,
    most_at_once: usize,
    sink: &'a dyn Sink<Predictions<Y>>,
    /// Those of the rows that were split.
    keys: RowKeys<'a>,
}

/// Changes a candidate's result on its way out of a wrapper.
pub type Adapt<'a, Y> = &'a (dyn Fn(usize, Result<Predictions<Y>>) -> Result<Predictions<Y>> + Sync);

impl<'a, Y> Folds<'a, Y> {
    pub(crate) fn new(
        splits: &'a Splits,
        wants: Wants,
        candidates: usize,
        most_at_once: usize,
        sink: &'a dyn Sink<Predictions<Y>>,
    ) -> Self {
        Self { splits, wants, candidates, most_at_once, sink, keys: RowKeys::UNKNOWN }
    }

    pub(super) fn over(self, keys: RowKeys<'a>) -> Self {
        Self { keys, ..self }
    }

    /// The splits, already checked against the data.
    pub fn splits(&self) -> &'a Splits {
        self.splits
    }

    /// The kinds of prediction to give, as far as the model supports them.
    pub fn wants(&self) -> Wants {
        self.wants
    }

    /// Whether this result is still needed. Use it to skip work; the results that you do emit must
    /// not depend on it, or a resumed run would differ from an uninterrupted one.
    #[inline]
    pub fn is_pending(&self, candidate: usize, split: usize) -> bool {
        candidate < self.candidates && split < self.splits.len() && self.sink.is_pending(candidate, split)
    }

    /// Whether to work on this split now, for the sake of any candidate.
    pub fn any_pending(&self, split: usize) -> bool {
        split < self.splits.len() && (0..self.candidates).any(|candidate| self.sink.is_due(candidate, split))
    }

    /// Hands over one candidate's predictions for one split's test rows, in their order. A result
    /// that is not pending is dropped.
    #[inline]
    pub fn emit(&self, candidate: usize, split: usize, result: Result<Predictions<Y>>) {
        if candidate < self.candidates && split < self.splits.len() {
            self.sink.emit(candidate, split, result);
        }
    }

    /// Runs `work` for each split that has a result pending, in parallel, within the run's limits.
    pub fn for_each(&self, work: impl Fn(Fold<'_, Y>) + Sync) {
        self.for_each_job(self.splits.len(), &|split, folds| folds.visit(split, &work));
    }

    /// Runs jobs in parallel. Where fits are limited, what runs inside each job is serial.
    pub(super) fn for_each_job(&self, count: usize, job: &(dyn Fn(usize, Folds<'_, Y>) + Sync)) {
        let serial_inside = self.most_at_once != usize::MAX && count > 1;
        let inside = Self { most_at_once: if serial_inside { 1 } else { self.most_at_once }, ..*self };
        parallel::for_each(count, self.most_at_once, &|index| job(index, inside));
    }

    /// Runs and times `work` on one split, if it has a result pending.
    pub(super) fn visit(&self, split: usize, work: &dyn Fn(Fold<'_, Y>)) {
        if self.any_pending(split) {
            let start = Instant::now();
            work(Fold { folds: *self, index: split });
            self.sink.spent(split, start.elapsed());
        }
    }

    /// Runs `work` for all the candidates, and charges them evenly for the time that it has not itself charged.
    pub(super) fn timed(&self, work: &dyn Fn(Folds<'_, Y>)) {
        if !self.sink.is_timed() {
            return work(*self);
        }
        let (start, charged) = (Instant::now(), AtomicU64::new(0));
        let sink = WrapperSink { charged: Some(&charged), ..WrapperSink::around(self.sink) };
        work(Folds { sink: &sink, ..*self });
        let left = start.elapsed().saturating_sub(Duration::from_nanos(charged.load(Relaxed)));
        (0..self.candidates).for_each(|candidate| self.sink.charge(candidate, left.div_f64(self.candidates as f64)));
    }

    pub(super) fn has_pending(&self) -> bool {
        (0..self.splits.len()).any(|split| self.any_pending(split))
    }

    /// Runs `body` on these candidates alone, numbered from 0. If one is out of range, it declines.
    pub fn among(&self, members: &[usize], body: impl FnOnce(Folds<'_, Y>)) {
        let sink = WrapperSink { members: Some(members), ..WrapperSink::around(self.sink) };
        if let Some(folds) = self.narrowed(members, &sink) {
            body(folds);
        }
    }

    /// `None` if a member is no candidate.
    fn narrowed<'b>(&'b self, members: &[usize], sink: &'b WrapperSink<'_, Y>) -> Option<Folds<'b, Y>> {
        let are_all = are_all_of(members, self.candidates)?;
        Some(if are_all { *self } else { Folds { candidates: members.len(), sink, ..*self } })
    }

    /// Runs `body`, passing each result that it emits through `adapt`.
    pub fn adapted(&self, adapt: Adapt<'_, Y>, body: impl FnOnce(Folds<'_, Y>)) {
        let sink = WrapperSink { adapt: Some(adapt), ..WrapperSink::around(self.sink) };
        body(Folds { sink: &sink, ..*self });
    }
}

/// Whether the members are all of so many candidates, in order; `None` if one is out of range.
fn are_all_of(members: &[usize], candidates: usize) -> Option<bool> {
    members.iter().all(|&member| member < candidates).then(|| members.iter().copied().eq(0..candidates))
}

/// One split of a run, and where its predictions go. Candidates are counted by their index in the
/// slice that the hook was given.
pub struct Fold<'a, Y> {
    pub(super) folds: Folds<'a, Y>,
    index: usize,
}

impl<Y> Fold<'_, Y> {
    /// The split's index.
    pub fn index(&self) -> usize {
        self.index
    }

    /// As [`Folds::wants`].
    pub fn wants(&self) -> Wants {
        self.folds.wants
    }

    /// As [`Folds::is_pending`].
    pub fn is_pending(&self, candidate: usize) -> bool {
        self.folds.is_pending(candidate, self.index)
    }

    /// As [`Folds::emit`]. Pass an error that names a training row through
    /// [`Dataset::locate`](crate::Dataset::locate) first; any other row is taken for a test row.
    pub fn emit(&self, candidate: usize, result: Result<Predictions<Y>>) {
        self.folds.emit(candidate, self.index, result);
    }

    /// What is wanted of a model for this split's test rows, whose features these are.
    pub(crate) fn predicted_by<X>(&self, model: &impl Model<X, Y>, test: &X) -> Result<Predictions<Y>> {
        self.test_keys().ask(model, test, self.wants())
    }

    pub(super) fn test_keys(&self) -> RowKeys<'_> {
        self.folds.keys.of(self.folds.splits.at(self.index).test())
    }

    pub(super) fn is_due(&self, candidate: usize) -> bool {
        self.folds.sink.is_due(candidate, self.index)
    }

    pub(super) fn origin(&self, candidate: usize) -> Option<usize> {
        self.folds.sink.origin(candidate)
    }

    /// Runs `body`, whose fits are paused and resumed only if they `may_resume`.
    pub(super) fn resuming_if(&self, may_resume: bool, body: impl FnOnce(Fold<'_, Y>)) {
        let sink = WrapperSink { may_resume, ..WrapperSink::around(self.folds.sink) };
        body(Fold { folds: Folds { sink: &sink, ..self.folds }, index: self.index });
    }

    /// As [`Folds::any_pending`].
    pub fn any_pending(&self) -> bool {
        self.folds.any_pending(self.index)
    }

    pub(super) fn for_each_job(&self, count: usize, job: &(dyn Fn(usize, Fold<'_, Y>) + Sync)) {
        self.folds.for_each_job(count, &|index, folds| job(index, Fold { folds, index: self.index }));
    }

    pub(crate) fn timed(&self, work: &dyn Fn(Fold<'_, Y>)) {
        self.folds.timed(&|folds| work(Fold { folds, index: self.index }));
    }

    /// Runs `work`, and charges one candidate for it.
    pub(super) fn timed_for<T>(&self, candidate: usize, work: impl FnOnce() -> T) -> T {
        let start = self.folds.sink.is_timed().then(Instant::now);
        let result = work();
        start.iter().for_each(|start| self.folds.sink.charge(candidate, start.elapsed()));
        result
    }

    /// As [`Folds::among`].
    pub fn among(&self, members: &[usize], body: impl FnOnce(Fold<'_, Y>)) {
        self.folds.among(members, |folds| body(Fold { folds, index: self.index }));
    }

    /// As [`Folds::adapted`].
    pub fn adapted(&self, adapt: Adapt<'_, Y>, body: impl FnOnce(Fold<'_, Y>)) {
        self.folds.adapted(adapt, |folds| body(Fold { folds, index: self.index }));
    }
}

/// Renumbers candidates and adapts results, on their way to the enclosing sink.
struct WrapperSink<'a, Y> {
    outer: &'a dyn Sink<Predictions<Y>>,
    members: Option<&'a [usize]>,
    adapt: Option<Adapt<'a, Y>>,
    may_resume: bool,
    /// Counts the nanoseconds that are charged through it.
    charged: Option<&'a AtomicU64>,
}

impl<'a, Y> WrapperSink<'a, Y> {
    fn around(outer: &'a dyn Sink<Predictions<Y>>) -> Self {
        Self { outer, members: None, adapt: None, may_resume: true, charged: None }
    }

    fn outer_index(&self, candidate: usize) -> usize {
        self.members.map_or(candidate, |members| members[candidate])
    }
}

impl<Y> Sink<Predictions<Y>> for WrapperSink<'_, Y> {
    fn is_pending(&self, candidate: usize, split: usize) -> bool {
        self.outer.is_pending(self.outer_index(candidate), split)
    }

    fn is_due(&self, candidate: usize, split: usize) -> bool {
        self.outer.is_due(self.outer_index(candidate), split)
    }

    fn emit(&self, candidate: usize, split: usize, result: Result<Predictions<Y>>) {
        let result = match self.adapt {
            Some(adapt) => adapt(candidate, result),
            None => result,
        };
        self.outer.emit(self.outer_index(candidate), split, result);
    }

    fn spent(&self, split: usize, time: Duration) {
        self.outer.spent(split, time);
    }

    fn is_timed(&self) -> bool {
        self.outer.is_timed()
    }

    fn charge(&self, candidate: usize, time: Duration) {
        if let Some(charged) = self.charged {
            charged.fetch_add(time.as_nanos() as u64, Relaxed);
        }
        self.outer.charge(self.outer_index(candidate), time);
    }

    fn origin(&self, candidate: usize) -> Option<usize> {
        self.outer.origin(self.outer_index(candidate)).filter(|_| self.may_resume)
    }
}

impl<Y> Clone for Folds<'_, Y> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Y> Copy for Folds<'_, Y> {}

impl<Y> Clone for Fold<'_, Y> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Y> Copy for Fold<'_, Y> {}

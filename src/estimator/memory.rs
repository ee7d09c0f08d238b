//! What a search keeps from one pass through the folds for the candidates of the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Fold, Folds};
use crate::data::Dataset;
use crate::limits::ensure_fits;
use crate::order::{listed, pick};

/// The most that all the searches of a process keep, together, since nested ones run side by side.
const MOST_KEPT_BYTES: usize = 1 << 30;
static KEPT_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Shortcuts for estimators of the type `E`, which may draw on earlier calls. Every call has the same
/// rows and splits, and what it does not emit runs as usual. Being typed by the estimator, it can hold
/// features that are not `'static`.
#[doc(hidden)]
pub trait Memory<E, X, Y>: Send + Sync {
    /// As `Estimator::across_folds`, with no scaling pending.
    fn across_folds(&self, entrants: &Entrants<'_, E>, data: &Dataset<X, Y>, folds: Folds<'_, Y>);

    /// As `Estimator::across_candidates`.
    fn across_candidates(&self, entrants: &Entrants<'_, E>, train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>);
}

/// `None` if an estimator has nothing to keep.
pub(crate) type AnyMemory<'m, E, X, Y> = Option<Box<dyn Memory<E, X, Y> + 'm>>;

/// The candidates of a pass, by their ids in the search, which also find those of earlier passes.
#[doc(hidden)]
pub struct Entrants<'a, E> {
    pub(crate) ids: Vec<usize>,
    pub(crate) find: Arc<dyn Fn(usize) -> Option<&'a E> + Send + Sync + 'a>,
}

impl<'a, E> Entrants<'a, E> {
    pub(crate) fn all(&self) -> Vec<&'a E> {
        listed(self.ids.len(), &|member| (self.find)(self.ids[member]).expect("every entrant has been built"))
    }

    /// Those at these positions, each seen as a part of itself that it must have.
    pub(crate) fn among<Part>(&self, members: &[usize], part: fn(&'a E) -> Option<&'a Part>) -> Entrants<'a, Part> {
        let find = self.find.clone();
        let ids = pick(&self.ids, members);
        Entrants { ids, find: Arc::new(move |id| find(id).and_then(part)) }
    }
}

/// A share of the memory for kept values, which is given back on drop.
pub(crate) struct Allowance(usize);

impl Allowance {
    /// `None` if there is no room. Nothing is evicted, as what candidates have in common is met first.
    pub(crate) fn of(bytes: usize) -> Option<Self> {
        ensure_fits::<u8>(&[bytes], "", "").ok()?;
        let add = |kept: usize| kept.checked_add(bytes).filter(|&total| total <= MOST_KEPT_BYTES);
        KEPT_BYTES.fetch_update(Relaxed, Relaxed, add).ok().map(|_| Self(bytes))
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        KEPT_BYTES.fetch_sub(self.0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_is_bounded_and_given_back() {
        let over_half = || Allowance::of(MOST_KEPT_BYTES / 2 + 1);
        let first = over_half();
        assert!(first.is_some() && over_half().is_none());
        drop(first);
        assert!(over_half().is_some());
    }
}

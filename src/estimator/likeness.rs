//! How alike two estimators are known to be.

use super::{Estimator, Wrapper};

/// What [`Estimator::likeness`] says. It is ordered, so that of a whole is the least of its parts'.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Likeness {
    /// They may differ in any way.
    Unknown,
    /// They [grow](super::Grow) by the same rounds, so one can go on from a shorter fit of the other.
    SameRounds,
    /// They give the same model.
    Same,
}

impl Likeness {
    /// [`Same`](Self::Same) if the two are equal.
    pub fn of_equal<T: PartialEq>(one: &T, other: &T) -> Self {
        if one == other { Self::Same } else { Self::Unknown }
    }

    #[doc(hidden)]
    pub fn of_growers<X, Y, G: super::Grow<X, Y>>(one: &G, other: &G) -> Self {
        match one.grows_like(other) {
            true if one.rounds() == other.rounds() => Self::Same,
            true => Self::SameRounds,
            false => Self::Unknown,
        }
    }

    #[doc(hidden)]
    pub fn of_wrappers<X, Y, W: Wrapper<X, Y>>(one: &W, other: &W) -> Self {
        let own = match one.changes_data_like(other) {
            true if one.changes_predictions_like(other) => Self::Same,
            true => Self::SameRounds,
            // Their fits are paused only where the data is seen to pass through unchanged.
            false if !describes_data(one) && !describes_data(other) => Self::SameRounds,
            false => Self::Unknown,
        };
        own.min(one.inner().likeness(other.inner()))
    }
}

/// A wrapper that says nothing of how it changes the data is not even like itself.
pub(super) fn describes_data<X, Y>(wrapper: &impl Wrapper<X, Y>) -> bool {
    wrapper.changes_data_like(wrapper)
}

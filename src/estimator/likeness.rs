//! How alike two estimators are known to be.

/// What [`Estimator::likeness`](super::Estimator::likeness) says. It is ordered, so that of a whole is the least of its parts'.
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
}

//! What a target can be, and labels as small integers.

use std::fmt::Debug;

/// What is predicted for a row: a class label, a number, or an array of numbers.
pub trait Target: Clone + Send + Sync {}

impl<Y: Clone + Send + Sync> Target for Y {}

/// A class label: an integer, `bool`, `&str`, `String`, or an enum that derives `Ord`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a class label",
    label = "this needs class labels as the target",
    note = "a label is `Ord + Clone + Debug + Send + Sync`: an integer, `bool`, `&str`, `String` or an enum",
    note = "if the classes are stored as floats, convert them: `y.iter().map(|&class| class as i64)`",
    note = "if the target is a quantity, use a regressor, a metric such as `Mse`, and `KFold`"
)]
pub trait Label: Ord + Clone + Debug + Send + Sync {}

#[diagnostic::do_not_recommend]
impl<Y: Ord + Clone + Debug + Send + Sync> Label for Y {}

/// Values replaced by their rank among the distinct values.
#[derive(Debug, Clone)]
pub(crate) struct Coded<T> {
    /// Ascending.
    pub(crate) distinct: Vec<T>,
    pub(crate) codes: Vec<usize>,
}

/// Up to this many distinct values, looking each row up beats sorting the rows.
const FEW: usize = 4096;
const BUCKETS: usize = 2048;

impl<T: Ord + Clone> Coded<T> {
    pub(crate) fn new(values: &[T]) -> Self {
        if !std::mem::needs_drop::<T>() {
            return Self::of_cheap(values.iter().cloned());
        }
        // Values that own memory are dear to clone, so references stand in for them.
        let Coded { distinct, codes } = Coded::of_cheap(values.iter());
        Self { distinct: distinct.into_iter().cloned().collect(), codes }
    }

    fn of_cheap(values: impl ExactSizeIterator<Item = T> + Clone) -> Self {
        Self::by_lookup(values.clone()).unwrap_or_else(|| Self::by_sorting(values))
    }

    /// `None` if the distinct values are not few.
    fn by_lookup(values: impl ExactSizeIterator<Item = T>) -> Option<Self> {
        // Each distinct value's number in order of arrival, which later insertions do not change.
        let (mut distinct, mut arrivals) = (Vec::new(), Vec::new());
        let mut codes = Vec::with_capacity(values.len());
        for value in values {
            let rank = match distinct.binary_search(&value) {
                Ok(rank) => rank,
                Err(_) if distinct.len() == FEW => return None,
                Err(rank) => {
                    arrivals.insert(rank, distinct.len());
                    distinct.insert(rank, value);
                    rank
                }
            };
            codes.push(arrivals[rank]);
        }
        let mut ranks = vec![0; distinct.len()];
        arrivals.iter().enumerate().for_each(|(rank, &arrival)| ranks[arrival] = rank);
        codes.iter_mut().for_each(|code| *code = ranks[*code]);
        Some(Self { distinct, codes })
    }

    /// A sample sort. One pass in memory order cuts the rows into buckets that fit the cache, which
    /// matters most where each comparison follows a reference.
    fn by_sorting(values: impl ExactSizeIterator<Item = T> + Clone) -> Self {
        let mut bounds: Vec<T> = values.clone().step_by(values.len().div_ceil(BUCKETS)).collect();
        bounds.sort_unstable();
        let mut codes: Vec<usize> =
            values.clone().map(|value| bounds.partition_point(|bound| *bound < value)).collect();
        let mut sizes = vec![0; bounds.len() + 1];
        codes.iter().for_each(|&bucket| sizes[bucket] += 1);
        let mut buckets: Vec<Vec<(T, usize)>> = sizes.into_iter().map(Vec::with_capacity).collect();
        values.enumerate().for_each(|(row, value)| buckets[codes[row]].push((value, row)));

        let mut distinct = Vec::new();
        for mut bucket in buckets {
            bucket.sort_unstable_by(|one, other| one.0.cmp(&other.0));
            for equal in bucket.chunk_by(|one, next| one.0 == next.0) {
                equal.iter().for_each(|&(_, row)| codes[row] = distinct.len());
                distinct.push(equal[0].0.clone());
            }
        }
        Self { distinct, codes }
    }
}

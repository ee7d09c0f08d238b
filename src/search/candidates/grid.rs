//! Every combination of some values.

use super::list::ensure_few_enough;
use super::record::have_same_names;
use super::{Candidates, ParamsRecord};
use crate::error::{Result, ensure};
use crate::order::listed;

/// Every combination of some named values, the last varying fastest.
///
/// Each field takes anything iterable, or a [`logspace`](crate::search::logspace) or
/// [`linspace`](crate::search::linspace). A candidate is a struct with those fields.
///
/// ```
/// # use foldwise::prelude::*;
/// let candidates = grid![k = [3, 7], scaled = [true, false]].into_candidates()?;
/// assert_eq!(candidates.len(), 4);
/// assert_eq!((candidates[1].k, candidates[1].scaled), (3, false));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[macro_export]
macro_rules! grid {
    ($($field:ident = $values:expr),+ $(,)?) => {{
        $crate::__params_record!(GridParams: $($field),+);
        let mut lengths = ::std::vec::Vec::new();
        let axes = GridParams { $($field: $crate::search::Grid::axis(::core::stringify!($field), $values, &mut lengths)),+ };
        $crate::search::Grid::product(lengths, |position| GridParams {
            $($field: ::core::clone::Clone::clone(&axes.$field[position()])),+
        })
    }};
}

/// A list of candidates, as [`grid!`] gives. If it is empty, too long or made from a bad range, the
/// search says so.
///
/// ```
/// # use foldwise::prelude::*;
/// let sizes = grid![low = 1..=3, high = 1..=3].filter(|p| p.low < p.high).map(|p| p.high - p.low);
/// assert_eq!(sizes.into_candidates()?, [1, 2, 1]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Grid<P>(pub(super) Result<Vec<P>>);

impl<P> Grid<P> {
    /// Only the candidates that pass.
    pub fn filter(self, keep: impl FnMut(&P) -> bool) -> Self {
        Self(self.0.map(|candidates| candidates.into_iter().filter(keep).collect()))
    }

    /// Each candidate turned into another, such as a struct of your own.
    pub fn map<Q>(self, convert: impl FnMut(P) -> Q) -> Grid<Q> {
        Grid(self.0.map(|candidates| candidates.into_iter().map(convert).collect()))
    }

    /// These candidates, then those of another grid with the same fields in the same order.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let both = grid![kernel = ["linear"], degree = [1]].chain(grid![kernel = ["poly"], degree = 2..=3]);
    /// assert_eq!(both.into_candidates()?[2].degree, 3);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// Other names do not build, even where the types agree:
    ///
    /// ```compile_fail,E0080
    /// # use foldwise::prelude::*;
    /// let both = grid![depth = [1], leaf = [5]].chain(grid![leaf = [5], depth = [2]]);
    /// ```
    pub fn chain<Q>(self, other: impl Candidates<Params = Q>) -> Self
    where
        P: ParamsRecord,
        Q: ParamsRecord<Values = P::Values>,
    {
        const { assert!(have_same_names::<P, Q>(), "chained grids must have the same fields, in the same order") };
        Self(self.0.and_then(|first| {
            let second = other.into_list()?.into_iter().map(|params| P::from_values(params.into_values()));
            first.into_iter().chain(second).into_list()
        }))
    }

    /// One field's values. Their number, or what is wrong with them, is added to `lengths`.
    #[doc(hidden)]
    pub fn axis(name: &str, values: impl Candidates<Params = P>, lengths: &mut Vec<Result<usize>>) -> Vec<P> {
        let values = values.into_list().map_err(|error| error.at(format!("`{name}`"))).and_then(|values| {
            ensure!(
                !values.is_empty(),
                InvalidSetting,
                "`{name}` has no values; give at least one, and put a range's low end first"
            );
            Ok(values)
        });
        lengths.push(values.as_ref().map(Vec::len).map_err(Clone::clone));
        values.unwrap_or_default()
    }

    /// `candidate` is given a source of positions, one for each axis in turn.
    #[doc(hidden)]
    pub fn product(lengths: Vec<Result<usize>>, candidate: impl Fn(&mut dyn FnMut() -> usize) -> P) -> Self {
        Self(checked_lengths(lengths).map(|(lengths, count)| {
            listed(count, &|index| {
                let (mut stride, mut lengths) = (count, lengths.iter());
                candidate(&mut || {
                    let length = lengths.next().unwrap_or(&1);
                    stride /= length;
                    index / stride % length
                })
            })
        }))
    }
}

/// The axes' lengths, and their product.
fn checked_lengths(lengths: Vec<Result<usize>>) -> Result<(Vec<usize>, usize)> {
    let lengths = lengths.into_iter().collect::<Result<Vec<usize>>>()?;
    let count = lengths.iter().fold(1, |count: usize, &length| count.saturating_mul(length));
    ensure_few_enough(count).map(|()| (lengths, count))
}

impl<P> Candidates for Grid<P> {
    type Params = P;

    fn into_list(self) -> Result<Vec<P>> {
        self.0
    }
}

//! Lists of settings to try.

use crate::error::{Result, ensure};

/// The most candidates that one search takes.
const MAX_CANDIDATES: usize = 1_000_000;

/// Every combination of some named values, the last varying fastest.
///
/// Each field takes anything iterable. A candidate is a struct with those fields.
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
        #[allow(non_camel_case_types, non_snake_case)]
        #[derive(Clone, Copy, PartialEq)]
        struct Params<$($field),+> {
            $($field: $field),+
        }

        #[allow(non_camel_case_types)]
        impl<$($field: ::core::fmt::Debug),+> ::core::fmt::Debug for Params<$($field),+> {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(&[$(::std::format!("{} = {:?}", ::core::stringify!($field), self.$field)),+].join(", "))
            }
        }

        let axes = Params { $($field: $crate::Grid::axis($values)),+ };
        $crate::Grid::product(&[$((::core::stringify!($field), axes.$field.len())),+], |position| Params {
            $($field: ::core::clone::Clone::clone(&axes.$field[position()])),+
        })
    }};
}

/// The candidates that [`grid!`] lists. If the list is empty or too long, the search says so.
#[derive(Debug, Clone)]
pub struct Grid<P>(Result<Vec<P>>);

impl<P> Grid<P> {
    /// One field's values, cut off just past the limit so that an endless list is refused.
    #[doc(hidden)]
    pub fn axis(values: impl IntoIterator<Item = P>) -> Vec<P> {
        values.into_iter().take(MAX_CANDIDATES + 1).collect()
    }

    /// `candidate` is given a source of positions, one for each axis in turn.
    #[doc(hidden)]
    pub fn product(axes: &[(&str, usize)], candidate: impl Fn(&mut dyn FnMut() -> usize) -> P) -> Self {
        Self(combinations(axes).map(|count| {
            let at = |index: usize| {
                let (mut stride, mut lengths) = (count, axes.iter().map(|axis| axis.1));
                candidate(&mut || {
                    let length = lengths.next().unwrap_or(1);
                    stride /= length;
                    index / stride % length
                })
            };
            (0..count).map(at).collect()
        }))
    }
}

fn combinations(axes: &[(&str, usize)]) -> Result<usize> {
    for (name, length) in axes {
        ensure!(
            *length > 0,
            InvalidSetting,
            "`{name}` has no values; give at least one, and put a range's low end first"
        );
    }
    let count = axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.1));
    ensure_few_enough(count).map(|()| count)
}

fn ensure_few_enough(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_CANDIDATES,
        TooLarge,
        "there are {count} or more candidates, past the limit of {MAX_CANDIDATES}; use fewer values, or a random sample"
    );
    Ok(())
}

/// Settings for a search to try: a [`Grid`], or anything iterable.
pub trait Candidates {
    /// One candidate's settings.
    type Params;

    /// The whole list.
    ///
    /// # Errors
    /// If it is empty, or longer than a million.
    fn into_candidates(self) -> Result<Vec<Self::Params>>;
}

impl<P> Candidates for Grid<P> {
    type Params = P;

    fn into_candidates(self) -> Result<Vec<P>> {
        self.0?.into_candidates()
    }
}

impl<I: IntoIterator> Candidates for I {
    type Params = I::Item;

    fn into_candidates(self) -> Result<Vec<I::Item>> {
        let candidates = self.into_iter();
        ensure_few_enough(candidates.size_hint().0)?;
        let candidates = Grid::axis(candidates);
        ensure!(!candidates.is_empty(), InvalidSetting, "there are no candidates; give the search at least one");
        ensure_few_enough(candidates.len()).map(|()| candidates)
    }
}

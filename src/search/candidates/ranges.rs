//! The ranges that a random grid draws from.

use std::ops::{Bound, RangeBounds};

use num_traits::PrimInt;

use super::Candidates;
use super::spacing::Interval;
use crate::error::{Result, ensure, error};

/// What one field of a [`random_grid!`](crate::random_grid) is drawn from: [`uniform`],
/// [`log_uniform`], [`integer`] or [`choice`]. If it is empty or reversed, the search says so.
#[derive(Debug, Clone)]
pub struct ParamRange<F>(Result<F>);

impl<F> ParamRange<F> {
    /// The value at a quantile between 0 and 1, for the field of this name.
    #[doc(hidden)]
    pub fn at<T>(&self, name: &str, quantile: f64) -> Result<T>
    where
        F: Fn(f64) -> T,
    {
        self.0.as_ref().map(|value_at| value_at(quantile)).map_err(|error| error.clone().at(format!("`{name}`")))
    }
}

/// Any number from `low` to `high`, all equally likely.
///
/// ```
/// # use foldwise::prelude::*;
/// let candidates = random_grid![20; dropout = uniform(0.1, 0.5)].into_candidates()?;
/// assert!(candidates.iter().all(|p| (0.1..=0.5).contains(&p.dropout)));
/// # Ok::<(), foldwise::Error>(())
/// ```
pub fn uniform(low: f64, high: f64) -> ParamRange<impl Fn(f64) -> f64 + Clone> {
    within(Interval { low, high, logarithmic: false })
}

/// Any number from `low` to `high`, each power of ten equally likely. The ends are values, not
/// exponents.
///
/// ```
/// # use foldwise::prelude::*;
/// let candidates = random_grid![20; alpha = log_uniform(1e-4, 1e4)].space_filling().into_candidates()?;
/// assert_eq!(candidates.iter().filter(|p| p.alpha < 1.0).count(), 10);
/// # Ok::<(), foldwise::Error>(())
/// ```
pub fn log_uniform(low: f64, high: f64) -> ParamRange<impl Fn(f64) -> f64 + Clone> {
    within(Interval { low, high, logarithmic: true })
}

fn within(interval: Interval) -> ParamRange<impl Fn(f64) -> f64 + Clone> {
    ParamRange(interval.check(false).map(|()| move |quantile| interval.at(quantile, 1.0)))
}

/// Any integer in a range such as `1..=8`, all equally likely.
///
/// ```
/// # use foldwise::prelude::*;
/// let candidates = random_grid![20; depth = integer(1..=8)].into_candidates()?;
/// assert!(candidates.iter().all(|p| (1..=8).contains(&p.depth)));
/// # Ok::<(), foldwise::Error>(())
/// ```
pub fn integer<T: PrimInt, R: RangeBounds<T>>(range: R) -> ParamRange<impl Fn(f64) -> T + Clone + use<T, R>> {
    ParamRange(integer_ends(&range).map(|(low, high)| {
        let last = high.abs_diff(low);
        move |quantile| T::from(low.saturating_add_unsigned(position(quantile, last))).unwrap_or_else(T::max_value)
    }))
}

/// The first and the last integer of a range.
pub(crate) fn integer_ends<T: PrimInt>(range: &impl RangeBounds<T>) -> Result<(i128, i128)> {
    let end = |bound: Bound<&T>, inward: i128| match bound {
        Bound::Included(end) => end.to_i128(),
        Bound::Excluded(end) => end.to_i128()?.checked_add(inward),
        Bound::Unbounded => None,
    };
    let unbounded = || error!(InvalidSetting, "the range lacks an end, or is too wide; give both, as in `1..=8`");
    let (low, high) = end(range.start_bound(), 1).zip(end(range.end_bound(), -1)).ok_or_else(unbounded)?;
    ensure!(low <= high, InvalidSetting, "the range {low}..={high} is empty or reversed; put the low end first");
    Ok((low, high))
}

/// Any of these values, all equally likely.
///
/// ```
/// # use foldwise::prelude::*;
/// let candidates = random_grid![6; loss = choice(["hinge", "log"])].space_filling().into_candidates()?;
/// assert_eq!(candidates.iter().filter(|p| p.loss == "log").count(), 3);
/// # Ok::<(), foldwise::Error>(())
/// ```
pub fn choice<C: Candidates<Params: Clone>>(values: C) -> ParamRange<impl Fn(f64) -> C::Params + Clone> {
    ParamRange(values.into_list().and_then(|values| {
        ensure!(!values.is_empty(), InvalidSetting, "there are no values to choose from; give at least one");
        Ok(move |quantile| values[position(quantile, values.len() as u128 - 1) as usize].clone())
    }))
}

/// The position in `0..=last` at a quantile.
fn position(quantile: f64, last: u128) -> u128 {
    ((quantile * (last as f64 + 1.0)) as u128).min(last)
}

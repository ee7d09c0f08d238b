//! Candidates drawn from ranges.

use std::fmt;

use super::list::ensure_few_enough;
use super::{Candidates, Grid, ParamsRecord, unit_cube};
use crate::error::{Result, ensure};
use crate::random::{DEFAULT_SEED, Random};

/// A number of candidates, with each field drawn from a range: [`uniform`](crate::search::uniform),
/// [`log_uniform`](crate::search::log_uniform), [`integer`](crate::search::integer) or [`choice`](crate::search::choice).
///
/// A candidate is a struct with those fields, as in [`grid!`](crate::grid). If every range is
/// discrete, one may be drawn twice.
///
/// ```
/// # use foldwise::prelude::*;
/// let candidates = random_grid![60; rate = log_uniform(1e-4, 1.0), depth = integer(1..=8)].seed(7);
/// assert_eq!(candidates.into_candidates()?.len(), 60);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[macro_export]
#[doc(alias = "RandomizedSearchCV")]
macro_rules! random_grid {
    ($count:expr; $($field:ident = $range:expr),+ $(,)?) => {{
        $crate::__params_record!(DrawnParams: $($field),+);
        let ranges = DrawnParams { $($field: $range),+ };
        $crate::search::RandomGrid::new($count, [$(::core::stringify!($field)),+].len(), move |quantile| {
            ::core::result::Result::Ok(DrawnParams {
                $($field: $crate::search::ParamRange::at(&ranges.$field, ::core::stringify!($field), quantile())?),+
            })
        })
    }};
}

/// The candidates that [`random_grid!`] draws.
///
/// ```
/// # use foldwise::prelude::*;
/// let mut candidates = random_grid![4; k = integer(1..=4)].space_filling().into_candidates()?;
/// candidates.sort_by_key(|p| p.k);
/// assert_eq!(format!("{candidates:?}"), "[k = 1, k = 2, k = 3, k = 4]");
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct RandomGrid<F> {
    count: usize,
    fields: usize,
    candidate: F,
    seed: u64,
    space_filling: bool,
}

impl<P, F: Fn(&mut dyn FnMut() -> f64) -> Result<P>> RandomGrid<F> {
    /// `candidate` is given a source of quantiles, one for each field in turn.
    #[doc(hidden)]
    pub fn new(count: usize, fields: usize, candidate: F) -> Self {
        Self { count, fields, candidate, seed: DEFAULT_SEED, space_filling: false }
    }

    /// Draws other candidates.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Spreads the candidates evenly, as a Latin hypercube: cut any field's range into as many
    /// equally likely slices as there are candidates, and each slice holds one.
    #[doc(alias = "latin_hypercube")]
    pub fn space_filling(self) -> Self {
        Self { space_filling: true, ..self }
    }

    /// As [`Grid::filter`]. Those that do not pass are not replaced.
    pub fn filter(self, keep: impl FnMut(&P) -> bool) -> Grid<P> {
        Grid(self.into_list()).filter(keep)
    }

    /// As [`Grid::map`].
    pub fn map<Q>(self, convert: impl FnMut(P) -> Q) -> Grid<Q> {
        Grid(self.into_list()).map(convert)
    }

    /// As [`Grid::chain`].
    pub fn chain<Q>(self, other: impl Candidates<Params = Q>) -> Grid<P>
    where
        P: ParamsRecord,
        Q: ParamsRecord<Values = P::Values>,
    {
        Grid(self.into_list()).chain(other)
    }
}

impl<P, F: Fn(&mut dyn FnMut() -> f64) -> Result<P>> Candidates for RandomGrid<F> {
    type Params = P;

    fn into_list(self) -> Result<Vec<P>> {
        ensure!(self.count > 0, InvalidSetting, "`random_grid!` is asked for no candidates; ask for at least one");
        ensure_few_enough(self.count)?;
        // A stream a field, so that asking for more candidates or fields keeps the independent draws.
        let quantiles = |field: usize| {
            let random = &mut Random::new(self.seed, field as u64);
            if self.space_filling {
                unit_cube::space_filling(self.count, field, random)
            } else {
                unit_cube::independent(self.count, random)
            }
        };
        let fields: Vec<Vec<f64>> = (0..self.fields).map(quantiles).collect();
        let candidate = |index: usize| {
            let mut fields = fields.iter();
            (self.candidate)(&mut || fields.next().map_or(0.0, |quantiles| quantiles[index]))
        };
        (0..self.count).map(candidate).collect()
    }
}

impl<F> fmt::Debug for RandomGrid<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RandomGrid")
            .field("count", &self.count)
            .field("seed", &self.seed)
            .field("space_filling", &self.space_filling)
            .finish_non_exhaustive()
    }
}

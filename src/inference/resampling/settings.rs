//! The options of resampling, and the loop that evaluates a statistic on each resample.

use std::ops::Range;

use super::plan::Plan;
use crate::data::{Dataset, RowRoles, Rows};
use crate::error::{Result, ensure};
use crate::inference::options::{codes, draw_methods, ensure_one_a_row};
use crate::inference::units::Units;
use crate::limits::ensure_fits;
use crate::random::DEFAULT_SEED;
use crate::run::{RunOptions, run_option_methods};

/// The resamples in one job, which share their buffers.
const BATCH: usize = 32;

pub(super) type Statistic<'a, R> = &'a (dyn Fn(&R) -> Result<f64> + Sync);

/// The bootstrap, the jackknife and permutation tests, with options. [`bootstrap`](super::bootstrap())
/// and the other free functions are shorthand for it.
///
/// A [`Dataset`] brings its own groups and times. Groups are resampled whole, and times are
/// refused unless you ask for [`blocks`](Self::blocks) or say [`ignoring_time`](Self::ignoring_time).
/// For observers and stopping, 32 resamples count as one fit.
///
/// ```
/// # use foldwise::prelude::*;
/// let pressures = vec![121.0, 123.0, 140.0, 138.0, 110.0, 113.0, 131.0, 129.0];
/// let mean = |sample: &Vec<f64>| sample.iter().sum::<f64>() / sample.len() as f64;
/// let by_patient = Resampling::new().draws(999).groups(["a", "a", "b", "b", "c", "c", "d", "d"]);
/// let honest = by_patient.bootstrap(&pressures, mean)?.standard_error();
/// assert!(honest > 1.3 * bootstrap(&pressures, mean)?.standard_error());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Resampling {
    pub(super) draws: usize,
    pub(in crate::inference) seed: u64,
    pub(super) groups: Option<Vec<usize>>,
    pub(in crate::inference) strata: Option<Vec<usize>>,
    pub(in crate::inference) block: Option<usize>,
    pub(in crate::inference) ignoring_time: bool,
    options: RunOptions,
}

impl Default for Resampling {
    fn default() -> Self {
        Self::new()
    }
}

impl Resampling {
    /// 9,999 draws of independent rows, with a fixed seed.
    pub fn new() -> Self {
        let options = RunOptions::default();
        Self { draws: 9999, seed: DEFAULT_SEED, groups: None, strata: None, block: None, ignoring_time: false, options }
    }

    /// The number of random resamples. A permutation test with no more arrangements than this
    /// tries them all.
    #[must_use]
    pub fn draws(mut self, draws: usize) -> Self {
        self.draws = draws;
        self
    }

    /// Gives each row's group, for rows that carry none. Groups are resampled whole.
    #[must_use]
    pub fn groups<G: Ord>(mut self, groups: impl IntoIterator<Item = G>) -> Self {
        self.groups = Some(codes(groups));
        self
    }

    /// Gives each row's stratum, such as its class. Each stratum is resampled on its own, and keeps its size.
    #[must_use]
    pub fn strata<S: Ord>(mut self, strata: impl IntoIterator<Item = S>) -> Self {
        self.strata = Some(codes(strata));
        self
    }

    /// Resamples a time series in blocks of this many consecutive times, which should outlast its
    /// autocorrelation. Without times, row order is time.
    ///
    /// The bootstrap's blocks start anywhere and wrap round the end. The rows of one time stay
    /// together, so with groups too, the question is about the same groups at other times.
    #[must_use]
    pub fn blocks(mut self, length: usize) -> Self {
        self.block = Some(length);
        self
    }

    draw_methods!();
    run_option_methods!();

    /// Whether these settings take each row to be independent of the others.
    pub(in crate::inference) fn is_by_row(&self, roles: RowRoles<'_>) -> bool {
        let bundled = self.groups.is_some() || self.block.is_some();
        !bundled && roles.groups.or(roles.copies).is_none() && (roles.times.is_none() || self.ignoring_time)
    }

    /// The same settings with the clock started, for a run of several stages.
    pub(in crate::inference) fn begun(&self) -> Result<Self> {
        Ok(Self { options: self.options.begin(&nothing_to_fit()?)?, ..self.clone() })
    }

    /// What the rows and the settings say together.
    pub(super) fn roles<'a>(&'a self, rows: &'a impl Rows) -> Result<RowRoles<'a>> {
        self.with_own_groups(rows.n_rows(), rows.row_roles())
    }

    /// The roles of this many rows, with any groups that the settings give.
    pub(in crate::inference) fn with_own_groups<'a>(
        &'a self,
        n_rows: usize,
        roles: RowRoles<'a>,
    ) -> Result<RowRoles<'a>> {
        ensure_one_a_row(self.groups.as_deref(), n_rows, "groups")?;
        ensure_one_a_row(self.strata.as_deref(), n_rows, "strata")?;
        ensure!(
            roles.groups.is_none() || self.groups.is_none(),
            InvalidSetting,
            "the data already has groups; leave `.groups` out"
        );
        Ok(RowRoles { groups: roles.groups.or(self.groups.as_deref()), ..roles })
    }

    pub(super) fn plan(&self, n_rows: usize, roles: RowRoles<'_>) -> Result<Plan> {
        let Some(block) = self.block else {
            ensure!(
                self.ignoring_time || roles.times.is_none(),
                Unsupported,
                "the data has times, and neighbours in time are seldom independent; resample it with \
                 `Resampling::new().blocks(length)`, or say `.ignoring_time()` there"
            );
            return Plan::independent(Units::independent(n_rows, roles, self.strata.as_deref())?);
        };
        ensure!(self.strata.is_none(), InvalidSetting, "blocks would cut across strata; use `.blocks` or `.strata`");
        ensure!(
            roles.groups.is_none() || roles.times.is_some(),
            InvalidSetting,
            "blocks of rows would cut groups apart; leave `.blocks` out, or give a `Dataset` with times"
        );
        Plan::in_blocks(Units::in_time_order(n_rows, roles), block)
    }

    /// The statistic of each of `count` selections, whose rows `pick` writes. `settle` is given each
    /// one's index and finite value, or its error, and has the last word.
    pub(super) fn evaluate<R: Rows>(
        &self,
        rows: &R,
        count: usize,
        pick: &(dyn Fn(usize, &mut Vec<usize>) + Sync),
        statistic: Statistic<'_, R>,
        settle: &(dyn Fn(usize, Result<f64>) -> Result<f64> + Sync),
    ) -> Result<Vec<f64>> {
        self.in_batches(count, &|batch| {
            let (mut picked, mut spare) = (Vec::new(), None);
            let value = |index| {
                pick(index, &mut picked);
                let sample = rows.select_rows(&picked, spare.take());
                settle(index, statistic(spare.insert(sample)).and_then(finite))
            };
            batch.map(value).collect()
        })
    }

    pub(in crate::inference) fn in_batches(
        &self,
        count: usize,
        batch: &(dyn Fn(Range<usize>) -> Result<Vec<f64>> + Sync),
    ) -> Result<Vec<f64>> {
        ensure_fits::<[f64; 4]>(&[count], "the resampled values", "use fewer draws")?;
        let job = |job: usize, _: &_| batch(job * BATCH..count.min((job + 1) * BATCH));
        Ok(self.options.map(&nothing_to_fit()?, count.div_ceil(BATCH), None, &job)?.concat())
    }
}

/// A run takes its context from a data set, and a statistic has none.
fn nothing_to_fit() -> Result<Dataset<Vec<()>, ()>> {
    Dataset::new(vec![()], [()])
}

fn finite(value: f64) -> Result<f64> {
    ensure!(
        value.is_finite(),
        Undefined,
        "the statistic is {value}; it must be finite on resamples too, in which rows may repeat or be missing"
    );
    Ok(value)
}

/// The statistic of the rows as they are.
pub(super) fn observed(value: Result<f64>) -> Result<f64> {
    value.and_then(finite).map_err(|error| error.at("the whole sample"))
}

//! Drawing the bootstrap of a statistic.

use super::distribution::BootstrapDistribution;
use super::settings::{Resampling, Statistic, observed};
use crate::data::Rows;
use crate::error::{ErrorKind, Result, ensure, error};
use crate::inference::draws::stream;
use crate::stats::mean;

/// BCa's acceleration leaves out at most about this many pieces, so that its cost does not grow
/// with the square of the rows. Its error from that is near 0.4 over this number.
const MOST_PIECES: usize = 500;

/// One draw in this many may fail. More would leave a biased sample of the draws.
const DRAWS_A_FAILURE: usize = 100;

/// Evaluates a statistic on 9,999 draws, with replacement, of the rows or of whole groups.
///
/// Up to 1% of the draws may have no finite value; they are left out, and the result says how many.
/// [`Resampling`] has the options: strata, blocks for a time series, the draws and the seed.
///
/// This is about any statistic, and fits nothing. To score a model on the rows that each draw
/// misses, use the splitter [`Bootstrap`](crate::split::Bootstrap), or
/// [`out_of_bag_scores`](crate::inference::out_of_bag_scores).
///
/// ```
/// # use foldwise::prelude::*;
/// let waits = vec![1.0, 2.0, 2.0, 3.0, 4.0, 4.0, 6.0, 9.0, 14.0, 25.0];
/// let result = bootstrap(&waits, |sample| sample.iter().sum::<f64>() / sample.len() as f64)?;
/// let interval = result.bca(0.95)?;
/// assert!(interval.high() - 7.0 > 7.0 - interval.low());
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than two rows or groups, the rows have times, or the statistic is not finite
/// on the rows as given, or on more than 1% of the draws.
pub fn bootstrap<R: Rows>(rows: &R, statistic: impl Fn(&R) -> f64 + Sync) -> Result<BootstrapDistribution> {
    Resampling::new().bootstrap(rows, statistic)
}

impl Resampling {
    /// As [`bootstrap`].
    ///
    /// # Errors
    /// The same, and if the settings do not suit the rows.
    pub fn bootstrap<R: Rows>(&self, rows: &R, statistic: impl Fn(&R) -> f64 + Sync) -> Result<BootstrapDistribution> {
        self.draw_all(rows, &|sample| Ok(statistic(sample)))
    }

    /// As [`bootstrap`](Self::bootstrap), for a statistic that can fail, such as a fitted coefficient.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = foldwise::datasets::ironslag();
    /// let draws = Resampling::new().draws(999).try_bootstrap(&data, |sample| Ok(MeanBaseline.fit(sample)?.mean()))?;
    /// assert_eq!(draws.left_out(), 0);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// The same, where a draw that fails counts as one that is not finite.
    pub fn try_bootstrap<R: Rows>(
        &self,
        rows: &R,
        statistic: impl Fn(&R) -> Result<f64> + Sync,
    ) -> Result<BootstrapDistribution> {
        self.draw_all(rows, &statistic)
    }

    fn draw_all<R: Rows>(&self, rows: &R, statistic: Statistic<'_, R>) -> Result<BootstrapDistribution> {
        ensure!(self.draws >= 2, InvalidSetting, "draws = {} shows no spread; use 1,000 or more", self.draws);
        let plan = self.plan(rows.n_rows(), self.roles(rows)?)?;
        let estimate = observed(statistic(rows))?;
        let draw = |draw, picked: &mut _| plan.draw(&mut stream(self.seed, draw), picked);
        let run = self.begun()?;
        let mut sorted = run.evaluate(rows, self.draws, &draw, statistic, &|_, value| match value {
            Err(error) if error.kind() != ErrorKind::Stopped => Ok(f64::NAN),
            value => value,
        })?;
        let first_failure = sorted.iter().position(|value| value.is_nan());
        sorted.retain(|value| !value.is_nan());
        let left_out = self.draws - sorted.len();
        if let Some(first) = first_failure.filter(|_| left_out > self.draws / DRAWS_A_FAILURE) {
            // It is tried again for its error, which no draw keeps.
            let again = run.evaluate(rows, 1, &|_, picked| draw(first, picked), statistic, &|_, value| value);
            let error = again.err().unwrap_or_else(|| error!(Undefined, "the statistic failed"));
            return Err(error.at(format!(
                "{left_out} of {} draws failed, which is over 1%; draw {}",
                self.draws,
                first + 1
            )));
        }
        sorted.sort_unstable_by(f64::total_cmp);
        ensure!(
            (sorted[sorted.len() - 1].max(estimate) - sorted[0].min(estimate)).is_finite(),
            Undefined,
            "the spread of the statistic overflows; work in larger units"
        );
        let acceleration = match run.leave_each_out(rows, &plan, MOST_PIECES, statistic) {
            Err(error) if error.kind() == ErrorKind::Stopped => return Err(error),
            left_out => left_out.map(|strata| acceleration(&strata)),
        };
        let (sample, bundles) = (plan.describe(), plan.bundles());
        Ok(BootstrapDistribution { estimate, sorted, left_out, acceleration, sample, bundles })
    }
}

/// A sixth of the skewness that the jackknife values of each stratum imply for the statistic.
fn acceleration(strata: &[Vec<f64>]) -> f64 {
    let influences = strata.iter().flat_map(|values| {
        let (centre, count) = (mean(values), values.len() as f64);
        values.iter().map(move |value| (centre - value) * ((count - 1.0) / count))
    });
    let influences: Vec<f64> = influences.collect();
    match influences.iter().copied().fold(0.0, f64::hypot) {
        0.0 => 0.0,
        norm => influences.iter().map(|influence| (influence / norm).powi(3)).sum::<f64>() / 6.0,
    }
}

//! The choice of method, and the interval made from its estimate and standard error.

use super::study::{Finding, Study};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::Estimator;
use crate::inference::interval::{Caption, ConfidenceInterval, ensure_level, wilson_bounds};
use crate::inference::options::{codes, draw_methods, ensure_one_a_row};
use crate::metrics::Scorer;
use crate::random::DEFAULT_SEED;
use crate::run::{RunOptions, run_option_methods};
use crate::text::metric_title;

/// A 95% interval for the model's expected score on new data, by Nadeau and Bengio's
/// [conservative z](GeneralizationInterval::conservative_z). It costs 210 fits.
///
/// ```
/// # use foldwise::prelude::*;
/// let interval = generalization_interval(&LinearRegression::new(), &foldwise::datasets::ironslag(), Mse)?;
/// assert!(interval.contains(19.6) && interval.fits() == 210);
/// println!("{interval}");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the data has times or fewer than 10 rows or groups, a fit fails, or a score is undefined.
pub fn generalization_interval<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<ConfidenceInterval> {
    GeneralizationInterval::new().run(estimator, data, scorer)
}

/// [`generalization_interval`] with options, and its two alternatives.
///
/// Groups are held out whole. For a proportion such as accuracy, the interval stays within 0 and 1
/// and reaches at least as far as Wilson's for a test set of all the rows, so that a perfect score
/// still has a margin. For any other metric it is the estimate plus and minus a margin, so a bound
/// can lie past what the metric can reach, as below 0 for MSE or above 1 for AUC. Reading such a
/// bound as that limit loses no coverage.
///
/// ```
/// # use foldwise::prelude::*;
/// let iris = foldwise::datasets::iris();
/// let cheap = GeneralizationInterval::corrected_t(25).level(0.9).strata(iris.y());
/// assert_eq!(cheap.run(&KnnClassifier::new(5), &iris, F1::macro_average())?.fits(), 25);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct GeneralizationInterval {
    method: Method,
    level: f64,
    strata: Option<Vec<usize>>,
    seed: u64,
    ignoring_time: bool,
    options: RunOptions,
}

#[derive(Debug, Clone, Copy)]
enum Method {
    ConservativeZ { splits: usize, halvings: usize },
    CorrectedT { splits: usize },
    Nested { folds: usize, repeats: usize },
}

impl Default for GeneralizationInterval {
    fn default() -> Self {
        Self::new()
    }
}

impl GeneralizationInterval {
    /// The default: `conservative_z(10, 10)`.
    pub fn new() -> Self {
        Self::conservative_z(10, 10)
    }

    /// Nadeau and Bengio's conservative z, for the expected score of a fit on 90% as many rows.
    ///
    /// The estimate is the mean over some random 90/10 `splits`. Each of the `halvings` cuts the
    /// rows in two and runs as many splits, of the same test size, in each half. With `a` and `b`
    /// the halves' means, the squared standard error is the mean of (a − b)² / 2. It costs
    /// `splits` · (1 + 2 · `halvings`) fits, and the model must fit on 40% of the rows.
    pub fn conservative_z(splits: usize, halvings: usize) -> Self {
        Self::by(Method::ConservativeZ { splits, halvings })
    }

    /// Nadeau and Bengio's corrected t, for the same quantity, at one fit for each of some random
    /// 90/10 `splits`; 25 are usual. It can cover less often than it says.
    pub fn corrected_t(splits: usize) -> Self {
        Self::by(Method::CorrectedT { splits })
    }

    /// The nested cross-validation of Bates, Hastie and Tibshirani, for the score of the one model
    /// that is fitted on all of this data. It suits small data; 5 `folds` and 25 `repeats` are usual.
    ///
    /// With K folds, a repeat costs K (K + 1) / 2 fits. The bias factor is 1 + (K − 2) / K, as in the
    /// R package mlr3inferr; the authors' `nestedcv` uses another. A fold's own variance comes from
    /// the jackknife, so the metric need not be a mean of losses.
    pub fn nested(folds: usize, repeats: usize) -> Self {
        Self::by(Method::Nested { folds, repeats })
    }

    fn by(method: Method) -> Self {
        let options = RunOptions::default();
        Self { method, level: 0.95, strata: None, seed: DEFAULT_SEED, ignoring_time: false, options }
    }

    /// The confidence level, in place of 0.95.
    #[must_use]
    pub fn level(mut self, level: f64) -> Self {
        self.level = level;
        self
    }

    /// Gives each row's stratum, usually its class, which then has its share of every test side.
    /// A metric such as AUC needs this on small data.
    #[must_use]
    pub fn strata<S: Ord>(mut self, strata: impl IntoIterator<Item = S>) -> Self {
        self.strata = Some(codes(strata));
        self
    }

    draw_methods!();
    run_option_methods!();

    /// As [`generalization_interval`].
    ///
    /// # Errors
    /// The same, and if a setting is out of range. Only the conservative z takes a pooled metric.
    pub fn run<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        scorer: impl Scorer<Y>,
    ) -> Result<ConfidenceInterval> {
        ensure_level(self.level)?;
        ensure_one_a_row(self.strata.as_deref(), data.len(), "strata")?;
        let roles = data.row_roles();
        ensure!(
            self.ignoring_time || roles.times.is_none(),
            Unsupported,
            "the data has times, but this interval splits at random; test on `HoldOut::latest` and resample the \
             verdict in blocks, or say `.ignoring_time()` on `GeneralizationInterval` if time does not matter"
        );
        let study = Study::of(data, self.strata.as_deref(), &roles.counted_rows(data.len()))?;
        let run = (self.seed, self.level, &self.options.begin(data)?);
        let finding = match self.method {
            Method::ConservativeZ { splits, halvings } => {
                study.conservative_z(estimator, &scorer, [splits, halvings], run)
            }
            Method::CorrectedT { splits } => study.corrected_t(estimator, &scorer, splits, run),
            Method::Nested { folds, repeats } => study.nested(estimator, &scorer, [folds, repeats], run),
        }?;
        self.interval(finding, &study, &scorer)
    }

    fn interval<X, Y: Target>(
        &self,
        finding: Finding,
        study: &Study<X, Y>,
        scorer: &dyn Scorer<Y>,
    ) -> Result<ConfidenceInterval> {
        let Finding { mut estimate, margin, method, covers, fits } = finding;
        let mut bounds = [estimate - margin, estimate + margin];
        if let Some(trials) = study.trials(scorer) {
            // With no spread there is no evidence that a group's rows are independent.
            let trials = if margin == 0.0 { trials.min(study.units.len()) } else { trials };
            estimate = estimate.clamp(0.0, 1.0);
            let [low, high] = wilson_bounds(estimate, trials as f64, self.level);
            bounds = [bounds[0].clamp(0.0, low), bounds[1].clamp(high, 1.0)];
        }
        let subject = metric_title(&scorer.name(), study.data.weights().is_some());
        ConfidenceInterval::new(estimate, bounds, self.level, Caption { subject, method, covers, fits })
    }
}

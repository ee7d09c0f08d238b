//! The choice of method, and the interval or comparison made from its estimate and standard error.

use super::study::{Contender, Finding, Question, Study};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::Estimator;
use crate::inference::classes::Classes;
use crate::inference::compare::Comparison;
use crate::inference::evidence::Evidence;
use crate::inference::interval::{Caption, ConfidenceInterval, ensure_level};
use crate::inference::options::{codes, draw_methods, ensure_one_a_row};
use crate::metrics::Scorer;
use crate::random::DEFAULT_SEED;
use crate::run::{RunOptions, run_option_methods};
use crate::split::TimeSeriesSplit;
use crate::text::metric_title;

/// A 95% interval for the score on new data of this way of fitting. It costs 210 fits, or about 20
/// for data with times. [`GeneralizationInterval`] has the method and the options.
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
/// If the data has fewer than 10 rows or groups, or 8 times; if a fit fails, as on the 40% of the
/// rows that some get; or if a score is undefined.
pub fn generalization_interval<X: Rows, Y: Target + PartialEq>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<ConfidenceInterval> {
    GeneralizationInterval::new().run(estimator, data, scorer)
}

/// Is one way of fitting better than another? This is the recommended comparison.
///
/// It runs both on the splits of [`generalization_interval`], and so costs twice its fits. It finds
/// real differences more often than the free [`compare`](crate::inference::compare()), and takes pooled
/// metrics. Pass a search whole, so that its tuning is repeated in every fit.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::diabetes();
/// let comparison = compare_estimators(&LinearRegression::new(), &MeanBaseline, &data, Rmse)?;
/// assert!(comparison.difference() < 0.0 && comparison.p_value() < 0.001);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`generalization_interval`].
pub fn compare_estimators<X: Rows, Y: Target + PartialEq>(
    first: &impl Estimator<X, Y>,
    second: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<Comparison> {
    GeneralizationInterval::new().compare(first, second, data, scorer)
}

/// [`generalization_interval`] and [`compare_estimators`] with options, and their alternatives.
///
/// Groups are held out whole, and folds are stratified if the targets are classes. Bounds stay
/// inside the metric's [range](Scorer::range). For a proportion such as accuracy they reach at least
/// as far as Wilson's for a test set of all the rows, and no perfect score is left without a margin.
///
/// ```
/// # use foldwise::prelude::*;
/// let iris = foldwise::datasets::iris();
/// let cheap = GeneralizationInterval::corrected_t(25).level(0.9);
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

#[derive(Debug, Clone, Copy, PartialEq)]
enum Method {
    ByData,
    Forward(TimeSeriesSplit),
    CorrectedT { splits: usize },
    Nested { folds: usize, repeats: usize },
}

impl Default for GeneralizationInterval {
    fn default() -> Self {
        Self::new()
    }
}

impl GeneralizationInterval {
    /// The default, for the expected score of a fit on 90% as many rows.
    ///
    /// The estimate is the mean of 5 passes of 10 folds, each pass's rows scored together. A ranking
    /// metric such as AUC is scored fold by fold, on 10 passes of 5 folds, and the jackknife takes
    /// out its bias on small folds. The data is then cut in two at random 16 times, and each half is
    /// cross-validated. The squared standard error is a quarter of the halves' mean squared difference.
    ///
    /// Data with times gets [`forward`](Self::forward) folds over its later half.
    pub fn new() -> Self {
        Self::by(Method::ByData)
    }

    /// Tests on these forward folds, at one fit each, and allows for memory in the series of their
    /// scores. Use it for a gap, a window, groups that overlap in time, or row order as time.
    pub fn forward(splitter: TimeSeriesSplit) -> Self {
        Self::by(Method::Forward(splitter))
    }

    /// Nadeau and Bengio's corrected t, at one fit for each of some random 90/10 `splits`; 25 are
    /// usual. It is wider than the default, as it counts no more than 10 of them as new evidence.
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

    /// Gives each row's stratum, which random folds then share out evenly, in place of its class.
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
    /// The same, and if a setting is out of range. The corrected t and the nested interval refuse
    /// times, and the nested one a metric that its folds are too small for.
    pub fn run<X: Rows, Y: Target + PartialEq>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        scorer: impl Scorer<Y>,
    ) -> Result<ConfidenceInterval> {
        self.interval(estimator, data, &scorer)
    }

    /// As [`compare_estimators`].
    ///
    /// # Errors
    /// As for [`run`](Self::run). The nested interval compares nothing.
    pub fn compare<X: Rows, Y: Target + PartialEq>(
        &self,
        first: &impl Estimator<X, Y>,
        second: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        scorer: impl Scorer<Y>,
    ) -> Result<Comparison> {
        let (study, finding) = self.find(&[first, second], data, &scorer)?;
        let Finding { estimates, error, method, covers, fits } = finding;
        let error = study.evidence(&scorer).of_difference(error, &scorer);
        let covers = format!("the first less the second in {covers}");
        let caption = Caption { subject: study.title(&scorer), method, covers, fits: 2 * fits };
        Ok(Comparison::new([estimates[0], estimates[1]], error, caption)?.within(&scorer.range()))
    }

    #[inline(never)]
    fn interval<X: Rows, Y: Target + PartialEq>(
        &self,
        estimator: &dyn Contender<X, Y>,
        data: &Dataset<X, Y>,
        scorer: &dyn Scorer<Y>,
    ) -> Result<ConfidenceInterval> {
        let (study, Finding { estimates, error, method, covers, fits }) = self.find(&[estimator], data, scorer)?;
        // A correction for bias can carry an estimate past a limit.
        let estimate = estimates[0].max(*scorer.range().start()).min(*scorer.range().end());
        let bounds = study.evidence(scorer).bounds(estimate, error, scorer, self.level);
        ConfidenceInterval::new(
            estimate,
            bounds,
            self.level,
            Caption { subject: study.title(scorer), method, covers, fits },
        )
    }

    #[inline(never)]
    fn find<X: Rows, Y: Target + PartialEq>(
        &self,
        contenders: &[&dyn Contender<X, Y>],
        data: &Dataset<X, Y>,
        scorer: &dyn Scorer<Y>,
    ) -> Result<(Study<X, Y>, Finding)> {
        ensure_level(self.level)?;
        ensure_one_a_row(self.strata.as_deref(), data.len(), "strata")?;
        let in_time = data.times().is_some() && !self.ignoring_time;
        ensure!(
            !in_time || matches!(self.method, Method::ByData | Method::Forward(_)),
            Unsupported,
            "the data has times, but this method splits at random; use `GeneralizationInterval::new()`, or say \
             `.ignoring_time()` if time does not matter"
        );
        let classes = self.strata.clone().map(Classes).or_else(|| Classes::of(data.y()));
        let study = Study::of(data, classes.as_ref(), &data.row_roles().counted_rows(data.len()))?;
        let question = &Question { contenders, scorer, seed: self.seed, options: self.options.begin(data)? };
        let finding = match self.method {
            Method::ByData if in_time => study.by_forward_folds(question, None),
            Method::ByData => study.by_halves(question),
            Method::Forward(splitter) => study.by_forward_folds(question, Some(splitter)),
            Method::CorrectedT { splits } => study.by_hold_outs(question, splits),
            Method::Nested { folds, repeats } => study.nested(question, folds, repeats),
        }?;
        Ok((study, finding))
    }
}

impl<X: Rows, Y: Target> Study<X, Y> {
    fn title(&self, scorer: &dyn Scorer<Y>) -> String {
        metric_title(&scorer.name(), self.data.weights().is_some())
    }

    fn evidence(&self, scorer: &dyn Scorer<Y>) -> Evidence<'_, Y> {
        let truth = self.data.y();
        // The rows that a proportion would count for a perfect model.
        let trials = scorer.proportion(truth, &truth.to_vec().into()).map(|(_, trials)| trials);
        Evidence { truth, roles: self.data.row_roles(), units: self.units.len(), trials }
    }
}

//! How sure a score on one test set is, and whether two models differ on it.

use std::fmt;

use statrs::distribution::{Binomial, DiscreteCDF};

use super::interval::{ConfidenceInterval, ensure_level, wilson_about, wilson_bounds};
use super::p_value::shown;
use super::resampling::Resampling;
use crate::data::{Label, Predictions, RowRoles, Rows, Target};
use crate::error::{Error, ErrorKind, Result, ensure, error};
use crate::evaluate::{Truth, Verdict};
use crate::metrics::Scorer;
use crate::text::metric_title;

impl<Y: Target> Verdict<Y> {
    /// A confidence interval for this one model's score on new data.
    ///
    /// It is Wilson's for a proportion, such as accuracy or recall, of independent unweighted rows.
    /// Otherwise it is the BCa bootstrap of the rows or of whole groups, with 1,999 draws, or the
    /// percentile bootstrap where BCa is undefined.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let (train, test) = train_test_split(foldwise::datasets::iris(), HoldOut::new(0.3).stratified())?;
    /// let verdict = test.evaluate(&KnnClassifier::new(5).fit(&train)?)?;
    /// assert!(verdict.interval(Accuracy, 0.95)?.low() < 0.93);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the level is not between 0 and 1, the rows have times, or the score is undefined on a draw.
    /// [`Resampling::score_interval`] has blocks and strata for the last two.
    pub fn interval(&self, scorer: impl Scorer<Y>, level: f64) -> Result<ConfidenceInterval> {
        Resampling::new().draws(1999).score_interval(self, scorer, level)
    }
}

impl Resampling {
    /// As [`Verdict::interval`]. Groups, strata or blocks make it a bootstrap for any metric;
    /// `.strata(verdict.truth())` keeps a rare class in every draw.
    ///
    /// # Errors
    /// The same, and if the settings do not suit the rows.
    pub fn score_interval<Y: Target>(
        &self,
        verdict: &Verdict<Y>,
        scorer: impl Scorer<Y>,
        level: f64,
    ) -> Result<ConfidenceInterval> {
        ensure_level(level)?;
        verdict.score(&scorer)?;
        let (tested, subject) = (Tested::of(verdict), title(&scorer, verdict.weights()));
        let covers = "this fitted model's score on new data".to_owned();
        let counts = scorer.proportion(verdict.truth(), verdict.all_predictions());
        if let Some((successes, trials)) = counts
            && verdict.weights().is_none()
            && self.is_by_row(tested.row_roles())
        {
            return wilson_about(subject, covers, successes, trials, level);
        }
        let score = |sample: &Tested<Y>| sample.truth.score(&scorer, 0..sample.n_rows(), &sample.predicted);
        let remedy = "say `.strata(verdict.truth())` on `Resampling`";
        let draws = self.try_bootstrap(&tested, &score).map_err(|error| suggest_strata(error, remedy))?;
        let draws = draws.about(subject, covers);
        let interval = draws.bca(level).or_else(|_| draws.percentile(level))?;
        Ok(match counts {
            // Every draw of a perfect score is perfect, so count each independent unit as one trial.
            Some((_, trials)) if interval.low() == interval.high() => {
                let trials = trials.min(draws.independent_units());
                let bounds = wilson_bounds(interval.estimate(), trials as f64, level);
                interval.with_bounds(bounds, format!("Wilson on {trials} independent trials"))
            }
            _ => interval,
        })
    }
}

/// The metric's name, marked as `Scores` marks it if the rows have weights.
pub(super) fn title<Y>(scorer: &dyn Scorer<Y>, weights: Option<&[f64]>) -> String {
    metric_title(&scorer.name(), weights.is_some())
}

/// Adds a remedy to a score that is undefined on rows that the caller did not choose.
pub(super) fn suggest_strata(error: Error, remedy: &str) -> Error {
    match error.kind() {
        ErrorKind::Undefined => error!(Undefined, "{error}; if a class is missing there, {remedy}"),
        _ => error,
    }
}

/// A verdict as rows to resample.
struct Tested<'a, Y> {
    truth: Truth<Y>,
    predicted: Predictions<Y>,
    /// Those of the whole verdict; a selection has none.
    roles: RowRoles<'a>,
}

impl<'a, Y: Target> Tested<'a, Y> {
    fn of(verdict: &'a Verdict<Y>) -> Self {
        let weights = verdict.weights().map(<[f64]>::to_vec);
        let truth = Truth { y: verdict.truth().to_vec(), weights, numbers: verdict.rows().to_vec() };
        Self { truth, predicted: verdict.all_predictions().clone(), roles: roles_of(verdict) }
    }
}

fn roles_of<Y: Target>(verdict: &Verdict<Y>) -> RowRoles<'_> {
    let mut numbers = verdict.rows().to_vec();
    numbers.sort_unstable();
    let copies = numbers.windows(2).any(|pair| pair[0] == pair[1]).then(|| verdict.rows());
    RowRoles { groups: verdict.groups(), copies, times: verdict.times(), weights: verdict.weights() }
}

impl<Y: Target> Rows for Tested<'_, Y> {
    fn n_rows(&self) -> usize {
        self.truth.y.len()
    }

    fn select_rows(&self, rows: &[usize], spare: Option<Self>) -> Self {
        let (y, numbers) = spare.map(|spare| (spare.truth.y, spare.truth.numbers)).unzip();
        let truth = Truth {
            y: self.truth.y.select_rows(rows, y),
            weights: self.truth.weights.as_ref().map(|weights| weights.select_rows(rows, None)),
            numbers: self.truth.numbers.select_rows(rows, numbers),
        };
        Self { truth, predicted: self.predicted.select(rows), roles: RowRoles::default() }
    }

    fn row_roles(&self) -> RowRoles<'_> {
        self.roles
    }
}

/// McNemar's exact test of whether two fitted classifiers are equally accurate, from their verdicts
/// on one test set. To compare ways of fitting, use [`compare`](super::compare()).
///
/// ```
/// # use foldwise::prelude::*;
/// let (train, test) = train_test_split(foldwise::datasets::iris(), HoldOut::new(0.3).stratified())?;
/// let (knn, baseline) = (KnnClassifier::new(5).fit(&train)?, MostFrequentBaseline.fit(&train)?);
/// let verdicts = test.evaluate_all(&[&knn, &baseline])?;
/// assert!(mcnemar(&verdicts[0], &verdicts[1])?.p_value() < 0.001);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the verdicts are of different rows, or the rows have groups, times, weights or copies.
pub fn mcnemar<Y: Label>(first: &Verdict<Y>, second: &Verdict<Y>) -> Result<McNemar> {
    ensure!(
        first.rows() == second.rows() && first.truth() == second.truth(),
        InvalidData,
        "the verdicts are of different rows; get both from one call to `evaluate_all`"
    );
    if let Some(role) = roles_of(first).any() {
        return Err(error!(
            Unsupported,
            "the test rows have {role}, but McNemar's test counts each row once, as independent; run \
             `Resampling::paired_permutation_test` on the two models' weighted hits, with groups or periods as `.groups`"
        ));
    }
    let only_right = |one: &Verdict<Y>, other: &Verdict<Y>| {
        let rows = one.truth().iter().zip(one.predictions()).zip(other.predictions());
        rows.filter(|((truth, one), other)| one == truth && other != truth).count()
    };
    let (only_first, only_second) = (only_right(first, second), only_right(second, first));
    let coin = Binomial::new(0.5, (only_first + only_second) as u64).map_err(Error::custom)?;
    Ok(McNemar { only_first, only_second, p_value: (2.0 * coin.cdf(only_first.min(only_second) as u64)).min(1.0) })
}

/// The result of [`mcnemar`].
#[derive(Debug, Clone, PartialEq)]
pub struct McNemar {
    only_first: usize,
    only_second: usize,
    p_value: f64,
}

impl McNemar {
    /// How many rows only the first model got right, and how many only the second.
    pub fn disagreements(&self) -> (usize, usize) {
        (self.only_first, self.only_second)
    }

    /// The two-sided p-value, against equal accuracy. It is 1 if the models never disagree.
    pub fn p_value(&self) -> f64 {
        self.p_value
    }
}

impl fmt::Display for McNemar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { only_first, only_second, p_value } = self;
        write!(f, "rows that only the first model gets right: {only_first}; only the second: {only_second}; ")?;
        write!(f, "two-sided {} (McNemar's exact test)", shown(*p_value))
    }
}

//! Intervals and comparisons of fitted models, from their verdicts on a test set.

use super::Tested;
use crate::data::Target;
use crate::error::Result;
use crate::evaluate::Verdict;
use crate::inference::{Comparison, ConfidenceInterval, Resampling};
use crate::metrics::Scorer;

impl<Y: Target + PartialEq> Verdict<Y> {
    /// A confidence interval for this one model's score on new data. It prints the method that it chose.
    ///
    /// A proportion of independent unweighted rows, such as accuracy or recall, gets Wilson's
    /// interval. Anything else gets a t interval from the jackknife, on a scale that keeps it inside
    /// the metric's [range](Scorer::range). Groups are left out whole. Rows with times are taken for
    /// a series, and so is an unbroken stretch of rows whose errors are correlated in row order.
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
    /// If the level is not between 0 and 1, the score is undefined, or it rests on one row, group or time.
    pub fn interval(&self, scorer: impl Scorer<Y>, level: f64) -> Result<ConfidenceInterval> {
        Resampling::new().score_interval(self, scorer, level)
    }
}

/// The difference between two fitted models' scores on one test set, with its interval and p-value.
///
/// It takes any metric, and treats groups, times and weights as [`Verdict::interval`] does. To
/// compare ways of fitting, use [`compare_estimators`](crate::inference::compare_estimators).
///
/// ```
/// # use foldwise::prelude::*;
/// let (train, test) = train_test_split(foldwise::datasets::diabetes(), HoldOut::new(0.3))?;
/// let verdicts = test.evaluate_all(&[&LinearRegression::new().fit(&train)?, &MeanBaseline.fit(&train)?])?;
/// assert!(compare_verdicts(&verdicts[0], &verdicts[1], Rmse)?.interval(0.95)?.high() < 0.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the verdicts are of different rows, a score is undefined, or the difference rests on one row, group or time.
pub fn compare_verdicts<Y: Target + PartialEq>(
    first: &Verdict<Y>,
    second: &Verdict<Y>,
    scorer: impl Scorer<Y>,
) -> Result<Comparison> {
    Resampling::new().compare_verdicts(first, second, scorer)
}

impl Resampling {
    /// As [`Verdict::interval`], with these settings' groups, seed and view of time:
    /// [`blocks`](Self::blocks) of any length make the rows a series, and
    /// [`ignoring_time`](Self::ignoring_time) rules that out. It needs no draws or strata.
    ///
    /// # Errors
    /// The same, and if the settings do not suit the rows.
    pub fn score_interval<Y: Target + PartialEq>(
        &self,
        verdict: &Verdict<Y>,
        scorer: impl Scorer<Y>,
        level: f64,
    ) -> Result<ConfidenceInterval> {
        Tested::of(verdict).interval(&scorer, level, "this fitted model's score on new data".into(), self)
    }

    /// As [`compare_verdicts`], with settings as for [`score_interval`](Self::score_interval).
    ///
    /// # Errors
    /// The same, and if the settings do not suit the rows.
    pub fn compare_verdicts<Y: Target + PartialEq>(
        &self,
        first: &Verdict<Y>,
        second: &Verdict<Y>,
        scorer: impl Scorer<Y>,
    ) -> Result<Comparison> {
        Tested::of(first).compare(&Tested::of(second), &scorer, self)
    }
}

impl<Y: Target> Tested<Y> {
    #[inline(never)]
    pub(crate) fn of(verdict: &Verdict<Y>) -> Self {
        let times = verdict.times().filter(|_| !verdict.exemptions.time);
        // A split in time and across groups asks about the same groups later, not about new ones.
        let groups = verdict.groups().filter(|_| !(verdict.exemptions.groups && times.is_some()));
        Self {
            truth: verdict.truth.clone(),
            predicted: verdict.all_predictions().clone(),
            groups: groups.map(<[_]>::to_vec),
            times: times.map(<[_]>::to_vec),
            is_stretch: !verdict.exemptions.time && verdict.rows().windows(2).all(|pair| pair[0] + 1 == pair[1]),
        }
    }
}

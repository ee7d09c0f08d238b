//! How sure a score on one test set is.

use super::fitting::suggest_strata;
use super::interval::{ConfidenceInterval, ensure_level, wilson_about, wilson_bounds};
use super::resampling::Resampling;
use crate::data::{Predictions, RowRoles, Rows, Target};
use crate::error::Result;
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
        let (tested, subject) = (Tested::of(verdict), metric_title(&scorer.name(), verdict.weights().is_some()));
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

pub(super) fn roles_of<Y: Target>(verdict: &Verdict<Y>) -> RowRoles<'_> {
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

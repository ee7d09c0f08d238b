//! One model's predictions for some rows that it did not train on, and the interval of their score.

use super::sampling_error::{Sample, SamplingError};
use crate::data::{Predictions, RowRoles, Rows, Target};
use crate::error::{ErrorKind, Result, ensure};
use crate::evaluate::Truth;
use crate::inference::compare::Comparison;
use crate::inference::evidence::Evidence;
use crate::inference::interval::{Caption, ConfidenceInterval, ensure_level, wilson_about};
use crate::inference::resampling::Resampling;
use crate::metrics::{Pooling, Scorer};
use crate::stats::weighted_mean;
use crate::text::metric_title;

/// Tested rows with their predictions. A row that comes twice, as with repeats, counts as one unit.
pub(in crate::inference) struct Tested<Y> {
    pub(in crate::inference) truth: Truth<Y>,
    pub(in crate::inference) predicted: Predictions<Y>,
    pub(in crate::inference) groups: Option<Vec<usize>>,
    pub(in crate::inference) times: Option<Vec<i64>>,
    /// Whether the rows come from one unbroken stretch of the caller's, whose order may be time.
    pub(in crate::inference) is_stretch: bool,
}

impl<Y: Target> Tested<Y> {
    /// The rows at these ascending positions, such as those of one subgroup.
    pub(in crate::inference) fn select(&self, positions: &[usize]) -> Self {
        Self {
            truth: self.truth.select(positions),
            predicted: self.predicted.select(positions),
            groups: self.groups.as_ref().map(|groups| groups.select_rows(positions, None)),
            times: self.times.as_ref().map(|times| times.select_rows(positions, None)),
            is_stretch: self.is_stretch,
        }
    }

    pub(in crate::inference) fn roles(&self) -> RowRoles<'_> {
        let mut numbers = self.truth.numbers.clone();
        numbers.sort_unstable();
        RowRoles {
            groups: self.groups.as_deref(),
            copies: numbers.windows(2).any(|pair| pair[0] == pair[1]).then_some(&self.truth.numbers),
            times: self.times.as_deref(),
            weights: self.truth.weights.as_deref(),
        }
    }

    /// Refuses two models' predictions for different rows.
    pub(in crate::inference) fn ensure_paired(&self, other: &Self) -> Result<()>
    where
        Y: PartialEq,
    {
        let (own, other) = (&self.truth, &other.truth);
        ensure!(
            own.numbers == other.numbers && own.y == other.y && own.weights == other.weights,
            InvalidData,
            "the verdicts are of different rows; get both from one call to `evaluate_all`"
        );
        Ok(())
    }

    fn len(&self) -> usize {
        self.truth.y.len()
    }

    /// The score of all the rows together, or for a metric that cannot pool, of each fold's on their own.
    pub(in crate::inference) fn whole_score(&self, scorer: &dyn Scorer<Y>) -> Result<f64> {
        self.score(scorer, &Vec::from_iter(0..self.len()))
    }

    fn score(&self, scorer: &dyn Scorer<Y>, positions: &[usize]) -> Result<f64> {
        let together = |positions: &[usize]| {
            self.truth.select(positions).score(scorer, 0..positions.len(), &self.predicted.select(positions))
        };
        let Some(history) = self.truth.history.as_ref().filter(|_| scorer.pooling() == Pooling::Refused) else {
            return together(positions);
        };
        let (mut scores, mut weights, mut undefined) = (Vec::new(), Vec::new(), None);
        for fold in positions.chunk_by(|&one, &next| history.split_of(one) == history.split_of(next)) {
            match together(fold) {
                Err(error) if error.kind() == ErrorKind::Undefined => undefined = Some(error),
                score => {
                    scores.push(score?);
                    weights.push(fold.iter().map(|&at| self.truth.weights.as_ref().map_or(1.0, |all| all[at])).sum());
                }
            }
        }
        match scores[..] {
            [] => undefined.map_or_else(|| together(positions), Err),
            [score] => Ok(score),
            _ => Ok(weighted_mean(&scores, &weights)),
        }
    }

    /// The score of all the rows, and then the rows that have weight, in any groups that the settings give.
    fn scored(&self, scorer: &dyn Scorer<Y>, settings: &Resampling) -> Result<(f64, Self)> {
        let score = self.whole_score(scorer)?;
        let roles = settings.with_own_groups(self.len(), self.roles())?;
        let counted = roles.counted_rows(self.len());
        let groups = roles.groups.map(|groups| counted.iter().map(|&row| groups[row]).collect());
        Ok((score, Self { groups, ..self.select(&counted) }))
    }

    fn sampling_error(
        &self,
        score: &(dyn Fn(&[usize]) -> Result<f64> + Sync),
        settings: &Resampling,
    ) -> Result<SamplingError> {
        let (n_rows, roles, is_stretch, settings) = (self.len(), self.roles(), self.is_stretch, &settings.begun()?);
        Sample { n_rows, roles, is_stretch, score, settings }.sampling_error()
    }

    fn title(&self, scorer: &dyn Scorer<Y>) -> String {
        metric_title(&scorer.name(), self.truth.weights.is_some())
    }
}

impl<Y: Target + PartialEq> Tested<Y> {
    /// An interval for the score that these predictions would have on endless rows like these,
    /// which `covers` puts in words.
    #[inline(never)]
    pub(in crate::inference) fn interval(
        &self,
        scorer: &dyn Scorer<Y>,
        level: f64,
        covers: String,
        settings: &Resampling,
    ) -> Result<ConfidenceInterval> {
        ensure_level(level)?;
        let (estimate, rows) = self.scored(scorer, settings)?;
        let (subject, roles) = (self.title(scorer), rows.roles());
        let counts = scorer.proportion(&rows.truth.y, &rows.predicted);
        let binomial = counts.filter(|_| roles.weights.is_none() && settings.is_by_row(roles));
        let wilson = |(successes, trials)| wilson_about(subject.clone(), covers.clone(), successes, trials, level);
        if let Some(counts) = binomial.filter(|_| !rows.is_stretch) {
            return wilson(counts);
        }
        let found = match (rows.sampling_error(&|kept| rows.score(scorer, kept), settings), binomial) {
            (Ok(found), Some(counts)) if found.by_row => return wilson(counts),
            // Too few trials for the jackknife are too few to show a series.
            (Err(error), Some(counts)) if error.kind() != ErrorKind::Stopped => return wilson(counts),
            (found, _) => found,
        };
        let SamplingError { error, sample, units, .. } = found?;
        let trials = counts.map(|(_, trials)| trials);
        let evidence = Evidence { truth: &rows.truth.y, roles, units, trials };
        let bounds = evidence.bounds(estimate, error, scorer, level);
        let caption = Caption { subject, method: format!("jackknife of {sample}"), covers, fits: 0 };
        ConfidenceInterval::new(estimate, bounds, level, caption)
    }

    /// This model's score less another's on the same rows.
    #[inline(never)]
    pub(in crate::inference) fn compare(
        &self,
        other: &Self,
        scorer: &dyn Scorer<Y>,
        settings: &Resampling,
    ) -> Result<Comparison> {
        self.ensure_paired(other)?;
        let ((first, own), (second, other)) = (self.scored(scorer, settings)?, other.scored(scorer, settings)?);
        let gap = |kept: &[usize]| Ok(own.score(scorer, kept)? - other.score(scorer, kept)?);
        let SamplingError { error, sample, units, .. } = own.sampling_error(&gap, settings)?;
        let trials = scorer.proportion(&own.truth.y, &own.predicted).map(|(_, trials)| trials);
        let error = Evidence { truth: &own.truth.y, roles: own.roles(), units, trials }.of_difference(error, scorer);
        let caption = Caption {
            subject: self.title(scorer),
            method: format!("paired jackknife of {sample}"),
            covers: "the first fitted model's score on new data, less the second's".into(),
            fits: 0,
        };
        Ok(Comparison::new([first, second], error, caption)?.within(&scorer.range()))
    }
}

//! Held-out predictions, parted by any value of their rows.

mod scores;

use std::fmt;

pub use scores::{SubgroupRow, SubgroupScores};

use super::Resampling;
use super::interval::ensure_level;
use super::tested::Tested;
use crate::data::{Coded, Dataset, Label, Predictions, Rows, Target, listed};
use crate::error::{Error, ErrorKind, Result, error};
use crate::evaluate::{HeldOut, Verdict};
use crate::metrics::Scorer;
use crate::text::{metric_title, unquoted};

/// Held-out predictions parted by site, sex, month or horizon, to be scored by any number of metrics.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::diabetes();
/// let is_over_50: Vec<bool> = data.x().column(0).iter().map(|&age| age > 50.0).collect();
/// let held_out = cross_validate(&Ridge::new(1.0), &data, KFold::new(5))?;
/// let table = held_out.by(is_over_50)?.scores(Mae)?;
/// let older = table.row("true").unwrap();
/// assert!(older.interval()?.contains(older.score()?));
/// println!("{table}");
/// # Ok::<(), foldwise::Error>(())
/// ```
pub struct Subgroups<Y> {
    /// What the values are, as a heading.
    kind: &'static str,
    /// Each one's name and rows, in the order of the values.
    parts: Vec<(String, Tested<Y>)>,
    /// Whose score an interval covers.
    models: &'static str,
    level: f64,
}

impl<Y: Target, M> HeldOut<Y, M> {
    /// Parts the predictions by these values: one for each row of the data set that you built.
    ///
    /// # Errors
    /// If there is not one value a row.
    pub fn by(&self, values: impl IntoIterator<Item: Label>) -> Result<Subgroups<Y>> {
        let Coded { distinct, codes } = coded(&self.answers.rows, values)?;
        let codes = codes.select_rows(self.splits().test_rows(0..self.splits().len()), None);
        Ok(self.parted("subgroup", &distinct, &codes))
    }

    /// Parts the predictions by their [horizons](Self::horizons).
    ///
    /// # Errors
    /// Unless the splits go forward in time.
    pub fn by_horizon(&self) -> Result<Subgroups<Y>> {
        let Coded { distinct, codes } = Coded::new(&self.horizons()?);
        Ok(self.parted("horizon", &distinct.iter().map(usize::to_string).collect::<Vec<_>>(), &codes))
    }

    fn parted(&self, kind: &'static str, names: &[String], codes: &[usize]) -> Subgroups<Y> {
        let (data, rows) = (&self.answers.rows, self.splits().test_rows(0..self.splits().len()));
        // Purged blocks train on later rows, but their errors are a series all the same.
        let exempt = self.splits().exemptions();
        let is_purged = exempt.time && !self.splits().iter().all(|split| split.is_complement());
        let times = data.times().filter(|_| is_purged || !exempt.time);
        let groups = data.groups().filter(|_| !(exempt.groups && times.is_some()));
        let tested = Tested {
            truth: self.answers.truth.clone(),
            predicted: Predictions::stack(self.fold_predictions()),
            groups: groups.map(|groups| rows.iter().map(|&row| groups[row]).collect()),
            times: times.map(|times| rows.iter().map(|&row| times[row]).collect()),
            is_stretch: is_purged || self.answers.is_forward(),
        };
        Subgroups::new(kind, names, codes, &tested, "the folds' fitted models'")
    }
}

impl<Y: Target> Verdict<Y> {
    /// Parts the predictions by these values: one for each row of the data set that you built, or for each test row.
    ///
    /// # Errors
    /// If there is not one value a row.
    pub fn by(&self, values: impl IntoIterator<Item: Label>) -> Result<Subgroups<Y>> {
        let Coded { distinct, codes } = coded(&self.data, values)?;
        Ok(Subgroups::new("subgroup", &distinct, &codes, &Tested::of(self), "this fitted model's"))
    }
}

/// The values' names, and the index among them of each of these rows' values.
fn coded<Y>(data: &Dataset<Vec<()>, Y>, values: impl IntoIterator<Item: Label>) -> Result<Coded<String>> {
    let endless = || error!(TooLarge, "the list of values is endless; end it with the data");
    let Coded { distinct, codes } = Coded::new(&listed(values.into_iter()).ok_or_else(endless)?);
    let distinct = distinct.iter().map(|value| unquoted(&format!("{value:?}"))).collect();
    Ok(Coded { distinct, codes: data.look_up(&codes)? })
}

impl<Y: Target> Subgroups<Y> {
    fn new(kind: &'static str, names: &[String], codes: &[usize], tested: &Tested<Y>, models: &'static str) -> Self {
        let mut members = vec![Vec::new(); names.len()];
        tested.roles().counted_rows(codes.len()).into_iter().for_each(|it| members[codes[it]].push(it));
        let part = |(name, members): (&String, Vec<usize>)| {
            let mut rows = tested.select(&members);
            // Within one site or one day, the question is about that one, and its rows are the sample.
            rows.groups = rows.groups.filter(|groups| groups.iter().any(|group| *group != groups[0]));
            if rows.times.as_ref().is_some_and(|times| times.iter().all(|time| *time == times[0])) {
                (rows.times, rows.is_stretch) = (None, false);
            }
            (name.clone(), rows)
        };
        let parts = names.iter().zip(members).filter(|(_, members)| !members.is_empty()).map(part).collect();
        Self { kind, parts, models, level: 0.95 }
    }

    /// Sets the confidence level of the intervals, in place of 0.95.
    #[must_use]
    pub fn level(mut self, level: f64) -> Self {
        self.level = level;
        self
    }
}

impl<Y: Target + PartialEq> Subgroups<Y> {
    /// Each subgroup's score, with an interval as from [`Verdict::interval`].
    ///
    /// A subgroup's rows from all the folds are scored together. A metric that cannot be pooled, such
    /// as AUC, is averaged over the folds where it is defined, by their rows. A subgroup that is too
    /// small for a score or an interval has the reason in its place.
    ///
    /// # Errors
    /// If the level is not between 0 and 1, the predictions do not suit the metric, or no subgroup has a score.
    pub fn scores(&self, scorer: impl Scorer<Y>) -> Result<SubgroupScores> {
        self.scores_by(&scorer)
    }

    fn scores_by(&self, scorer: &dyn Scorer<Y>) -> Result<SubgroupScores> {
        ensure_level(self.level)?;
        let place = |name: &str, error: Error| error.at(format!("{} {name}", self.kind));
        let row = |(name, tested): &(String, Tested<Y>)| {
            let score = match tested.whole_score(scorer) {
                Err(error) if error.kind() != ErrorKind::Undefined => return Err(place(name, error)),
                score => score,
            };
            let covers = format!("{} score on new rows of this {}", self.models, self.kind);
            let interval = score.clone().and_then(|_| tested.interval(scorer, self.level, covers, &Resampling::new()));
            let n_rows = Coded::new(&tested.truth.numbers).distinct.len();
            Ok(SubgroupRow { name: name.clone(), n_rows, score, interval })
        };
        let rows = self.parts.iter().map(row).collect::<Result<Vec<_>>>()?;
        let first = rows.first().ok_or_else(|| error!(InvalidData, "every tested row has weight 0; test on others"))?;
        if rows.iter().all(|row| row.score.is_err()) {
            first.score().map_err(|error| place(&first.name, error))?;
        }
        let title = metric_title(&scorer.name(), self.parts[0].1.truth.weights.is_some());
        Ok(SubgroupScores { kind: self.kind, title, goal: scorer.goal(), level: self.level, rows })
    }
}

impl<Y> fmt::Debug for Subgroups<Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Subgroups").field(&self.parts.iter().map(|(name, _)| name).collect::<Vec<_>>()).finish()
    }
}

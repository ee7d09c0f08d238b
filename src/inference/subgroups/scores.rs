//! One metric's table of subgroups.

use std::fmt;

use crate::error::{Error, Result};
use crate::inference::ConfidenceInterval;
use crate::inference::interval::percent;
use crate::metrics::Goal;
use crate::text::{TextTable, number_or_dash};

/// One metric's score for each subgroup, from [`Subgroups::scores`](super::Subgroups::scores). It prints as a table.
///
/// Each interval holds on its own: among twenty at 95%, expect one to miss.
#[derive(Debug, Clone)]
pub struct SubgroupScores {
    pub(crate) kind: &'static str,
    pub(crate) title: String,
    pub(super) goal: Goal,
    pub(super) level: f64,
    pub(super) rows: Vec<SubgroupRow>,
}

/// One line of [`SubgroupScores`].
#[derive(Debug, Clone)]
pub struct SubgroupRow {
    pub(super) name: String,
    pub(super) n_rows: usize,
    pub(super) score: Result<f64>,
    pub(super) interval: Result<ConfidenceInterval>,
}

impl SubgroupRow {
    /// The subgroup's value as `Debug` prints it, without the quotes of text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many of its rows were tested. One that was tested several times counts once, and one of weight 0 not at all.
    pub fn n_rows(&self) -> usize {
        self.n_rows
    }

    /// Its score.
    ///
    /// # Errors
    /// If the metric is undefined on its rows.
    pub fn score(&self) -> Result<f64> {
        self.score.clone()
    }

    /// The confidence interval of its score.
    ///
    /// # Errors
    /// If there is no score, or it rests on too few rows, groups or times.
    pub fn interval(&self) -> Result<&ConfidenceInterval> {
        self.interval.as_ref().map_err(Error::clone)
    }

    /// The score and its bounds, where there are any.
    pub(crate) fn figures(&self) -> [Option<f64>; 3] {
        let interval = self.interval.as_ref().ok();
        [self.score().ok(), interval.map(ConfidenceInterval::low), interval.map(ConfidenceInterval::high)]
    }

    pub(crate) fn note(&self) -> Option<String> {
        self.interval.as_ref().err().map(Error::to_string)
    }
}

impl SubgroupScores {
    /// The subgroups that were tested, in ascending order of their values.
    pub fn rows(&self) -> &[SubgroupRow] {
        &self.rows
    }

    /// The subgroup of this [name](SubgroupRow::name).
    pub fn row(&self, name: &str) -> Option<&SubgroupRow> {
        self.rows.iter().find(|row| row.name == name)
    }

    /// Which way is better.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// `95% interval`.
    pub(crate) fn interval_label(&self) -> String {
        format!("{} interval", percent(self.level))
    }
}

impl fmt::Display for SubgroupScores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new([self.kind, "rows", &self.title, &self.interval_label()], &[0, 4]);
        for row in &self.rows {
            let ([score, low, high], note) = (row.figures().map(number_or_dash), row.note());
            let bounds = if note.is_some() { low } else { format!("{low} to {high}") };
            table.push([row.name.clone(), row.n_rows.to_string(), score, bounds].into_iter().chain(note));
        }
        table.fmt(f)
    }
}

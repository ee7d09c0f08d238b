//! Every candidate's scores and rank.

use std::fmt;

use crate::error::{Result, error};
use crate::evaluate::Scores;
use crate::text::{Table, number};

/// Means this close, relative to the largest fold score, differ only by rounding and are tied.
const TIE: f64 = 8.0 * f64::EPSILON;

/// Every candidate's result, in the order given. It prints as a table, best first.
#[derive(Debug, Clone)]
pub struct SearchTable {
    rows: Vec<SearchRow>,
    best_index: usize,
    best_scores: Scores,
}

/// One candidate's result.
#[derive(Debug, Clone)]
pub struct SearchRow {
    settings: String,
    scores: Result<Scores>,
    rank: Option<usize>,
}

impl SearchRow {
    /// The candidate's settings, as `Debug` prints them.
    pub fn settings(&self) -> &str {
        &self.settings
    }

    /// Its scores.
    ///
    /// # Errors
    /// Why it has none.
    pub fn scores(&self) -> Result<&Scores> {
        self.scores.as_ref().map_err(Clone::clone)
    }

    /// 1 for the best. Tied candidates share a rank, and one that failed has none.
    pub fn rank(&self) -> Option<usize> {
        self.rank
    }
}

impl SearchTable {
    /// Ranks the candidates, given their settings and scores. It fails if they all did.
    pub(super) fn new(results: Vec<(String, Result<Scores>)>) -> Result<Self> {
        let ranks = ranks(&results.iter().map(|(_, scores)| scores.as_ref().ok()).collect::<Vec<_>>());
        let row = |((settings, scores), rank)| SearchRow { settings, scores, rank };
        let rows: Vec<SearchRow> = results.into_iter().zip(ranks).map(row).collect();
        let best_index = rows.iter().position(|row| row.rank == Some(1)).unwrap_or(0);
        let best = rows.get(best_index).ok_or_else(|| error!(InvalidSetting, "there are no candidates"))?;
        let none_left = |error: crate::Error| error.at(format!("no candidate could be scored; with {}", best.settings));
        Ok(Self { best_scores: best.scores().map_err(none_left)?.clone(), best_index, rows })
    }

    /// One row a candidate, in the order given.
    pub fn rows(&self) -> &[SearchRow] {
        &self.rows
    }

    /// The winner's index. Among tied candidates, the first wins.
    pub fn best_index(&self) -> usize {
        self.best_index
    }

    /// The winner's scores.
    pub fn best_scores(&self) -> &Scores {
        &self.best_scores
    }
}

fn ranks(all: &[Option<&Scores>]) -> Vec<Option<usize>> {
    let mut scored: Vec<(usize, f64, f64)> = Vec::new();
    for (index, scores) in all.iter().enumerate().filter_map(|(index, scores)| Some((index, (*scores)?))) {
        let largest = scores.values().iter().fold(0.0, |largest, value| value.abs().max(largest));
        scored.push((index, scores.goal().merit(scores.mean()), TIE * largest));
    }
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut ranks = vec![None; all.len()];
    let mut leader = 0;
    for (position, &(index, merit, slack)) in scored.iter().enumerate() {
        if scored[leader].1 - merit > slack.max(scored[leader].2) {
            leader = position;
        }
        ranks[index] = Some(leader + 1);
    }
    ranks
}

impl fmt::Display for SearchTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::new(["rank", "settings", &self.best_scores.title(), "sd", ""], &[1, 4]);
        let mut rows: Vec<&SearchRow> = self.rows.iter().collect();
        rows.sort_by_key(|row| row.rank.unwrap_or(usize::MAX));
        for row in rows {
            let dash = || "-".to_owned();
            let scores = row.scores.as_ref().ok();
            table.push([
                row.rank.map_or_else(dash, |rank| rank.to_string()),
                row.settings.clone(),
                scores.map(Scores::mean).map_or_else(dash, number),
                scores.and_then(Scores::std).map_or_else(dash, number),
                row.scores.as_ref().err().map(|error| format!("failed: {error}")).unwrap_or_default(),
            ]);
        }
        table.fmt(f)
    }
}

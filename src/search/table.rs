//! Every candidate's scores and rank.

use std::fmt;
use std::time::Duration;

use super::ranking::ranked;
use crate::error::{Error, Result, error};
use crate::evaluate::{Scores, Setup};
use crate::order::order_of;
use crate::stats;
use crate::text::{ExtraDigits, TextTable, metric_title, number, with_short_numbers};

/// Every candidate's result, in the order given. It prints as a table: the ranked candidates best
/// first, then those that were dropped, then those that failed.
///
/// ```
/// # use foldwise::prelude::*;
/// let search = GridSearch::new([5, 500], |&k| KnnClassifier::new(k), StratifiedKFold::new(5), Accuracy);
/// let tuned = search.fit(&foldwise::datasets::iris())?;
/// let rows = tuned.table().rows();
/// assert_eq!((rows[0].rank(), rows[1].rank()), (Some(1), None));
/// assert!(rows[1].failure().is_some());
/// println!("{}", tuned.table());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct SearchTable {
    rows: Vec<SearchRow>,
    pub(super) reported_names: Vec<String>,
    best_index: usize,
    best_scores: Scores,
    pub(super) circumstances: Circumstances,
}

/// What is known only to the process that ran the search. It is not saved.
#[derive(Clone, Default)]
pub(super) struct Circumstances {
    pub(super) times: Vec<Duration>,
    pub(super) setup: Option<Setup>,
}

/// Times would make equal results print unlike.
impl fmt::Debug for Circumstances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// One candidate's result, in a [`SearchTable`].
#[derive(Debug, Clone)]
pub struct SearchRow {
    settings: String,
    pub(super) standing: Standing,
    rank: Option<usize>,
}

#[derive(Debug, Clone)]
pub(super) enum Standing {
    Scored { scores: Scores, reported: Vec<Result<Scores>> },
    Dropped(Dropped),
    Failed(Error),
    Unfinished,
}

/// How far a candidate got before racing or halving dropped it. It prints as
/// `dropped after 3 of 10 folds`; see [`SearchRow::dropped`].
#[derive(Debug, Clone, PartialEq)]
pub struct Dropped {
    pub(super) stage: String,
    pub(super) values: Vec<f64>,
}

impl Dropped {
    /// The fold scores on which it was dropped. They come from fewer folds, fewer rows or a smaller
    /// budget than a ranked candidate's, so do not compare the two.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Whether its values are of whole training sides, as in a race, and so of a kind with a ranked candidate's.
    pub(crate) fn is_of_whole_folds(&self) -> bool {
        self.stage.ends_with(" folds")
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dropped {}", self.stage)
    }
}

impl SearchRow {
    /// The candidate's settings, as `Debug` prints them.
    pub fn settings(&self) -> &str {
        &self.settings
    }

    /// Its scores on every fold, by the scorer that ranks.
    ///
    /// # Errors
    /// If it failed or was dropped.
    pub fn scores(&self) -> Result<&Scores> {
        match &self.standing {
            Standing::Scored { scores, .. } => Ok(scores),
            Standing::Dropped(dropped) => {
                Err(error!(Undefined, "the candidate was {dropped}; `dropped()` has its scores up to there"))
            }
            Standing::Failed(error) => Err(error.clone()),
            Standing::Unfinished => {
                Err(error!(Stopped, "the search was stopped before this candidate was fully scored"))
            }
        }
    }

    /// Its scores by each scorer given to [`also_report`](crate::GridSearch::also_report), in that
    /// order, or why one is undefined. There are none if it failed or was dropped.
    pub fn reported(&self) -> &[Result<Scores>] {
        if let Standing::Scored { reported, .. } = &self.standing { reported } else { &[] }
    }

    /// 1 for the best mean. Tied candidates share a rank, and one that failed or was dropped has none.
    pub fn rank(&self) -> Option<usize> {
        self.rank
    }

    /// How far it got, if racing or halving dropped it.
    pub fn dropped(&self) -> Option<&Dropped> {
        if let Standing::Dropped(dropped) = &self.standing { Some(dropped) } else { None }
    }

    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<&Error> {
        if let Standing::Failed(error) = &self.standing { Some(error) } else { None }
    }

    /// Its scores, if it has a rank.
    pub(super) fn full_scores(&self) -> Option<&Scores> {
        if let Standing::Scored { scores, .. } = &self.standing { Some(scores) } else { None }
    }

    pub(crate) fn note(&self) -> Option<String> {
        match &self.standing {
            Standing::Scored { reported, .. } => {
                reported.iter().find_map(|scores| scores.as_ref().err()).map(Error::to_string)
            }
            Standing::Dropped(dropped) if dropped.values.is_empty() => Some("not tried".to_owned()),
            Standing::Dropped(dropped) => Some(format!("{dropped}, scoring {}", number(stats::mean(&dropped.values)))),
            Standing::Failed(error) => Some(format!("failed: {error}")),
            Standing::Unfinished => Some("unfinished".to_owned()),
        }
    }
}

impl SearchTable {
    /// Ranks the candidates, given their settings and results. It fails if none was scored.
    pub(super) fn new(results: Vec<(String, Standing)>, reported_names: Vec<String>) -> Result<Self> {
        let row = |(settings, standing)| SearchRow { settings, standing, rank: None };
        let mut rows: Vec<SearchRow> = results.into_iter().map(row).collect();
        let Some(goal) = rows.iter().find_map(SearchRow::full_scores).map(Scores::goal) else {
            let failure = rows.iter().find_map(|row| Some((row.failure()?.clone(), &row.settings)));
            return Err(match failure {
                Some((error, settings)) => error.at(format!("no candidate could be scored; with {settings}")),
                None => error!(InvalidSetting, "no candidate was scored on every fold; have the strategy finish one"),
            });
        };
        let scored = rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.full_scores()?.values())));
        let ranks = ranked(scored, goal);
        ranks.iter().for_each(|&(index, rank)| rows[index].rank = Some(rank));
        let best_index = ranks[0].0;
        let circumstances = Circumstances::default();
        Self { best_scores: rows[best_index].scores()?.clone(), best_index, rows, reported_names, circumstances }
            .with_winner(best_index)
    }

    /// Makes another ranked candidate the winner.
    pub(super) fn with_winner(mut self, best_index: usize) -> Result<Self> {
        let has_rivals = self.rows.len() > 1;
        if let Standing::Scored { scores, reported } = &mut self.rows[best_index].standing {
            for scores in reported.iter_mut().flatten().chain([scores]) {
                *scores = scores.clone().selected(has_rivals);
            }
        }
        Ok(Self { best_scores: self.rows[best_index].scores()?.clone(), best_index, ..self })
    }

    /// One row a candidate, in the order given.
    pub fn rows(&self) -> &[SearchRow] {
        &self.rows
    }

    /// The time that each candidate's fits took in this process, with an even share of work that served several.
    /// A table that was loaded has none.
    pub fn fit_times(&self) -> &[Duration] {
        &self.circumstances.times
    }

    #[cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only reports read it"))]
    pub(crate) fn setup(&self) -> Option<&Setup> {
        self.circumstances.setup.as_ref()
    }

    /// The winner's index: the first candidate of rank 1, unless a selection rule chose another.
    pub fn best_index(&self) -> usize {
        self.best_index
    }

    /// The winner's row.
    pub fn best_row(&self) -> &SearchRow {
        &self.rows[self.best_index]
    }

    /// The winner's scores.
    pub fn best_scores(&self) -> &Scores {
        &self.best_scores
    }

    /// Whether the search was stopped, by its time budget or a cancel, with candidates or folds left unfinished.
    pub fn is_partial(&self) -> bool {
        self.best_scores.is_partial() || self.rows.iter().any(|row| matches!(row.standing, Standing::Unfinished))
    }
}

impl SearchTable {
    pub(crate) fn reported_titles(&self) -> impl Iterator<Item = String> {
        self.reported_names.iter().map(|name| metric_title(name, self.best_scores.is_weighted()))
    }

    pub(crate) fn text_table(&self) -> TextTable {
        let title = self.best_scores.title();
        let mut header = ["rank", "settings", &title, "sd"].map(String::from).to_vec();
        header.extend(self.reported_titles());
        let mut table = TextTable::new(&header, &[1, header.len()]);

        let key = |index: usize| (self.rows[index].rank.unwrap_or(usize::MAX), self.rows[index].failure().is_some());
        let order = order_of(self.rows.len(), &|a, b| key(a).cmp(&key(b)));
        let means = order.iter().filter_map(|&index| self.rows[index].full_scores()).map(Scores::mean);
        let digits = ExtraDigits::telling_apart(means);
        for (position, index) in order.into_iter().enumerate() {
            let row = &self.rows[index];
            let scores = row.full_scores();
            let reported = (0..self.reported_names.len())
                .map(|column| row.reported().get(column)?.as_ref().ok().map(Scores::mean));
            let figures = [scores.map(Scores::mean), scores.and_then(Scores::fold_std)].into_iter().chain(reported);
            let chosen = (index == self.best_index && position > 0).then(|| "chosen".to_owned());

            let mut cells = vec![
                row.rank.map_or_else(|| "-".to_owned(), |rank| rank.to_string()),
                with_short_numbers(&row.settings),
            ];
            cells.extend(figures.map(|figure| digits.number_or_dash(figure)));
            cells.push(chosen.into_iter().chain(row.note()).collect::<Vec<_>>().join("; "));
            table.push(cells);
            if index == self.best_index {
                table.pin();
            }
        }
        table
    }
}

impl fmt::Display for SearchTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text_table().fmt(f)?;
        if self.is_partial() {
            write!(f, "\nThe search was stopped, so this result is partial.")?;
        }
        Ok(())
    }
}

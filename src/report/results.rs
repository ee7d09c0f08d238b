//! What the report of each kind of result says.

use super::{Block, Report, Reportable};
use crate::check::{Inspect, audit_leaks};
use crate::compose::{LeaderboardRow, Standings};
use crate::evaluate::{Scores, Setup, Verdict};
use crate::plot;
use crate::search::{SearchRow, SearchTable, Tuned};
use crate::text::{TextTable, counted, metric_title, number_or_dash, with_short_numbers};

/// More models than this make a picture of their folds too tall to take in.
const MOST_DRAWN: usize = 15;

impl Report {
    fn with_setup(mut self, setup: Option<&Setup>, scores: &Scores) -> Self {
        match setup.cloned() {
            Some(Setup { data, splits, seeds }) => {
                self.facts.extend([("Data", data), ("Splits", splits), ("Seeds", seeds)])
            }
            None => self.facts.push(("Splits", counted(scores.test_sizes().len(), "split"))),
        }
        self.facts.push(("Ranked by", plot::metric_label(scores)));
        self
    }
}

fn fold_scores(ranked: Vec<(String, &Scores)>) -> Vec<Block> {
    let note = (ranked.len() > MOST_DRAWN)
        .then(|| Block::Note(format!("The best {MOST_DRAWN} of {} are drawn.", ranked.len())));
    [Block::drawn("the folds", plot::fold_scores(ranked.into_iter().take(MOST_DRAWN)))]
        .into_iter()
        .chain(note)
        .collect()
}

impl<X: Inspect, Y> Standings<'_, X, Y> {
    /// A page with the standings, pictures of the best model's held-out predictions, and a leak audit of the data.
    pub fn report<Kind>(&self) -> Report
    where
        Y: Reportable<Kind>,
    {
        let (best, rivals) = (self.best(), &self.rows()[1..]);
        let held_out = best.held_out().expect("the first row has a rank");
        let close: Vec<&str> =
            rivals.iter().filter(|row| row.may_be_best() == Some(true)).map(LeaderboardRow::name).collect();
        let summary = match close.len() {
            0 if rivals.iter().any(|row| row.may_be_best().is_some()) => {
                "Every model that could be compared with it is worse.".into()
            }
            0 => "No model could be compared with it.".into(),
            1..=5 => format!("These folds cannot tell it from: {}.", close.join("; ")),
            count => format!("These folds cannot tell it from {count} others."),
        };
        let mut blocks =
            vec![Block::Text(format!("The best is {}. {summary}", best.name())), Block::Table(self.text_table())];
        blocks.extend(self.notes().into_iter().map(Block::Note));
        blocks.push(Block::Note(
            "The sd is the spread of the folds. Each interval is of the difference from the best, by the corrected t, \
             widened for the number of rivals. The best score is optimistic, since it was picked as the best."
                .into(),
        ));
        let ranked = self.rows().iter().filter_map(|row| Some((row.name().to_owned(), row.scores().ok()?)));
        blocks.extend(fold_scores(ranked.collect()));

        let names = self.data.x().own_column_names().map(Into::into).or(self.data.column_names().cloned());
        let report = Report::new("Leaderboard")
            .with_setup(Some(&Setup::of(&self.data.bare().named(names), held_out.splits())), self.best_scores())
            .section("Standings", blocks)
            .section(format!("Held-out predictions of {}", best.name()), Y::of_held_out(best.name(), held_out).0);
        match audit_leaks(&self.data, held_out.splits()) {
            Ok(audit) => report.with_audit(&audit),
            Err(error) => Report { audit: Some(vec![format!("The audit failed: {error}")]), ..report },
        }
    }
}

impl SearchTable {
    /// A page with every candidate's scores, and a picture of the best ones' folds.
    pub fn report(&self) -> Report {
        let settings = |row: &SearchRow| with_short_numbers(row.settings());
        let chosen =
            format!("Of {}, the search chose {}.", counted(self.rows().len(), "candidate"), settings(self.best_row()));
        let mut blocks = vec![Block::Text(chosen), Block::Table(self.text_table())];
        blocks.extend(
            self.is_partial().then(|| Block::Text("The search was stopped, so this result is partial.".into())),
        );
        blocks.push(Block::Note(
            "The sd is the spread of the folds. The chosen score is optimistic, since it won on them.".into(),
        ));
        let mut ranked: Vec<&SearchRow> = self.rows().iter().collect();
        ranked.sort_by_key(|row| row.rank());
        blocks.extend(fold_scores(
            ranked.into_iter().filter_map(|row| Some((settings(row), row.scores().ok()?))).collect(),
        ));
        Report::new("Search").with_setup(self.setup(), self.best_scores()).section("Candidates", blocks)
    }
}

impl<P, M> Tuned<P, M> {
    /// As [`SearchTable::report`].
    pub fn report(&self) -> Report {
        self.table().report()
    }
}

impl<Y> Verdict<Y> {
    /// A page with the usual metrics for the task, each with its interval, and pictures of the predictions.
    pub fn report<Kind>(&self) -> Report
    where
        Y: Reportable<Kind>,
    {
        let (mut table, mut notes) = (TextTable::new(["metric", "score", "low", "high"], &[0]), Vec::new());
        for scorer in Y::usual_scorers(self) {
            let (score, interval) = (self.score(&scorer), self.interval(&scorer, 0.95));
            let bounds = interval.as_ref().map_or([None; 2], |interval| [Some(interval.low()), Some(interval.high())]);
            let figures = [score.ok(), bounds[0], bounds[1]].map(number_or_dash);
            table.push([metric_title(&scorer.name(), self.weights().is_some())].into_iter().chain(figures));
            notes
                .extend(interval.err().map(|error| Block::Note(format!("No interval for {}: {error}", scorer.name()))));
        }
        let covers =
            Block::Note("The bounds are those of a 95% interval for this fitted model's score on new data.".into());
        let blocks = [vec![Block::Table(table), covers], notes, Y::of_verdict(self).0].concat();
        let mut report = Report::new("Test").section("Test", blocks);
        report.facts.push(("Test set", counted(self.rows().len(), "row")));
        if let Some(Setup { data, splits, seeds }) = self.setup.clone() {
            report.facts.extend([("Cut from", data), ("Cut by", format!("{splits}; seeds {seeds}"))]);
        }
        report
    }
}

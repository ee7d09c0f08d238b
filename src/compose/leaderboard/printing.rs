//! Standings as text.

use std::fmt;

use super::{LeaderboardRow, Standings};
use crate::data::Target;
use crate::evaluate::Scores;
use crate::text::{ExtraDigits, TextTable, metric_title};

impl<X, Y: Target> Standings<'_, X, Y> {
    pub(crate) fn best_scores(&self) -> &Scores {
        self.best().scores().expect("the first row has a rank")
    }

    /// The name of each reported scorer, as its scores have it.
    pub(crate) fn reported_titles(&self) -> Vec<String> {
        let title = |index: usize| match self.rows().iter().find_map(|row| row.reported()[index].as_ref().ok()) {
            Some(scores) => scores.title(),
            None => metric_title(&self.scorers[index + 1].name(), self.best_scores().is_weighted()),
        };
        (0..self.scorers.len() - 1).map(title).collect()
    }

    pub(crate) fn text_table(&self) -> TextTable {
        let mut header = vec!["rank".into(), "model".into(), self.best_scores().title()];
        header.extend(["sd", "difference", "95% interval"].map(String::from));
        header.extend(self.reported_titles().into_iter().chain(["seconds".into(), String::new()]));
        let mut table = TextTable::new(&header, &[1, header.len() - 1]);

        let mean = |row: &LeaderboardRow<Y>| row.scores().ok().map(Scores::mean);
        let digits = ExtraDigits::telling_apart(self.rows().iter().filter_map(mean));
        let dash = || "-".to_owned();
        for (position, row) in self.rows().iter().enumerate() {
            let difference = mean(row).filter(|_| position > 0).map(|mean| mean - self.best_scores().mean());
            let figures = [mean(row), row.scores().ok().and_then(Scores::fold_std), difference];
            let bounds =
                row.difference().map(|it| format!("{} to {}", digits.number(it.low()), digits.number(it.high())));
            let reported = row.reported().iter().map(|scores| scores.as_ref().ok().map(Scores::mean));

            let mut cells = vec![row.rank().map_or_else(dash, |rank| rank.to_string()), row.name().into()];
            cells.extend(figures.map(|figure| digits.number_or_dash(figure)));
            cells.push(bounds.unwrap_or_else(|_| dash()));
            cells.extend(reported.map(|mean| digits.number_or_dash(mean)));
            cells.push(row.time().map_or_else(dash, |time| format!("{:.3}", time.as_secs_f64())));
            cells.push(String::from(match row.may_be_best() {
                _ if position == 0 => "best",
                Some(true) => "cannot tell",
                Some(false) => "worse",
                None if row.failure().is_some() => "failed",
                None => "",
            }));
            table.push(cells);
            if position == 0 || row.is_baseline() {
                table.pin();
            }
        }
        table
    }

    /// Why each dash that calls for a reason is there. A reason that several rows have is given once.
    pub(crate) fn notes(&self) -> Vec<String> {
        let (mut notes, titles) = (Vec::new(), self.reported_titles());
        for (position, row) in self.rows().iter().enumerate() {
            if let Some(failure) = row.failure() {
                notes.push(format!("{} failed: {failure}", row.name()));
                continue;
            }
            let no_interval =
                row.difference().err().filter(|_| position > 0).map(|error| format!("No interval: {error}"));
            let undefined = row.reported().iter().zip(&titles).filter_map(|(scores, title)| {
                scores.as_ref().err().filter(|_| !row.is_baseline()).map(|error| format!("No {title}: {error}"))
            });
            for note in no_interval.into_iter().chain(undefined) {
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        notes
    }
}

impl<X, Y: Target> fmt::Display for Standings<'_, X, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text_table().fmt(f)?;
        self.notes().iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

impl<X, Y> fmt::Debug for Standings<'_, X, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.rows().iter().map(|row| (row.name(), row.scores().map(Scores::mean)))).finish()
    }
}

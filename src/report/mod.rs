//! A result as one HTML page, with no script and nothing to fetch. It needs the feature `plot`.

mod page;
mod results;
mod task;

use std::path::Path;

#[doc(hidden)]
pub use task::Blocks;
pub use task::Reportable;

use crate::check::LeakAudit;
use crate::data::{Column, Table};
use crate::error::{Result, error};
use crate::plot::Picture;
use crate::text::{ExtraDigits, TextTable};

/// A page that says what was done, and then gives tables, pictures and the leak audit. `report()` on a
/// leaderboard's [`Standings`](crate::compose::Standings), a [`Tuned`](crate::Tuned) search or a
/// [`Verdict`](crate::Verdict) makes one.
///
/// ```
/// # use foldwise::prelude::*;
/// let (train, test) = train_test_split(foldwise::datasets::diabetes(), HoldOut::new(0.2))?;
/// let board = Leaderboard::new(KFold::new(5), Rmse).add("ridge", Ridge::new(1.0)).run(&train)?;
/// let report = board.report().and(test.evaluate(&board.fit_best()?)?.report()).title("Diabetes <1 year>");
/// assert!(report.html().contains("<h1>Diabetes &lt;1 year&gt;</h1>"));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use = "a report is not shown until you save it or take its HTML"]
pub struct Report {
    title: String,
    /// What was done.
    facts: Vec<(&'static str, String)>,
    sections: Vec<Section>,
    /// Its summary and then its findings.
    audit: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq)]
struct Section {
    heading: String,
    blocks: Vec<Block>,
}

/// A part of a page.
#[derive(Debug, Clone, PartialEq)]
enum Block {
    Text(String),
    Note(String),
    Table(TextTable),
    Picture(Picture),
}

impl Block {
    /// The picture, or why there is none.
    fn drawn(what: &str, picture: Result<Picture>) -> Self {
        picture.map_or_else(|error| Self::Note(format!("No picture of {what}: {error}")), Self::Picture)
    }
}

impl Report {
    fn new(title: &str) -> Self {
        Self { title: title.into(), facts: Vec::new(), sections: Vec::new(), audit: None }
    }

    fn section(mut self, heading: impl Into<String>, blocks: Vec<Block>) -> Self {
        self.sections.extend((!blocks.is_empty()).then(|| Section { heading: heading.into(), blocks }));
        self
    }

    /// Changes the heading of the page.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds another report to the same page, such as the final test after a leaderboard.
    pub fn and(mut self, other: Self) -> Self {
        self.facts.extend(other.facts);
        self.sections.extend(other.sections);
        let audit = [self.audit, other.audit].into_iter().flatten().reduce(|one, other| [one, other].concat());
        Self { audit, ..self }
    }

    /// Adds a section with a table, such as any result's `to_table()`.
    pub fn with_table(self, heading: impl Into<String>, table: &Table) -> Self {
        let cells = |(_, column): (_, &Column)| -> Vec<String> {
            match column.as_numbers().filter(|values| values.iter().any(|value| value.fract().abs() > 0.0)) {
                Some(values) => {
                    let digits = ExtraDigits::telling_apart(values.iter().copied());
                    values.iter().map(|&value| digits.number_or_dash((!value.is_nan()).then_some(value))).collect()
                }
                None => column.texts().map(|text| text.unwrap_or("-".into()).into()).collect(),
            }
        };
        let columns: Vec<_> = table.columns().map(cells).collect();
        let texts = table.columns().enumerate().filter(|(_, (_, column))| column.as_numbers().is_none());
        let mut shown = TextTable::new(table.names(), &Vec::from_iter(texts.map(|(position, _)| position)));
        (0..table.n_rows()).for_each(|row| shown.push(columns.iter().map(|cells| &cells[row])));
        self.section(heading, vec![Block::Table(shown)])
    }

    /// Adds a section with a picture.
    pub fn with_picture(self, heading: impl Into<String>, picture: Picture) -> Self {
        self.section(heading, vec![Block::Picture(picture)])
    }

    /// Sets the [leak audit](crate::check::audit_leaks). A leaderboard runs its own, but a search and a verdict do not
    /// hold the features.
    pub fn with_audit(self, audit: &LeakAudit) -> Self {
        let summary = audit.to_string().lines().next().map(|line| format!("The audit has {line}."));
        Self {
            audit: Some(summary.into_iter().chain(audit.findings().iter().map(ToString::to_string)).collect()),
            ..self
        }
    }

    /// The whole page.
    pub fn html(&self) -> String {
        page::document(self)
    }

    /// Writes the page to a file, replacing any that is there.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        std::fs::write(&path, self.html()).map_err(|cause| {
            error!(
                Storage,
                "cannot write {}: {cause}; check that its folder exists and is writable",
                path.as_ref().display()
            )
        })
    }

    /// Shows it in an evcxr notebook, which calls this by itself.
    pub fn evcxr_display(&self) {
        crate::export::show_in_notebook("text/html", &page::framed(self));
    }
}

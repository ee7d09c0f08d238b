//! Telling what a column of text holds, whether it came from a file or a data frame.
#![cfg_attr(not(feature = "csv"), allow(dead_code, reason = "only a file's reader has settings"))]

mod categories;
mod numbers;
mod times;

pub(super) use numbers::DecimalMark;
pub(super) use times::DateOrder;

use super::Column;
use crate::error::{Result, error};

/// The spellings of a gap, besides an empty cell. `None` and `-` are left out, since they may mean zero.
pub(super) const GAPS: [&str; 13] =
    ["NA", "N/A", "n/a", "#N/A", "<NA>", "?", "NaN", "nan", "NAN", "null", "NULL", "Null", "\\N"];

/// One column's texts, end to end. A gap is empty.
#[derive(Default)]
pub(super) struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl Cells {
    pub(super) fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    pub(super) fn get(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        (0..self.ends.len()).map(|row| Some(self.get(row)).filter(|cell| !cell.is_empty()))
    }

    /// Each row that is no gap, with its text.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.iter().enumerate().filter_map(|(row, cell)| Some((row, cell?)))
    }

    /// Whether most of an even sample of the cells pass a test.
    fn are_mostly(&self, passes: impl Fn(&str) -> bool) -> bool {
        const SAMPLED: usize = 500;
        let sample = self.filled().step_by(self.filled().count().div_ceil(SAMPLED).max(1));
        sample.map(|(_, cell)| if passes(cell) { 1 } else { -1 }).sum::<i32>() > 0
    }

    /// What `read` makes of each cell, or the first row that it cannot read.
    fn read<T>(&self, mut read: impl FnMut(&str) -> Option<T>) -> Result<Vec<Option<T>>, usize> {
        self.iter().enumerate().map(|(row, cell)| cell.map(|cell| read(cell).ok_or(row)).transpose()).collect()
    }
}

/// Without the spaces, padding and byte-order marks around it.
pub(super) fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\u{feff}' | '\u{200b}'))
}

/// Why a column cannot be read without a guess.
pub(super) struct Doubt {
    pub(super) row: usize,
    /// What is wrong with that row's value, as the rest of a sentence that starts with it.
    pub(super) problem: String,
    /// The settings of a `CsvReader` that decide it.
    pub(super) settings: &'static str,
}

impl Doubt {
    fn new(row: usize, problem: impl Into<String>, settings: &'static str) -> Self {
        Self { row, problem: problem.into(), settings }
    }
}

/// What the user said of a column.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Declared {
    Numbers { unit: String },
    Categories,
    Lowercase,
    Times { format: String },
}

/// How a source writes its values, as far as is known.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    pub(super) mark: DecimalMark,
    pub(super) order: Option<DateOrder>,
}

pub(super) fn parse(cells: &Cells, declared: Option<&Declared>, notation: Notation) -> Result<Column, Doubt> {
    match declared {
        Some(Declared::Numbers { unit }) => numbers::declared(cells, unit, notation.mark),
        Some(Declared::Categories) => Ok(Column::categories_with_gaps(cells.iter())),
        Some(Declared::Lowercase) => Ok(categories::lowercase(cells)),
        Some(Declared::Times { format }) => times::declared(cells, format),
        None => numbers::inferred(cells, notation.mark)
            .or_else(|| times::inferred(cells, notation.order))
            .unwrap_or_else(|| categories::inferred(cells, notation.mark)),
    }
}

impl Column {
    /// Reads texts as the cells of a CSV file are read: as numbers, times or categories, with gaps such as `NA`.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// assert_eq!(Column::parse([Some("12.5"), Some("NA")])?, Column::numbers([12.5, f64::NAN]));
    /// assert_eq!(Column::parse([Some("2024-01-31")])?.kind(), ColumnKind::Times);
    /// assert!(Column::parse(["750", "800 EUR", "920"].map(Some)).is_err());
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If that would take a guess, as for a word among numbers.
    pub fn parse(texts: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Result<Self> {
        let mut cells = Cells::default();
        for text in texts {
            let cell = text.as_ref().map_or("", |text| trimmed(text.as_ref()));
            cells.push(if GAPS.contains(&cell) { "" } else { cell });
        }
        let mark = DecimalMark::shown_by(&cells).unwrap_or(DecimalMark::LikelyPoint);
        parse(&cells, None, Notation { mark, order: None }).map_err(|Doubt { row, problem, .. }| {
            let remedy = "correct it, or convert the column to numbers, times or categories yourself";
            error!(InvalidData, "{:?} {problem}; {remedy}", cells.get(row)).in_row(row)
        })
    }
}

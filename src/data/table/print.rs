//! A table's summary, and its cells as Markdown.

use std::cmp::Reverse;
use std::fmt;

use super::column::{Values, time_text};
use super::number::number_text;
use super::{Column, ColumnKind, Table};
use crate::text::{TextTable, counted, with_short_numbers};

/// One line for each column: its kind, its gaps, and its range or commonest categories.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = TextTable::new(["column", "kind", "gaps", "values"], &[0, 1, 3]);
        for (name, column) in self.columns() {
            let values = values_in_brief(column).unwrap_or_default();
            summary.push([name.to_owned(), column.kind().to_string(), column.n_gaps().to_string(), values]);
        }
        writeln!(f, "{}, {}", counted(self.rows, "row"), counted(self.n_columns(), "column"))?;
        fmt::Display::fmt(&summary, f)
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.columns()).finish()
    }
}

fn values_in_brief(column: &Column) -> Option<String> {
    const SHOWN: usize = 3;
    const LETTERS: usize = 20;
    match &column.0 {
        Values::Numbers(values) => {
            let present = || values.iter().copied().filter(|value| !value.is_nan());
            let [least, most] = [present().reduce(f64::min)?, present().reduce(f64::max)?].map(number_text);
            Some(with_short_numbers(&format!("{least} to {most}")))
        }
        Values::Times(values) => {
            let present = || values.iter().flatten().copied();
            Some(format!("{} to {}", time_text(present().min()?), time_text(present().max()?)))
        }
        Values::Categories(levels) => {
            let mut tally = levels.tally();
            tally.sort_by_key(|&(_, count)| Reverse(count));
            let cut = |text: &str| match text.char_indices().nth(LETTERS) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text.to_owned(),
            };
            let shown: Vec<String> = tally.iter().take(SHOWN).map(|&(text, _)| cut(text)).collect();
            let more = if tally.len() > SHOWN { format!(" and {} more", tally.len() - SHOWN) } else { String::new() };
            Some(shown.join(", ") + &more)
        }
    }
}

impl Table {
    /// Every cell, as a Markdown table. Long decimals are cut to six digits, and no text is read as markup.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let table = Table::new([("model", Column::categories(["a|b"])), ("folds", Column::numbers([5]))])?;
    /// assert_eq!(table.to_markdown(), "| model | folds |\n|---|--:|\n| a\\|b | 5 |\n");
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn to_markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |column: &Column| if column.kind() == ColumnKind::Numbers { "--:|" } else { "---|" };
        let cell = |column: &Column, row: usize| {
            let text = column.text(row).unwrap_or_default();
            match column.kind() {
                ColumnKind::Numbers => with_short_numbers(&text),
                ColumnKind::Categories => escaped(&text),
                ColumnKind::Times => text.into_owned(),
            }
        };
        let mut page = line(self.names.iter().map(|name| escaped(name)).collect());
        page += &format!("|{}\n", self.columns.iter().map(rule).collect::<String>());
        page.extend((0..self.rows).map(|row| line(self.columns.iter().map(|column| cell(column, row)).collect())));
        page
    }
}

fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in text.chars() {
        match letter {
            // Not every renderer lets a backslash escape HTML.
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => safe.extend(['\\', letter]),
            _ => safe.push(if letter.is_control() { ' ' } else { letter }),
        }
    }
    safe
}

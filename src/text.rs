//! Numbers, type names and aligned tables, as results print them.

use std::collections::BTreeSet;
use std::fmt;

use unicode_width::UnicodeWidthStr;

/// A table with more rows than this shows only the first and last few.
pub(crate) const SCREENFUL: usize = 40;
const FIRST_ROWS: usize = 25;
const LAST_ROWS: usize = 5;

/// Three decimals, or three significant digits where decimals would hide the value.
pub(crate) fn number(value: f64) -> String {
    ExtraDigits(0).number(value)
}

/// A table's cell for a value that may be missing.
pub(crate) fn number_or_dash(value: Option<f64>) -> String {
    ExtraDigits(0).number_or_dash(value)
}

/// How many more digits than [`number`] a column of a table shows.
#[derive(Clone, Copy)]
pub(crate) struct ExtraDigits(usize);

impl ExtraDigits {
    /// The fewest at which neighbours differ, among the first screenful. Those that even the most would leave
    /// alike count as tied.
    pub(crate) fn telling_apart(values: impl IntoIterator<Item = f64>) -> Self {
        Self::for_values(&mut values.into_iter())
    }

    fn for_values(values: &mut dyn Iterator<Item = f64>) -> Self {
        const MOST: usize = 7;
        let values: Vec<f64> = values.take(SCREENFUL).collect();
        let distinct = |extra: usize| BTreeSet::from_iter(values.iter().map(|&value| Self(extra).number(value))).len();
        let all = distinct(MOST);
        Self((0..MOST).find(|&extra| distinct(extra) >= all).unwrap_or(MOST))
    }

    pub(crate) fn number(self, value: f64) -> String {
        let size = value.abs();
        if size == 0.0 || (0.01..1e7).contains(&size) {
            format!("{value:.*}", 3 + self.0)
        } else if (1e-4..0.01).contains(&size) {
            format!("{value:.*}", 5 + self.0)
        } else {
            format!("{value:.*e}", 2 + self.0)
        }
    }

    pub(crate) fn number_or_dash(self, value: Option<f64>) -> String {
        value.map_or_else(|| "-".to_owned(), |value| self.number(value))
    }
}

/// A metric's name, marked if the rows have weights.
pub(crate) fn metric_title(name: &str, weighted: bool) -> String {
    format!("{}{name}", if weighted { "weighted " } else { "" })
}

/// The text, with each decimal number in it cut to six significant digits.
pub(crate) fn with_short_numbers(text: &str) -> String {
    let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.';
    let shorten = |piece: &str| {
        let (digits, rest) = piece.split_at(piece.find(|letter| !is_numeric(letter)).unwrap_or(piece.len()));
        let value: f64 = digits.parse().ok().filter(|_| digits.contains('.') && digits.len() > 12)?;
        Some(format!("{}{rest}", format!("{value:.5e}").parse::<f64>().ok()?))
    };
    text.split_inclusive(|letter| !is_numeric(letter))
        .map(|piece| shorten(piece).unwrap_or_else(|| piece.into()))
        .collect()
}

/// `1 fold`, `2 folds`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A type's name without its path and parameters.
pub(crate) fn short_type_name<T: ?Sized>() -> String {
    last_word_of(std::any::type_name::<T>())
}

fn last_word_of(name: &str) -> String {
    let path = name.split('<').next().unwrap_or(name);
    path.rsplit("::").next().unwrap_or(path).to_owned()
}

/// A string or character as it was written. `Debug` escapes its quotes, and the vowel signs of many scripts.
pub(crate) fn unquoted(printed: &str) -> String {
    let inside = |quote: char| printed.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).and_then(unescaped).unwrap_or_else(|| printed.to_owned())
}

/// The escapes of control characters, such as `\n`, stay, since they cannot be shown.
pub(crate) fn unescaped(mut rest: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        if let Some(code) = escape.strip_prefix("u{") {
            let (digits, after) = code.split_once('}')?;
            text.push(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?);
            rest = after;
        } else {
            let (letter, after) = escape.split_at_checked(1)?;
            text.extend([if matches!(letter, "\\" | "\"" | "'") { "" } else { "\\" }, letter]);
            rest = after;
        }
    }
    Some(text + rest)
}

/// Rows of cells in aligned columns, without a final newline. A long table is shortened, unless printed with `{:#}`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TextTable {
    /// The header comes first.
    pub(crate) rows: Vec<Vec<String>>,
    pub(crate) left_aligned: Vec<usize>,
    /// Rows that are shown however long the table is.
    pub(crate) pinned: Vec<usize>,
}

impl TextTable {
    /// Columns are right-aligned, but for those listed in `left_aligned`.
    pub(crate) fn new(header: impl IntoIterator<Item: ToString>, left_aligned: &[usize]) -> Self {
        let mut table = Self { rows: Vec::new(), left_aligned: left_aligned.to_vec(), pinned: Vec::new() };
        table.push(header);
        table
    }

    pub(crate) fn push(&mut self, cells: impl IntoIterator<Item: ToString>) {
        self.push_texts(&mut cells.into_iter().map(|cell| cell.to_string()));
    }

    fn push_texts(&mut self, cells: &mut dyn Iterator<Item = String>) {
        self.rows.push(cells.map(|cell| cell.replace(char::is_control, " ")).collect());
    }

    /// Keeps the latest row in sight.
    pub(crate) fn pin(&mut self) {
        self.pinned.push(self.rows.len() - 1);
    }
}

impl fmt::Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.rows.len();
        let is_whole = f.alternate() || count - 1 <= SCREENFUL;
        let is_shown =
            |&row: &usize| is_whole || row <= FIRST_ROWS || row + LAST_ROWS >= count || self.pinned.contains(&row);
        let shown: Vec<usize> = (0..count).filter(is_shown).collect();

        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for &row in &shown {
            for (width, cell) in widths.iter_mut().zip(&self.rows[row]) {
                *width = cell.width().max(*width);
            }
        }
        let mut next = 0;
        for row in shown {
            if row > next {
                write!(f, "\n… {}; print with {{:#}} to see all", counted(row - next, "more row"))?;
            }
            let cells = self.rows[row].iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - cell.width());
                if self.left_aligned.contains(&column) { format!("{cell}{padding}") } else { padding + cell }
            });
            let line = cells.collect::<Vec<_>>().join("  ");
            write!(f, "{}{}", if row == 0 { "" } else { "\n" }, line.trim_end())?;
            next = row + 1;
        }
        Ok(())
    }
}

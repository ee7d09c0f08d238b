//! When two `Debug` texts are one category, though the type or the compiler that printed them differs.

use crate::text::{unescaped, unquoted};

pub(super) const MISSING: &str = "None";

fn without_some(text: &str) -> &str {
    text.strip_prefix("Some(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(text)
}

/// A label's `Debug` text as a column name shows it: `Some("male")` is `male`.
pub(in crate::preprocess) fn plain_text(text: &str) -> String {
    unquoted(without_some(text))
}

/// What is left of a category without `Some`, quotes and escapes; `None` for a missing value.
pub(super) fn identity(text: &str) -> Option<String> {
    let text = without_some(text);
    match Kind::of(text)? {
        // The strings within a tuple or a struct are escaped too.
        Kind::Other => unescaped(text).or_else(|| Some(text.to_owned())),
        Kind::Text => Some(unquoted(text)),
        // `Debug` prints a whole float so, and a column of numbers does not.
        Kind::Number => Some(text.strip_suffix(".0").unwrap_or(text).to_owned()),
    }
}

/// Whether `None` beside this category would be a gap, and not a variant of the same enum.
pub(in crate::preprocess) fn can_fill_gaps(text: &str) -> bool {
    text.starts_with("Some(") || matches!(Kind::of(text), Some(Kind::Text | Kind::Number))
}

/// As much of a category's type as its text shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Text,
    Number,
    Other,
}

impl Kind {
    /// `None` for a missing value, which any type may have.
    pub(super) fn of(text: &str) -> Option<Self> {
        match without_some(text) {
            MISSING | "NaN" => None,
            text if text.starts_with(['"', '\'']) => Some(Self::Text),
            // A variant such as `Infinity` parses too.
            text if !text.starts_with(char::is_uppercase) && text.parse::<f64>().is_ok() => Some(Self::Number),
            _ => Some(Self::Other),
        }
    }
}

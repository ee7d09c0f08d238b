//! The categories that training had.

use std::collections::BTreeMap;

use super::CategoryColumn;

/// A slot for each known category of one column. Several may share one.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Vocabulary(pub(super) BTreeMap<String, usize>);

impl Vocabulary {
    pub(super) fn new<'a>(slots: impl Iterator<Item = (&'a str, usize)>) -> Self {
        Self(slots.map(|(text, slot)| (text.to_owned(), slot)).collect())
    }

    /// Gives each category of these weighted rows its rank.
    pub(super) fn ranked(column: &CategoryColumn, rows: &[(usize, f64)]) -> Self {
        Self::new(column.tally(rows).map(|(text, _)| text).zip(0..))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Each row's slot, or `None` if its category is unknown.
    pub(super) fn slots(&self, column: &CategoryColumn) -> impl Iterator<Item = Option<usize>> {
        let mut looked_up = vec![None; column.texts.len()];
        let slot =
            move |&code: &usize| *looked_up[code].get_or_insert_with(|| self.0.get(&column.texts[code]).copied());
        column.codes.iter().map(slot)
    }
}

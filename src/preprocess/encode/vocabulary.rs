//! The categories that training had.

use std::collections::{BTreeMap, BTreeSet};

use super::CategoryColumn;
use super::identity::{Kind, identity};
use crate::error::{Result, ensure};

/// A slot for each known category of one column. Several may share one.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Vocabulary {
    pub(super) by_text: BTreeMap<String, usize>,
    by_identity: BTreeMap<Option<String>, usize>,
    kinds: BTreeSet<Kind>,
}

impl Vocabulary {
    pub(super) fn new<'a>(slots: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let by_text: BTreeMap<_, _> = slots.map(|(text, slot)| (text.to_owned(), slot)).collect();
        Self {
            by_identity: by_text.iter().map(|(text, &slot)| (identity(text), slot)).collect(),
            kinds: by_text.keys().filter_map(|text| Kind::of(text)).collect(),
            by_text,
        }
    }

    /// Gives each category of these weighted rows its rank.
    pub(super) fn ranked(column: &CategoryColumn, rows: &[(usize, f64)]) -> Self {
        Self::new(column.tally(rows).map(|(text, _)| text).zip(0..))
    }

    pub(super) fn len(&self) -> usize {
        self.by_text.len()
    }

    /// Each row's slot, or `None` if its category is unknown. Errors name the column by its `position`.
    pub(super) fn slots(&self, column: &CategoryColumn, position: usize) -> Result<Vec<Option<usize>>> {
        let mut looked_up = vec![None; column.texts.len()];
        let slot = |(row, &code): (usize, &usize)| {
            if looked_up[code].is_none() {
                let slot = self.slot(&column.texts[code]).map_err(|error| error.in_row(row).in_column(position));
                looked_up[code] = Some(slot?);
            }
            Ok(looked_up[code].flatten())
        };
        column.codes.iter().enumerate().map(slot).collect()
    }

    fn slot(&self, text: &str) -> Result<Option<usize>> {
        let slot = self.by_text.get(text).or_else(|| self.by_identity.get(&identity(text))).copied();
        ensure!(
            slot.is_some() || self.kinds.is_empty() || Kind::of(text).is_none_or(|kind| self.kinds.contains(&kind)),
            InvalidData,
            "the category {text} is unknown, and of another type than those of training, such as {}; give the \
             column the type that it had in training, or fit again",
            self.by_text.keys().find(|known| Kind::of(known).is_some()).map_or("", String::as_str)
        );
        Ok(slot)
    }
}

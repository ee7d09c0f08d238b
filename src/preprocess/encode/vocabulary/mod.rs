//! The categories that training had.

mod text_map;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::OnceLock;

use text_map::TextMap;

use super::CategoryColumn;
use super::identity::{Kind, identity};
use crate::error::{Result, ensure};
use crate::order::inserted;

/// A slot for each known category of one column. Several may share one.
#[derive(Clone)]
pub(super) struct Vocabulary {
    pub(super) by_text: TextMap,
    /// Only a text that training lacked needs it.
    fallback: OnceLock<Fallback>,
}

#[derive(Clone)]
struct Fallback {
    by_identity: BTreeMap<Option<String>, usize>,
    kinds: BTreeSet<Kind>,
}

impl PartialEq for Vocabulary {
    fn eq(&self, other: &Self) -> bool {
        self.by_text == other.by_text
    }
}

impl fmt::Debug for Vocabulary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.by_text.iter()).finish()
    }
}

impl Vocabulary {
    pub(super) fn new<'a>(slots: impl Iterator<Item = (&'a str, usize)>) -> Self {
        Self { by_text: TextMap::new(slots), fallback: OnceLock::new() }
    }

    /// Gives each category of these weighted rows its rank.
    pub(super) fn ranked(column: &CategoryColumn, rows: &[(usize, f64)]) -> Self {
        Self::new(column.tally(rows).map(|(text, _)| text).zip(0..))
    }

    pub(super) fn len(&self) -> usize {
        self.by_text.iter().len()
    }

    /// The slot of each code that a row has, or `None` if its category is unknown. Errors name the column by its
    /// `position`.
    pub(super) fn slots_by_code(&self, column: &CategoryColumn, position: usize) -> Result<Vec<Option<usize>>> {
        let (mut slots, mut is_met) = (vec![None; column.texts.len()], vec![false; column.texts.len()]);
        for (row, &code) in column.codes.iter().enumerate() {
            if !is_met[code] {
                is_met[code] = true;
                slots[code] = self.slot(&column.texts[code]).map_err(|error| error.in_row(row).in_column(position))?;
            }
        }
        Ok(slots)
    }

    fn slot(&self, text: &str) -> Result<Option<usize>> {
        if let Some(slot) = self.by_text.get(text) {
            return Ok(Some(slot));
        }
        let known = || self.by_text.iter().map(|(text, _)| text.as_str());
        let Fallback { by_identity, kinds } = self.fallback.get_or_init(|| Fallback {
            by_identity: inserted(self.by_text.iter().map(|(text, &slot)| (identity(text), slot))),
            kinds: known().filter_map(Kind::of).collect(),
        });
        let slot = by_identity.get(&identity(text)).copied();
        ensure!(
            slot.is_some() || kinds.is_empty() || Kind::of(text).is_none_or(|kind| kinds.contains(&kind)),
            InvalidData,
            "the category {text} is unknown, and of another type than those of training, such as {}; give the \
             column the type that it had in training, or fit again",
            known().find(|known| Kind::of(known).is_some()).unwrap_or_default()
        );
        Ok(slot)
    }
}

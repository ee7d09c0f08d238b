//! What every fitted encoder knows of its input, besides the categories.

use std::borrow::Cow;

use super::categories::Categorical;
use super::identity::{Kind, plain_text};
use super::vocabulary::Vocabulary;
use super::{Categories, CategoryColumn};
use crate::data::{ColumnNames, Dataset, ensure_width};
use crate::error::{Result, error};

/// What becomes of a category that the encoder does not know.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Unseen {
    /// It gets the encoder's neutral value.
    #[default]
    Neutral,
    Rare,
    Refused,
    /// The categories were listed, so any other is a slip. A gap is neutral.
    Unlisted,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Inputs {
    pub(super) names: Option<ColumnNames>,
    pub(super) unseen: Unseen,
}

impl Inputs {
    pub(super) fn of<X: Categorical, Y>(train: &Dataset<X, Y>, unseen: Unseen) -> Self {
        Self { names: train.x().own_names().map(Into::into).or_else(|| train.column_names().cloned()), unseen }
    }

    /// The columns to encode, of which the fit saw `width`.
    pub(super) fn read<'a, X: Categorical>(&self, x: &'a X, width: usize) -> Result<Cow<'a, Categories>> {
        let x = x.categories(self.names.as_deref())?;
        ensure_width(x.columns.len(), width).map(|()| x)
    }

    /// The names that the outputs are called after.
    pub(super) fn names<'a>(&'a self, given: Option<&'a ColumnNames>) -> Option<&'a ColumnNames> {
        self.names.as_ref().or(given)
    }

    /// As [`Vocabulary::slots`], but it refuses what the settings do not allow.
    pub(super) fn slots<'a>(
        &self,
        known: &Vocabulary,
        column: &'a CategoryColumn,
        input: usize,
    ) -> Result<impl Iterator<Item = Option<usize>> + use<'a>> {
        let slots = known.slots_by_code(column, input).and_then(|slots| {
            let unknown = column.codes.iter().enumerate().filter(|&(_, &code)| slots[code].is_none());
            let mut unknown = unknown.map(|(row, &code)| (row, column.texts[code].as_str()));
            let (refused, reason) = match self.unseen {
                Unseen::Neutral | Unseen::Rare => (None, ""),
                Unseen::Refused => (unknown.next(), "was not in training; correct it, or do without `refuse_unseen`"),
                Unseen::Unlisted => {
                    (unknown.find(|(_, text)| Kind::of(text).is_some()), "is not in the `order`; add it")
                }
            };
            let Some((row, text)) = refused else { return Ok(slots) };
            Err(error!(InvalidData, "the category {:?} {reason}", plain_text(text)).in_row(row).in_column(input))
        });
        let by_code = slots
            .map_err(|error| if self.names.is_some() { error.name_column(self.names.as_deref()) } else { error })?;
        Ok(column.codes.iter().map(move |&code| by_code[code]))
    }
}

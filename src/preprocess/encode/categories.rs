//! Columns of labels, with their types erased.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Arc;

use ndarray::{Array2, ArrayView1};

use crate::data::{Coded, Label, Real, Rows};
use crate::error::{Result, error};
use crate::order::{from_ordered_bits, ordered_bits};

/// Columns of categories on their way to an encoder, as [`Columns::categorical`](crate::preprocess::Columns::categorical)
/// picks them.
///
/// A category is known by its `Debug` text and ordered by its `Ord`. Fields of any types can
/// therefore share an encoder, and a fitted encoder holds only text and numbers. `Some`, quotes and
/// escapes make no difference to it: `Some("7")`, `"7"` and `7` are one category.
///
/// ```
/// # use foldwise::prelude::*;
/// let grades = Columns::new().categorical("grade", |row: &(char, u8)| &row.0);
/// let categories = grades.transform(&vec![('b', 3), ('a', 1)])?;
/// assert_eq!(categories.n_columns(), 1);
/// assert!(categories.column(0).unwrap().eq(["'b'", "'a'"]));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Categories {
    pub(in crate::preprocess) rows: usize,
    pub(in crate::preprocess) columns: Vec<CategoryColumn>,
}

impl Categories {
    /// The number of columns.
    pub fn n_columns(&self) -> usize {
        self.columns.len()
    }

    /// Each row's category in one column, as its `Debug` text; `None` past the last column.
    pub fn column(&self, index: usize) -> Option<impl ExactSizeIterator<Item = &str> + Clone> {
        let CategoryColumn { texts, codes } = self.columns.get(index)?;
        Some(codes.iter().map(move |&code| texts[code].as_str()))
    }
}

/// One column of [`Categories`].
#[derive(Debug, Clone)]
pub struct CategoryColumn {
    /// Ascending. A selection of rows shares the whole list, so it may hold categories that only
    /// held-out rows have: learn from `tally`, never from this.
    pub(super) texts: Arc<[String]>,
    /// Each row's index in `texts`.
    pub(super) codes: Vec<usize>,
}

impl CategoryColumn {
    pub(in crate::preprocess) fn of_labels<L: Ord + Debug>(labels: &[L]) -> Result<Self> {
        let Coded { distinct, codes } = Coded::new(&labels.iter().collect::<Vec<_>>());
        let texts: Arc<[String]> = distinct.iter().map(|label| format!("{label:?}")).collect();
        let mut seen = BTreeSet::new();
        if let Some(text) = texts.iter().find(|&text| !seen.insert(text)) {
            return Err(error!(
                InvalidData,
                "two different categories both print as {text}; derive `Debug` for their type, or pick a value that \
                 tells them apart"
            ));
        }
        Ok(Self { texts, codes })
    }

    fn of_numbers<F: Real>(values: ArrayView1<'_, F>) -> Self {
        Self::of_small_codes(values).unwrap_or_else(|| Self::of_any_numbers(values))
    }

    /// Numbers that stand for categories mostly count up from 0, and a table ranks those with no search.
    /// `None` if there is any other, or if the table would be longer than a few times the column.
    fn of_small_codes<F: Real>(values: ArrayView1<'_, F>) -> Option<Self> {
        // Up to here, an `f32` prints as the integer does.
        let limit = (4 * values.len()).min(1 << f32::MANTISSA_DIGITS) as u32;
        let (mut codes, mut ranks) = (Vec::with_capacity(values.len()), Vec::new());
        for value in values.iter().map(|value| value.widen()) {
            let code = value as u32;
            if f64::from(code) != value || code >= limit {
                return None;
            }
            let code = code as usize;
            if code >= ranks.len() {
                ranks.resize(code + 1, None);
            }
            ranks[code] = Some(0);
            codes.push(code);
        }
        let mut texts = Vec::new();
        for (code, rank) in ranks.iter_mut().enumerate().filter(|(_, rank)| rank.is_some()) {
            *rank = Some(texts.len());
            texts.push(code.to_string());
        }
        codes.iter_mut().for_each(|code| *code = ranks[*code].unwrap_or_default());
        Some(Self { texts: texts.into(), codes })
    }

    fn of_any_numbers<F: Real>(values: ArrayView1<'_, F>) -> Self {
        // NaN comes first, and the least key reads back as one.
        let key = |value: F| if value.is_nan() { i64::MIN } else { ordered_bits(value.widen()) };
        let Coded { distinct, codes } = Coded::new(&values.iter().copied().map(key).collect::<Vec<_>>());
        Self { texts: distinct.into_iter().map(|key| F::narrow(from_ordered_bits(key)).to_string()).collect(), codes }
    }

    /// Each category that these weighted rows have, ascending, with its total weight.
    pub(in crate::preprocess) fn tally(&self, rows: &[(usize, f64)]) -> impl Iterator<Item = (&str, f64)> + use<'_> {
        let mut totals = vec![0.0; self.texts.len()];
        rows.iter().for_each(|&(row, weight)| totals[self.codes[row]] += weight);
        self.texts.iter().map(String::as_str).zip(totals).filter(|&(_, total)| total > 0.0)
    }

    /// Moves the rows of one category to another.
    pub(in crate::preprocess) fn replace(&mut self, old: &str, new: &str) {
        let code_of = |wanted: &str| self.texts.iter().position(|text| text == wanted);
        match (code_of(old), code_of(new)) {
            (Some(old), Some(new)) => self.codes.iter_mut().filter(|code| **code == old).for_each(|code| *code = new),
            (Some(old), None) => Arc::make_mut(&mut self.texts)[old] = new.to_owned(),
            (None, _) => {}
        }
    }
}

impl Rows for Categories {
    fn n_rows(&self) -> usize {
        self.rows
    }

    fn select_rows(&self, rows: &[usize], _spare: Option<Self>) -> Self {
        let select = |column: &CategoryColumn| CategoryColumn {
            texts: column.texts.clone(),
            codes: column.codes.select_rows(rows, None),
        };
        Self { rows: rows.len(), columns: self.columns.iter().map(select).collect() }
    }
}

/// Features that an encoder can read as categories.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read as columns of categories",
    note = "pick the fields of a struct with `Columns::new().categorical(..)`",
    note = "an encoder also takes a `Table` of categories, a `Vec` of labels, or an `Array2` of floats that stand for categories"
)]
pub trait Categorical: Rows {
    /// The columns' names, if it holds them itself.
    fn own_names(&self) -> Option<&[String]> {
        None
    }

    /// If it has names of its own, the columns of the `fitted` names, or else all.
    fn categories(&self, fitted: Option<&[String]>) -> Result<Cow<'_, Categories>>;
}

impl Categorical for Categories {
    fn categories(&self, _fitted: Option<&[String]>) -> Result<Cow<'_, Categories>> {
        Ok(Cow::Borrowed(self))
    }
}

#[diagnostic::do_not_recommend]
impl<L: Label> Categorical for Vec<L> {
    fn categories(&self, _fitted: Option<&[String]>) -> Result<Cow<'_, Categories>> {
        Ok(Cow::Owned(Categories { rows: self.len(), columns: vec![CategoryColumn::of_labels(self)?] }))
    }
}

impl<F: Real> Categorical for Array2<F> {
    fn categories(&self, _fitted: Option<&[String]>) -> Result<Cow<'_, Categories>> {
        let columns = self.columns().into_iter().map(CategoryColumn::of_numbers);
        Ok(Cow::Owned(Categories { rows: self.nrows(), columns: columns.collect() }))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::aview1;

    use super::*;

    #[test]
    fn a_table_ranks_small_codes_as_the_search_does_and_declines_the_rest() {
        let values = aview1(&[10.0f32, -0.0, 9.0, 10.0, 0.0, 23.0]);
        let (tabled, searched) =
            (CategoryColumn::of_small_codes(values).unwrap(), CategoryColumn::of_any_numbers(values));
        assert_eq!(tabled.texts[..], ["0", "9", "10", "23"]);
        assert_eq!((tabled.texts, tabled.codes), (searched.texts, searched.codes));
        for other in [-1.0, 0.5, 8.0, f64::NAN, f64::INFINITY, f64::from(u32::MAX)] {
            assert!(CategoryColumn::of_small_codes(aview1(&[1.0, other])).is_none(), "{other}");
        }
    }
}

//! Texts as the weighted counts of their words.

use std::borrow::Cow;
use std::collections::HashMap;

use sprs::CsMat;

#[cfg(feature = "tables")]
use crate::data::{ColumnKind, Table};
use crate::data::{ColumnNames, Dataset, Rows, SparseRows};
use crate::error::{Result, ensure};
use crate::estimator::{Transform, Transformer};
use crate::preprocess::common::lightest_first;

/// Terms take memory in proportion to the square of this, and longer runs of words hardly ever recur.
pub(super) const LONGEST_NGRAM: usize = 8;

/// Gives each word of the training texts a sparse column, as scikit-learn's `TfidfVectorizer` does.
///
/// A word is a run of two or more letters, digits or underscores, in lower case. Its value is its count
/// in the text times `1 + ln((1 + texts) / (1 + texts that hold it))`, and each row is then scaled to
/// length 1. A text counts by its weight. Words that training lacks are ignored.
///
/// It takes a `Vec` of texts, or a [`Table`] of one column, in which a gap is an empty text.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!["Win cash now", "Lunch now?", "Win a prize"], ["spam", "ham", "spam"])?;
/// let model = Pipeline::new(TfIdf::new()).then(LogisticRegression::new(0.01)).fit(&data)?;
/// assert_eq!(model.feature_names().unwrap(), ["cash", "lunch", "now", "prize", "win"]);
/// assert_eq!(model.predict(&vec!["Free for lunch?"])?[0], "ham");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// A fit fails if a setting is out of range, or if no word is kept.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "TfidfVectorizer", alias = "bag of words")]
pub struct TfIdf {
    min_count: usize,
    ngrams: usize,
}

impl Default for TfIdf {
    fn default() -> Self {
        Self::new()
    }
}

impl TfIdf {
    /// Every single word.
    pub fn new() -> Self {
        Self { min_count: 0, ngrams: 1 }
    }

    /// Drops the terms that fewer training texts hold, or texts of less weight.
    #[must_use]
    #[doc(alias = "min_df")]
    pub fn min_count(self, min_count: usize) -> Self {
        Self { min_count, ..self }
    }

    /// Makes a term of every run of up to this many words too, at most 8. With 2, "not good" is one.
    #[must_use]
    #[doc(alias = "ngram_range")]
    pub fn ngrams(self, longest: usize) -> Self {
        Self { ngrams: longest, ..self }
    }
}

/// A fitted [`TfIdf`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedTfIdf {
    /// Ascending, one a column.
    pub(super) terms: ColumnNames,
    pub(super) idf: Vec<f64>,
    pub(super) ngrams: usize,
    /// The name of a table's column.
    pub(super) input: Option<String>,
    columns: Index,
}

/// Each term's column. It follows from the terms, and its order must not show.
#[derive(Clone, PartialEq)]
struct Index(HashMap<String, usize>);

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl FittedTfIdf {
    pub(super) fn new(terms: ColumnNames, idf: Vec<f64>, ngrams: usize, input: Option<String>) -> Self {
        Self { columns: Index(terms.iter().cloned().zip(0..).collect()), terms, idf, ngrams, input }
    }

    /// The term of each column, in ascending order.
    #[doc(alias = "vocabulary_")]
    pub fn terms(&self) -> &[String] {
        &self.terms
    }

    /// What each term's count is multiplied by.
    pub fn idf(&self) -> &[f64] {
        &self.idf
    }
}

/// Features that are one text a row.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read as texts",
    note = "pass a `Vec` of `String` or `&str`, or a `Table` of one column"
)]
pub trait Texts: Rows {
    /// The name of the column, if it has one.
    fn own_name(&self) -> Option<String> {
        None
    }

    /// Those in the column of the `fitted` name, or else in the only one.
    fn texts(&self, fitted: Option<&str>) -> Result<Vec<Cow<'_, str>>>;
}

#[diagnostic::do_not_recommend]
impl<T: AsRef<str> + Clone + Send + Sync> Texts for Vec<T> {
    fn texts(&self, _fitted: Option<&str>) -> Result<Vec<Cow<'_, str>>> {
        Ok(self.iter().map(|text| text.as_ref().into()).collect())
    }
}

#[cfg(feature = "tables")]
impl Texts for Table {
    fn own_name(&self) -> Option<String> {
        self.names().first().cloned()
    }

    fn texts(&self, fitted: Option<&str>) -> Result<Vec<Cow<'_, str>>> {
        ensure!(
            fitted.is_some() || self.n_columns() == 1,
            InvalidData,
            "the table has {} columns, and `TfIdf` takes one; pick it with `Columns::named`",
            self.n_columns()
        );
        let name = fitted.unwrap_or_else(|| &self.names()[0]);
        let column = self.column(name)?;
        ensure!(
            column.kind() == ColumnKind::Categories || column.n_gaps() == self.n_rows(),
            InvalidData,
            "column {name:?} holds {}, not texts; pick another, or use the table's `with_categories`",
            column.kind()
        );
        Ok(column.texts().map(Option::unwrap_or_default).collect())
    }
}

fn for_each_term(text: &str, ngrams: usize, mut visit: impl FnMut(&str)) {
    let text = text.to_lowercase();
    let runs = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let words: Vec<&str> = runs.filter(|run| run.chars().nth(1).is_some()).collect();
    words.iter().for_each(|word| visit(word));
    (2..=ngrams).flat_map(|length| words.windows(length)).for_each(|run| visit(&run.join(" ")));
}

impl<X: Texts, Y> Transformer<X, Y> for TfIdf {
    type Fitted = FittedTfIdf;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<FittedTfIdf> {
        let Self { min_count, ngrams } = *self;
        ensure!(
            (1..=LONGEST_NGRAM).contains(&ngrams),
            InvalidSetting,
            "`ngrams` is {ngrams}; use runs of 1 to {LONGEST_NGRAM} words"
        );
        let (texts, rows) = (train.x().texts(None)?, lightest_first(train)?);
        // Each term's weight, and the last row that added to it.
        let mut tally = HashMap::<String, (f64, usize)>::new();
        for &(row, weight) in &rows {
            for_each_term(&texts[row], ngrams, |term| match tally.get_mut(term) {
                Some((_, last)) if *last == row => {}
                Some(seen) => *seen = (seen.0 + weight, row),
                None => drop(tally.insert(term.to_owned(), (weight, row))),
            });
        }
        ensure!(!tally.is_empty(), InvalidData, "no training text has a word of two or more letters or digits");
        let mut kept: Vec<_> = tally.into_iter().filter(|(_, (weight, _))| *weight >= min_count as f64).collect();
        ensure!(!kept.is_empty(), InvalidSetting, "no word is in {min_count} training texts; lower `min_count`");
        kept.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let total: f64 = rows.iter().map(|(_, weight)| weight).sum();
        ensure!(total.is_finite(), InvalidData, "the total weight overflows; scale the weights down");
        let idf = kept.iter().map(|(_, (weight, _))| 1.0 + ((1.0 + total) / (1.0 + weight)).ln()).collect();
        Ok(FittedTfIdf::new(kept.into_iter().map(|(term, _)| term).collect(), idf, ngrams, train.x().own_name()))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

impl<X: Texts> Transform<X> for FittedTfIdf {
    type Output = CsMat<f64>;

    fn transform(&self, x: &X) -> Result<CsMat<f64>> {
        let (mut output, mut found) = (SparseRows::new(x.n_rows(), 0), Vec::new());
        for text in x.texts(self.input.as_deref())? {
            found.clear();
            for_each_term(&text, self.ngrams, |term| found.extend(self.columns.0.get(term).copied()));
            found.sort_unstable();
            let values = || found.chunk_by(usize::eq).map(|same| (same[0], same.len() as f64 * self.idf[same[0]]));
            let length = values().map(|(_, value)| value * value).sum::<f64>().sqrt();
            values().for_each(|(column, value)| output.push(column, value / length));
            output.end_row();
        }
        Ok(output.finish(self.terms.len()))
    }

    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Some(self.terms.clone())
    }
}

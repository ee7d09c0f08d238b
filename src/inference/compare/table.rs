//! Every pair of several models, with a correction for their number.

use std::fmt;

use super::{Comparison, compare};
use crate::error::{Result, ensure};
use crate::evaluate::Scores;
use crate::inference::p_value::holm;
use crate::limits::ensure_fits;
use crate::text::{TextTable, number};

/// [Compares](compare) every pair of some named models, with Holm's correction for their number.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::iris();
/// let score = |k| cross_val_score(&KnnClassifier::new(k), &data, StratifiedKFold::new(5), Accuracy);
/// let table = compare_all([("1-NN", &score(1)?), ("9-NN", &score(9)?), ("99-NN", &score(99)?)])?;
/// assert_eq!(table.rows().len(), 3);
/// println!("{table}");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than two models, or a pair cannot be compared.
pub fn compare_all<'a>(models: impl IntoIterator<Item = (impl ToString, &'a Scores)>) -> Result<ComparisonTable> {
    compare_pairs(&Vec::from_iter(models.into_iter().map(|(name, scores)| (name.to_string(), scores))))
}

fn compare_pairs(models: &[(String, &Scores)]) -> Result<ComparisonTable> {
    let count = models.len();
    ensure!(count >= 2, InvalidSetting, "comparing needs at least two models, but there are {count}");
    ensure_fits::<ComparisonRow>(&[count, count], "the table of pairs", "compare fewer models")?;
    let mut rows = Vec::new();
    for (index, (first, first_scores)) in models.iter().enumerate() {
        for (second, second_scores) in &models[index + 1..] {
            let comparison = compare(first_scores, second_scores).map_err(|e| e.at(format!("{first} and {second}")))?;
            rows.push(ComparisonRow {
                names: [first.clone(), second.clone()],
                adjusted: comparison.p_value(),
                comparison,
            });
        }
    }
    let adjusted = holm(&rows.iter().map(|row| row.adjusted).collect::<Vec<_>>());
    rows.iter_mut().zip(adjusted).for_each(|(row, adjusted)| row.adjusted = adjusted);
    Ok(ComparisonTable { rows })
}

/// Every pair of models, from [`compare_all`]. It prints as a table.
#[derive(Debug, Clone)]
pub struct ComparisonTable {
    /// At least one.
    rows: Vec<ComparisonRow>,
}

/// One pair of models in a [`ComparisonTable`].
#[derive(Debug, Clone)]
pub struct ComparisonRow {
    names: [String; 2],
    comparison: Comparison,
    adjusted: f64,
}

impl ComparisonRow {
    /// The first model's name, and the second's.
    pub fn names(&self) -> (&str, &str) {
        (&self.names[0], &self.names[1])
    }

    /// The pair's own comparison, with no correction for the other pairs.
    pub fn comparison(&self) -> &Comparison {
        &self.comparison
    }

    /// The p-value after Holm's correction. Judge by this one.
    pub fn adjusted_p_value(&self) -> f64 {
        self.adjusted
    }
}

impl ComparisonTable {
    /// The first model against each later one, then the second, and so on.
    pub fn rows(&self) -> &[ComparisonRow] {
        &self.rows
    }
}

impl fmt::Display for ComparisonTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let difference = self.rows[0].comparison.subject();
        let mut table = TextTable::new(["first", "second", difference, "standard error", "t", "p", "Holm p"], &[0, 1]);
        for ComparisonRow { names, comparison: pair, adjusted } in &self.rows {
            let figures = [pair.difference(), pair.standard_error(), pair.t(), pair.p_value(), *adjusted];
            table.push(names.iter().cloned().chain(figures.map(number)));
        }
        table.fmt(f)
    }
}

//! Is one model better than another, on the same splits?

use std::fmt;

use super::interval::{Caption, ConfidenceInterval, ensure_level};
use super::p_value::{ROUNDING, holm, shown};
use crate::error::{Result, ensure, error};
use crate::evaluate::Scores;
use crate::limits::ensure_fits;
use crate::stats::CorrectedT;
use crate::text::{TextTable, number};

/// Tests whether two models' scores on the same splits differ, by Nadeau and Bengio's corrected paired t.
///
/// The plain paired t takes folds to be independent, and so finds differences that are not there.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::ironslag();
/// let line = cross_val_score(&LinearRegression::new(), &data, KFold::new(10), Mse)?;
/// let flat = cross_val_score(&MeanBaseline, &data, KFold::new(10), Mse)?;
/// let comparison = compare(&line, &flat)?;
/// assert!(comparison.difference() < 0.0 && comparison.t() < -1.0);
/// println!("{comparison}");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the splits or the metrics differ, the scores are pooled, or there is only one fold.
pub fn compare(first: &Scores, second: &Scores) -> Result<Comparison> {
    ensure!(
        first.title() == second.title() && first.goal() == second.goal(),
        InvalidData,
        "the scores are of {} and of {}; score both models with one metric, on the same data",
        first.title(),
        second.title()
    );
    ensure!(
        first.fingerprint() == second.fingerprint(),
        InvalidSplit,
        "the scores come from different splits, so they cannot be paired; use one splitter and seed for both"
    );
    // The t has no scale, so it would take rounding for a real difference.
    let difference = |(a, b): (&f64, &f64)| if (a - b).abs() <= ROUNDING * a.abs() { 0.0 } else { a - b };
    let differences: Vec<f64> = first.values().iter().zip(second.values()).map(difference).collect();
    Ok(Comparison { test: corrected_t(first, &differences)?, title: first.title(), folds: differences.len() })
}

/// The corrected t of one value for each fold of these scores.
pub(super) fn corrected_t(scores: &Scores, values: &[f64]) -> Result<CorrectedT> {
    ensure!(
        !scores.is_pooled(),
        Unsupported,
        "the spread of {} over repeats is no standard error; score each fold, without `Pooled`",
        scores.name()
    );
    let one_fold = || error!(Undefined, "one split has no spread; use several folds, or a `TestSet`'s interval");
    let test = CorrectedT::new(values, scores.test_to_train()).ok_or_else(one_fold)?;
    ensure!(test.standard_error.is_finite(), Undefined, "the spread of the scores overflows; work in larger units");
    Ok(test)
}

/// The difference between two models' mean scores, from [`compare`].
///
/// If every fold gives the same difference, `t` is 0 for a difference of 0 and infinite otherwise.
#[derive(Debug, Clone)]
pub struct Comparison {
    test: CorrectedT,
    title: String,
    folds: usize,
}

impl Comparison {
    /// The first model's mean score less the second's. For a loss, negative favours the first.
    pub fn difference(&self) -> f64 {
        self.test.mean
    }

    /// The difference's standard error: sd · sqrt(1 / folds + test rows / training rows).
    pub fn standard_error(&self) -> f64 {
        self.test.standard_error
    }

    /// The difference over its standard error. It has one degree of freedom fewer than there are folds.
    pub fn t(&self) -> f64 {
        self.test.t()
    }

    /// The two-sided p-value, against no difference.
    pub fn p_value(&self) -> f64 {
        self.test.p_value()
    }

    /// The difference's confidence interval.
    ///
    /// # Errors
    /// If the level is not between 0 and 1.
    pub fn interval(&self, level: f64) -> Result<ConfidenceInterval> {
        ensure_level(level)?;
        let caption = Caption {
            subject: format!("difference in {}", self.title),
            method: format!("corrected t on {} folds", self.folds),
            covers: "the first model's expected score less the second's, over training sets of this size".into(),
            fits: 0,
        };
        let (difference, margin) = (self.difference(), self.test.margin(level));
        ConfidenceInterval::new(difference, [difference - margin, difference + margin], level, caption)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.interval(0.95) {
            Ok(interval) => interval.fmt(f)?,
            Err(error) => error.fmt(f)?,
        }
        write!(f, "\n  t = {}, two-sided {}", number(self.t()), shown(self.p_value()))
    }
}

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
    let models: Vec<_> = models.into_iter().map(|(name, scores)| (name.to_string(), scores)).collect();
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
        let difference = format!("difference in {}", self.rows[0].comparison.title);
        let mut table = TextTable::new(["first", "second", &difference, "standard error", "t", "p", "Holm p"], &[0, 1]);
        for ComparisonRow { names, comparison: pair, adjusted } in &self.rows {
            let figures = [pair.difference(), pair.standard_error(), pair.t(), pair.p_value(), *adjusted];
            table.push(names.iter().cloned().chain(figures.map(number)));
        }
        table.fmt(f)
    }
}

//! Confusion matrices and per-class reports as tables.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display};
use std::iter::once;

use super::confusion_matrix::Cells;
use super::ratio::{Average, ClassAverage, Ratio, RatioScore};
use super::{ConfusionMatrix, NormalizedMatrix};
use crate::data::Label;
use crate::order::listed;
use crate::text::{TextTable, number, number_or_dash, unquoted};

/// With more classes, a matrix prints as a list of the pairs that occur.
const MOST_CLASSES_IN_A_GRID: usize = 40;

/// A class as `Debug` prints it, less the quotes round a string.
fn label(class: &impl Debug) -> String {
    unquoted(&format!("{class:?}"))
}

fn count(value: f64) -> String {
    if value.fract() == 0.0 && value < 1e15 { value.to_string() } else { number(value) }
}

impl<Y: Debug> Cells<Y> {
    fn table(&self, heading: &str, show: fn(f64) -> String) -> TextTable {
        labelled(&listed(self.classes.len(), &|class| label(&self.classes[class])), &self.values, heading, show)
    }
}

fn labelled(
    labels: &[String],
    values: &BTreeMap<(usize, usize), f64>,
    heading: &str,
    show: fn(f64) -> String,
) -> TextTable {
    if labels.len() > MOST_CLASSES_IN_A_GRID {
        let mut table = TextTable::new(["true", "predicted", heading], &[0, 1]);
        for (&(truth, predicted), &value) in values {
            table.push([&labels[truth], &labels[predicted], &show(value)]);
        }
        return table;
    }
    let mut table = TextTable::new(once("true \\ predicted").chain(labels.iter().map(String::as_str)), &[0]);
    for (truth, label) in labels.iter().enumerate() {
        let cell = |predicted| show(values.get(&(truth, predicted)).copied().unwrap_or(0.0));
        table.push(once(label.clone()).chain((0..labels.len()).map(cell)));
    }
    table
}

impl<Y: Debug> Display for ConfusionMatrix<Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_whole = self.cells.values.values().all(|value| value.fract() == 0.0);
        Display::fmt(&if is_whole { self.cells.table("count", count) } else { self.cells.table("weight", number) }, f)
    }
}

impl<Y: Debug> Display for NormalizedMatrix<Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0.table("share", number), f)
    }
}

/// Each class's precision, recall, F1 and support, and their averages, as a table to print. A dash
/// marks a value that is undefined.
///
/// ```
/// # use foldwise::prelude::*;
/// let matrix = ConfusionMatrix::new(&["cat", "cat", "cat", "dog"], &["cat", "cat", "dog", "dog"])?;
/// assert_eq!(
///     matrix.report().to_string(),
///     "class             precision  recall     F1  support\n\
///      cat                   1.000   0.667  0.800        3\n\
///      dog                   0.500   1.000  0.667        1\n\
///      \n\
///      macro average         0.750   0.833  0.733        4\n\
///      weighted average      0.875   0.750  0.767        4\n\
///      accuracy                             0.750        4"
/// );
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "classification_report")]
pub struct ClassReport<Y>(pub(crate) ConfusionMatrix<Y>);

impl<Y: Label> ConfusionMatrix<Y> {
    /// A table of each class's precision, recall, F1 and support.
    pub fn report(&self) -> ClassReport<Y> {
        ClassReport(self.clone())
    }
}

impl<Y: Label> Display for ClassReport<Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.text_table(), f)
    }
}

impl<Y: Label> ClassReport<Y> {
    pub(crate) fn text_table(&self) -> TextTable {
        let (matrix, ratios) = (&self.0, [Ratio::Precision, Ratio::Recall, Ratio::FBeta(1.0)]);
        let line = |name: String, values: [Option<f64>; 3], support: f64| {
            once(name).chain(values.map(number_or_dash)).chain([count(support)])
        };
        let mut table = TextTable::new(["class", "precision", "recall", "F1", "support"], &[0]);
        for (class, counts) in matrix.classes().iter().zip(&matrix.counts) {
            table.push(line(label(class), ratios.map(|ratio| ratio.value(counts)), counts.support()));
        }
        if let Ok(accuracy) = matrix.accuracy() {
            table.push([""]);
            for (name, average) in [("macro average", Average::Macro), ("weighted average", Average::Weighted)] {
                let values = ratios.map(|ratio| RatioScore::new(ratio, ClassAverage(average)).of_matrix(matrix).ok());
                table.push(line(name.into(), values, matrix.total()));
            }
            table.push(["accuracy", "", "", &number(accuracy), &count(matrix.total())]);
        }
        table
    }
}

//! What a model or a step gave, without its type, and how two such results differ.

use std::collections::BTreeMap;
use std::fmt::Debug;

use ndarray::ArrayView2;

use super::{ColumnValues, Inspect};
use crate::data::{Dataset, Predictions, Rows, Wants};
use crate::error::Result;
use crate::order::inserted;
use crate::stats::largest_magnitude;

/// The least tolerance for numbers that were rounded to `f32`.
pub(super) const F32_TOLERANCE: f64 = 1e-5;

/// [`InspectTarget::target_values`](super::InspectTarget::target_values), for one type.
pub(super) type ReadTargets<Y> = fn(&[Y]) -> Vec<ColumnValues>;

/// Columns by name.
#[derive(Debug, Clone, Default)]
pub(super) struct Snapshot(BTreeMap<String, Column>);

#[derive(Debug, Clone)]
struct Column {
    values: ColumnValues,
    /// What a tolerance is relative to.
    scale: f64,
}

fn largest<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    // `f64::MIN` is the decision score of a class that training never saw.
    largest_magnitude(values.into_iter().filter(|value| value.abs() < f64::MAX))
}

impl Snapshot {
    pub(super) fn of_features(x: &impl Inspect) -> Self {
        Self::default().with("column", x.column_values())
    }

    /// A step's output for one fold: its training set, and the test features.
    pub(super) fn of_fold<X: Inspect, Y>(train: &Dataset<X, Y>, test: &X, read: ReadTargets<Y>) -> Self {
        Self::of_features(test)
            .with("training column", train.x().column_values())
            .with("training target", read(train.y()))
            .with("training weight", train.weights().map(|weights| ColumnValues::Numbers(weights.to_vec())))
    }

    pub(super) fn of_predictions<Y: Debug>(predictions: &Predictions<Y>, wants: Wants, read: ReadTargets<Y>) -> Self {
        let labels = predictions.labels().ok().filter(|_| wants.labels);
        let mut snapshot = Self::default().with("output", labels.map(read).unwrap_or_default());
        if let Some(table) = predictions.probabilities().ok().filter(|_| wants.probabilities) {
            snapshot.add_table("the probability of", table.classes(), table.values());
        }
        if let Some(table) = predictions.decision_scores().ok().filter(|_| wants.decision_scores) {
            snapshot.add_table("the decision score of", table.classes(), table.values());
        }
        snapshot
    }

    fn with(mut self, name: &str, columns: impl IntoIterator<Item = ColumnValues>) -> Self {
        for (index, values) in columns.into_iter().enumerate() {
            let scale = if let ColumnValues::Numbers(numbers) = &values { largest(numbers) } else { 0.0 };
            self.0.insert(format!("{name} {index}"), Column { values, scale });
        }
        self
    }

    fn add_table(&mut self, name: &str, classes: &[impl Debug], table: ArrayView2<'_, f64>) {
        let scale = largest(table);
        for (class, values) in classes.iter().zip(table.columns()) {
            self.0
                .insert(format!("{name} {class:?}"), Column { values: ColumnValues::Numbers(values.to_vec()), scale });
        }
    }

    /// These rows, which the caller keeps in range, on the scale of them all.
    pub(super) fn select(&self, rows: &[usize]) -> Self {
        let select = |(name, column): (&String, &Column)| {
            let values = match &column.values {
                ColumnValues::Numbers(values) => ColumnValues::Numbers(values.select_rows(rows, None)),
                ColumnValues::Texts(values) => ColumnValues::Texts(values.select_rows(rows, None)),
            };
            (name.clone(), Column { values, scale: column.scale })
        };
        Self(inserted(self.0.iter().map(select)))
    }

    /// The length of a column that does not have this many rows.
    pub(super) fn length_other_than(&self, rows: usize) -> Option<usize> {
        self.0.values().map(|column| column.values.len()).find(|&length| length != rows)
    }

    pub(super) fn first_non_finite(&self) -> Option<f64> {
        self.0.values().find_map(|column| match &column.values {
            ColumnValues::Numbers(values) => values.iter().copied().find(|value| !value.is_finite()),
            ColumnValues::Texts(_) => None,
        })
    }

    /// The first way in which this differs from `expected`, in words.
    pub(super) fn difference(&self, expected: &Self, tolerance: f64) -> Option<String> {
        if let Some(name) = self.0.keys().find(|&name| !expected.0.contains_key(name)) {
            return Some(format!("{name} is extra"));
        }
        expected.0.iter().find_map(|(name, expected)| {
            let Some(actual) = self.0.get(name) else { return Some(format!("{name} is missing")) };
            actual.difference(expected, tolerance).map(|difference| format!("{name} {difference}"))
        })
    }
}

impl Column {
    fn difference(&self, expected: &Self, tolerance: f64) -> Option<String> {
        let (length, expected_length) = (self.values.len(), expected.values.len());
        if length != expected_length {
            return Some(format!("has {length} rows, not {expected_length}"));
        }
        match (&self.values, &expected.values) {
            (ColumnValues::Numbers(actual), ColumnValues::Numbers(wanted)) => {
                let is_f32 =
                    actual.iter().chain(wanted).all(|&value| f64::from(value as f32) == value || value.is_nan());
                let tolerance = if is_f32 && tolerance > 0.0 { tolerance.max(F32_TOLERANCE) } else { tolerance };
                let slack = tolerance * expected.scale;
                let agree = |a: f64, b: f64| a == b || (a - b).abs() <= slack || a.is_nan() && b.is_nan();
                let (actual, wanted) = actual.iter().zip(wanted).find(|&(&a, &b)| !agree(a, b))?;
                Some(format!("is {actual:?}, not {wanted:?}"))
            }
            (ColumnValues::Texts(actual), ColumnValues::Texts(wanted)) => {
                let (actual, wanted) = actual.iter().zip(wanted).find(|(a, b)| a != b)?;
                Some(format!("is {actual}, not {wanted}"))
            }
            _ => Some("changes between numbers and texts".to_owned()),
        }
    }
}

/// As [`Snapshot::difference`], where either may have failed. Two failures agree.
pub(super) fn difference(actual: &Result<Snapshot>, expected: &Result<Snapshot>, tolerance: f64) -> Option<String> {
    match (actual, expected) {
        (Ok(actual), Ok(expected)) => actual.difference(expected, tolerance),
        (Err(error), Ok(_)) => Some(format!("it fails ({error}) where it should not")),
        (Ok(_), Err(error)) => Some(format!("it succeeds where it should fail ({error})")),
        (Err(_), Err(_)) => None,
    }
}

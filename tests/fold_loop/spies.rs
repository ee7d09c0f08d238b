//! Estimators and steps that record what the loop does with them.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::column;

pub type Table = Dataset<Array2<f64>, f64>;

/// One column that holds the row's number, and twice that as the target.
pub fn counting_rows(rows: usize) -> Table {
    Dataset::new(column((0..rows).map(|row| row as f64)), (0..rows).map(|row| 2.0 * row as f64)).unwrap()
}

/// Predicts whatever the closure makes of the training set.
pub struct Fits<F>(pub F);

pub fn fits<F: Fn(&Table) -> Result<f64> + Sync>(fit: F) -> Fits<F> {
    Fits(fit)
}

#[derive(Debug)]
pub struct Constant(pub f64);

impl<F: Fn(&Table) -> Result<f64> + Sync> Estimator<Array2<f64>, f64> for Fits<F> {
    type Model = Constant;

    fn fit(&self, train: &Table) -> Result<Constant> {
        (self.0)(train).map(Constant)
    }
}

impl Model<Array2<f64>, f64> for Constant {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
        Ok(Array1::from_elem(x.nrows(), self.0))
    }
}

/// Adds `by` to every value, and counts its fits.
pub struct Shift<'a> {
    pub by: f64,
    pub fits: &'a AtomicUsize,
}

pub struct Shifted(f64);

impl Transformer<Array2<f64>, f64> for Shift<'_> {
    type Fitted = Shifted;

    fn fit(&self, _train: &Table) -> Result<Shifted> {
        self.fits.fetch_add(1, SeqCst);
        Ok(Shifted(self.by))
    }

    fn same_as(&self, other: &Self) -> bool {
        self.by == other.by
    }
}

impl Transform<Array2<f64>> for Shifted {
    type Output = Array2<f64>;

    fn transform(&self, x: &Array2<f64>) -> Result<Array2<f64>> {
        Ok(x + self.0)
    }
}

pub fn has_row(train: &Table, number: usize) -> bool {
    (0..train.len()).any(|position| train.row_number(position) == Some(number))
}

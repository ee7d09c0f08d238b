//! K-fold.

use super::{Splits, Splitter};
use crate::data::Dataset;
use crate::error::{Result, ensure};
use crate::random::{DEFAULT_SEED, Random};

/// Tests every row once, in folds whose sizes differ by at most one.
#[derive(Debug, Clone, PartialEq)]
pub struct KFold {
    folds: usize,
}

impl KFold {
    /// This many shuffled folds.
    pub fn new(folds: usize) -> Self {
        Self { folds }
    }
}

impl<X, Y> Splitter<X, Y> for KFold {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        let (folds, rows) = (self.folds, data.len());
        ensure!((2..=rows).contains(&folds), InvalidSetting, "{rows} rows cannot make {folds} folds");
        let mut order: Vec<usize> = (0..rows).collect();
        Random::new(DEFAULT_SEED, 0).shuffle(&mut order);
        let mut splits = Splits::new(rows);
        (0..folds).for_each(|fold| splits.push_complement(order[fold..].iter().step_by(folds).copied()));
        Ok(splits)
    }
}

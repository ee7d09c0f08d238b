//! A workload's data, as `benches/compare.py` leaves it in a folder.

use std::path::Path;

use foldwise::ndarray::{Array2, ShapeBuilder};
use foldwise::prelude::*;

use crate::Failure;
use crate::floats::read;

/// One set of features, with the target as a number and as a class.
pub struct Input<F> {
    pub numbers: Dataset<Array2<F>, f64>,
    pub classes: Dataset<Array2<F>, u32>,
}

impl<F: Real> Input<F> {
    pub fn read(folder: &Path, column_major: bool) -> Result<Self, Failure> {
        let (x, y) = (read(&folder.join("x"))?, read(&folder.join("y"))?);
        let shape = (y.len(), x.len() / y.len()).set_f(column_major);
        let mut numbers = Dataset::new(Array2::from_shape_vec(shape, x.into_iter().map(F::narrow).collect())?, y)?;
        if folder.join("weights").exists() {
            numbers = numbers.with_weights(read(&folder.join("weights"))?)?;
        }
        if folder.join("groups").exists() {
            numbers = numbers.with_groups(read(&folder.join("groups"))?.into_iter().map(|group| group as u32))?;
        }
        Ok(Self { classes: numbers.with_y(numbers.y().iter().map(|&y| y as u32))?, numbers })
    }
}

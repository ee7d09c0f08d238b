//! A workload's data, as `benches/compare.py` leaves it in a folder.

use std::path::Path;

use foldwise::ndarray::{Array2, ShapeBuilder};
use foldwise::prelude::*;
use foldwise::sprs::{CsMat, TriMat};

use crate::Failure;
use crate::floats::read;

/// One set of features, with the target as a number and as a class.
pub struct Input<F> {
    pub numbers: Dataset<Array2<F>, f64>,
    pub classes: Dataset<Array2<F>, u32>,
    /// Sparse features. Where there are any, the dense ones have no columns.
    pub counts: Dataset<CsMat<f64>, u32>,
}

impl<F: Real> Input<F> {
    pub fn read(folder: &Path, column_major: bool) -> Result<Self, Failure> {
        let (x, y) = (read(&folder.join("x"))?, read(&folder.join("y"))?);
        let shape = (y.len(), x.len() / y.len()).set_f(column_major);
        let mut numbers =
            Dataset::new(Array2::from_shape_vec(shape, x.into_iter().map(F::narrow).collect())?, y.clone())?;
        if folder.join("weights").exists() {
            numbers = numbers.with_weights(read(&folder.join("weights"))?)?;
        }
        if folder.join("groups").exists() {
            numbers = numbers.with_groups(read(&folder.join("groups"))?.into_iter().map(|group| group as u32))?;
        }
        let classes = numbers.with_y(y.iter().map(|&y| y as u32))?;
        let counts = Dataset::new(read_sparse(folder, y.len())?, y.iter().map(|&y| y as u32))?;
        Ok(Self { numbers, classes, counts })
    }
}

/// The file `cells` has the row, the column and the value of each.
fn read_sparse(folder: &Path, rows: usize) -> Result<CsMat<f64>, Failure> {
    if !folder.join("cells").exists() {
        return Ok(CsMat::empty(foldwise::sprs::CSC, rows));
    }
    let mut matrix = TriMat::new((rows, read(&folder.join("shape"))?[1] as usize));
    for &[row, column, value] in read(&folder.join("cells"))?.as_chunks().0 {
        matrix.add_triplet(row as usize, column as usize, value);
    }
    Ok(matrix.to_csr())
}

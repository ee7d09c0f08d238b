//! Sparse matrices as features.

#![cfg(all(feature = "sparse", feature = "models"))]

#[path = "../common/mod.rs"]
mod common;

mod deferred;
mod matrices;
mod models;
mod steps;

use foldwise::ndarray::Array2;
use foldwise::sprs::{CsMat, TriMat};

/// With empty columns added, up to this width.
fn sparse(x: &Array2<f64>, width: usize) -> CsMat<f64> {
    let mut entries = TriMat::new((x.nrows(), width));
    x.indexed_iter().filter(|(_, value)| **value != 0.0).for_each(|((i, j), &value)| entries.add_triplet(i, j, value));
    entries.to_csr()
}

fn dense(x: &CsMat<f64>) -> Array2<f64> {
    Array2::from_shape_fn(x.shape(), |(i, j)| x.get(i, j).copied().unwrap_or(0.0))
}

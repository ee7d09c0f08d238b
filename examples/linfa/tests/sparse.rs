//! The sparse matrix of `docs/own-models.md`, which is the type that linfa's text vectorisers give.

use foldwise::ndarray::Array1;
use foldwise::prelude::*;
use sprs::CsMat;

/// In compressed-row form.
struct Sparse(CsMat<f64>);

impl Rows for Sparse {
    fn n_rows(&self) -> usize {
        self.0.rows()
    }

    fn select_rows(&self, rows: &[usize], _spare: Option<Self>) -> Self {
        let empty = CsMat::empty(sprs::CSR, self.0.cols());
        let row = |&row: &usize| self.0.outer_view(row).expect("the row is in range");
        Sparse(rows.iter().map(row).fold(empty, CsMat::append_outer_csvec))
    }
}

#[test]
fn a_sparse_matrix_is_cut_into_folds_with_its_targets() -> Result<()> {
    let x = CsMat::new((4, 1000), vec![0, 1, 1, 3, 4], vec![7, 0, 999, 5], vec![1.0, 2.0, 3.0, 4.0]);
    let data = Dataset::new(Sparse(x), [1.0, 0.0, 5.0, 7.0])?;
    let row_sums = FnEstimator::new(
        |_: &Dataset<Sparse, f64>| Ok(()),
        |(), x| Ok(Array1::from_iter(x.0.outer_iterator().map(|row| row.data().iter().sum()))),
    );
    assert_eq!(cross_val_score(&row_sums, &data, KFold::new(2).in_order(), Mae)?.values(), [0.0, 1.5]);
    check_estimator(&row_sums, &data).map(drop)
}

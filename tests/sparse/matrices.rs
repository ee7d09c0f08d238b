//! Selecting from a matrix, and reading it.

use foldwise::ndarray::{Array2, Axis, array};
use foldwise::prelude::*;
use foldwise::sprs::CsMat;

use crate::common::assert_error;
use crate::{dense, sparse};

fn values() -> Array2<f64> {
    array![[1.0, 0.0, 2.0], [0.0, 0.0, 0.0], [0.0, 3.0, 4.0], [5.0, 0.0, 0.0]]
}

#[test]
fn both_storage_orders_select_and_read_as_the_array_does() {
    for x in [sparse(&values(), 3), sparse(&values(), 3).to_csc()] {
        let spare = x.select_rows(&[], None);
        assert_eq!(dense(&x.select_rows(&[3, 1, 2, 3], Some(spare))), values().select(Axis(0), &[3, 1, 2, 3]));
        assert_eq!(dense(&x.select_columns(&[2, 0, 2]).unwrap()), values().select(Axis(1), &[2, 0, 2]));
        assert!(x.select_columns(&[3]).is_none());
        assert!(x.column_values().eq(values().column_values()));
        assert_eq!(Densify::new().transform(&x).unwrap(), values());
    }
}

#[test]
fn a_fingerprint_follows_the_values_and_the_shape_alone() {
    let x = sparse(&values(), 3);
    let mut with_zero = x.clone();
    with_zero.insert(1, 1, 0.0);
    assert_eq!([x.to_csc().fingerprint(), with_zero.fingerprint()], [x.fingerprint(); 2]);
    for other in [sparse(&values(), 4), x.map(|value| -value), x.select_rows(&[1, 0, 2, 3], None)] {
        assert_ne!(other.fingerprint(), x.fingerprint());
    }
}

#[test]
fn what_cannot_fit_in_memory_is_refused() -> Result<()> {
    let data = Dataset::new(CsMat::<f64>::zero((2, 1 << 40)), [0.0, 1.0])?;
    assert_error(Densify::new().transform(data.x()), ErrorKind::TooLarge, &["2 × 1099511627776", "linear"]);
    assert_error(Ridge::new(1.0).fit(&data), ErrorKind::TooLarge, &["1099511627776 columns"]);
    Ok(())
}

#[test]
fn a_closure_that_looks_across_sparse_rows_is_caught() -> Result<()> {
    let data = Dataset::new(sparse(&values(), 3), 0..4)?;
    let share_of_total = FnStep::new(|x: &CsMat<f64>| x.map(|value| value / x.data().iter().sum::<f64>()));
    assert_error(share_of_total.fit_transform(&data).map(drop), ErrorKind::Leak, &["FnStep"]);
    FnStep::new(|x: &CsMat<f64>| x.map(|value| value.ln_1p())).fit_transform(&data).map(drop)
}

//! Wrappers, hooks and steps as an outside crate writes them.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use foldwise::ndarray::{Array1, Array2, array};
use foldwise::prelude::*;

use crate::common::{Plain, assert_close, assert_error, column};
use crate::spies::{Shift, Table, counting_rows, fits};

/// Predicts the mean target plus the row's first feature, and counts its plain fits.
struct MeanPlusX<'a>(&'a AtomicUsize);
struct Offset(f64);

impl Model<Array2<f64>, f64> for Offset {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
        Ok(&x.column(0) + self.0)
    }
}

impl Estimator<Array2<f64>, f64> for MeanPlusX<'_> {
    type Model = Offset;

    fn fit(&self, train: &Table) -> Result<Offset> {
        self.0.fetch_add(1, SeqCst);
        Ok(Offset(train.y().iter().sum::<f64>() / train.len() as f64))
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        Some(1)
    }

    // It takes no notice of the scaling.
    fn across_folds(_: &[&Self], data: &Table, _: Scaling, folds: Folds<'_, f64>) {
        for (index, split) in folds.splits().iter().enumerate() {
            let mean = split.train().map(|row| data.y()[row]).sum::<f64>() / split.train_len() as f64;
            folds.emit(0, index, Offset(mean).predict_all(&data.x().select_rows(split.test(), None), folds.wants()));
        }
    }
}

/// Predicts at most 9. If `centres`, it first takes the mean off the targets.
struct Capped<E> {
    inner: E,
    centres: bool,
}

impl<E: Estimator<Array2<f64>, f64>> Wrapper<Array2<f64>, f64> for Capped<E> {
    type Inner = E;

    fn inner(&self) -> &E {
        &self.inner
    }

    fn data(&self, train: Table) -> Result<Table> {
        let mean = train.y().iter().sum::<f64>() / train.len() as f64;
        if self.centres { train.with_y(train.y().iter().map(|y| y - mean)) } else { Ok(train) }
    }

    fn is_row_wise(&self) -> bool {
        !self.centres
    }

    fn predictions(&self, predicted: Predictions<f64>) -> Result<Predictions<f64>> {
        Ok(predicted.labels()?.iter().map(|value| value.min(9.0)).collect::<Vec<_>>().into())
    }
}

#[test]
fn a_wrapper_keeps_shortcuts_and_declarations() -> Result<()> {
    let count = AtomicUsize::new(0);
    let capped = Box::new(Wrapped::new(Capped { inner: MeanPlusX(&count), centres: false }));
    // The halves' targets are 0, 2, 4 and 6, 8, 10.
    let predicted = cross_val_predict(&capped, &counting_rows(6), KFold::new(2).in_order())?;
    assert_eq!((predicted, count.load(SeqCst)), (array![8.0, 9.0, 9.0, 5.0, 6.0, 7.0], 0));
    assert_eq!(capped.max_concurrent_fits(), Some(1));
    assert_eq!(capped.fit(&counting_rows(6))?.predict(&column([1.0, 5.0]))?, array![6.0, 9.0]);
    Ok(())
}

#[test]
fn a_wrapper_that_learns_from_its_rows_never_gets_held_out_ones() -> Result<()> {
    let count = AtomicUsize::new(0);
    let centred = Wrapped::new(Capped { inner: MeanPlusX(&count), centres: true });
    let predicted = cross_val_predict(&centred, &counting_rows(6), KFold::new(2).in_order())?;
    assert_eq!(predicted, array![0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    Ok(())
}

/// Leaves out the rows whose target is over 4 above the mean.
struct Trimmed<E>(E);

impl<E: Estimator<Array2<f64>, f64>> Wrapper<Array2<f64>, f64> for Trimmed<E> {
    type Inner = E;

    fn inner(&self) -> &E {
        &self.0
    }

    fn data(&self, train: Table) -> Result<Table> {
        let mean = train.y().iter().sum::<f64>() / train.len() as f64;
        let kept: Vec<usize> = (0..train.len()).filter(|&row| train.y()[row] <= mean + 4.0).collect();
        if kept.len() < train.len() { train.select(&kept) } else { Ok(train) }
    }
}

#[test]
fn a_wrapper_that_changes_nothing_in_the_whole_may_still_change_a_fold() -> Result<()> {
    let count = AtomicUsize::new(0);
    let data = Dataset::new(column([0.0; 6]), [0.0, 0.0, 9.0, 9.0, 9.0, 6.0])?;
    // The mean of all is 5.5, and that of the first half 3.
    let predicted = cross_val_predict(&Wrapped::new(Trimmed(MeanPlusX(&count))), &data, KFold::new(2).in_order())?;
    assert_eq!(predicted, array![8.0, 8.0, 8.0, 0.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn a_hook_that_does_not_ask_for_a_scaler_is_not_left_one() -> Result<()> {
    let count = AtomicUsize::new(0);
    let scaled = Pipeline::new(StandardScaler::new()).then(MeanPlusX(&count));
    let predicted = cross_val_predict(&scaled, &counting_rows(4), KFold::new(2).in_order())?;
    // Each half has a standard deviation of 0.5.
    assert_close(&predicted, &[5.0 - 5.0, 5.0 - 3.0, 1.0 + 3.0, 1.0 + 5.0], 1e-15);
    Ok(())
}

#[test]
fn steps_may_be_absent_boxed_or_borrowed_and_are_still_fitted_once_a_fold() -> Result<()> {
    static SHIFTS: AtomicUsize = AtomicUsize::new(0);
    let (data, count) = (counting_rows(4), AtomicUsize::new(0));
    let borrowed = Shift { by: 0.0, fits: &SHIFTS };
    let build = |&(by, _): &(Option<f64>, u8)| {
        let shift = by.map(|by| Box::new(Shift { by, fits: &SHIFTS }).boxed_step());
        Pipeline::new(shift).then(&borrowed).then(Plain(MeanPlusX(&count)))
    };
    let search =
        GridSearch::new([(None, 0), (Some(1.0), 0), (None, 1), (Some(1.0), 1)], build, KFold::new(2).in_order(), Mse);
    let table = search.fit_without_refit(&data)?.table().clone();
    // The errors are 5, 4, -1 and -2, and one more each when shifted.
    assert_eq!([table.rows()[2].scores()?.mean(), table.rows()[3].scores()?.mean()], [11.5, 15.5]);
    assert_eq!(SHIFTS.load(SeqCst), 2 * (1 + 2));
    Ok(())
}

#[test]
fn inner_splits_inherit_the_outer_exemptions() -> Result<()> {
    let data = counting_rows(12).with_times(0..12)?;
    let tested = fits(|train| Ok(train.inner_splits(2)?.iter().map(|split| split.test().len()).sum::<usize>() as f64));
    let shuffled = cross_validate(&tested, &data, KFold::new(2).ignoring_time())?;
    let forward = cross_validate(&tested, &data, HoldOut::latest(0.5))?;
    assert_eq!([shuffled.predictions()[0], forward.predictions()[0]], [6.0, 4.0]);
    Ok(())
}

#[test]
fn columns_are_matched_by_name() -> Result<()> {
    let named = |x: Array2<f64>, names: &[&str]| Dataset::new(x, [0.0, 0.0])?.with_column_names(names.to_vec());
    let train = named(array![[1.0, 10.0], [3.0, 50.0]], &["a", "b"])?;
    let count = AtomicUsize::new(0);
    let model = Pipeline::new(StandardScaler::new()).then(MeanPlusX(&count)).fit(&train)?;
    let swapped = named(array![[10.0, 7.0, 4.0], [50.0, 7.0, 0.0]], &["b", "extra", "a"])?;
    assert_eq!(TestSet::new(swapped.clone()).evaluate(&model)?.predictions(), [2.0, -2.0]);
    let steps = Pipeline::new(StandardScaler::new()).fit(&train)?;
    assert_eq!(steps.transform_dataset(&swapped)?.x(), array![[2.0, -1.0], [-2.0, 1.0]]);
    let renamed = named(array![[1.0, 10.0], [3.0, 50.0]], &["a", "c"])?;
    assert_error(TestSet::new(renamed).evaluate(&model), ErrorKind::InvalidData, &["\"b\""]);
    Ok(())
}

#[test]
fn a_program_can_read_where_an_error_happened() -> Result<()> {
    let data = counting_rows(4).with_column_names(["dose"])?;
    let failing =
        fits(|train| if train.y()[0] == 0.0 { Err(Error::custom("bad").in_row(1).in_column(0)) } else { Ok(0.0) });
    let model = Pipeline::new(StandardScaler::new()).then(failing);
    let error = cross_val_score(&model, &data, KFold::new(2).in_order(), Mse).unwrap_err();
    assert_eq!(error.to_string(), "fold 2 of 2, step 2 (Fits), row 1, column 0 (dose): bad");
    assert_eq!([error.fold(), error.step(), error.row(), error.column()], [1, 1, 1, 0].map(Some));
    Ok(())
}

#[test]
fn a_wrapper_that_only_names_the_columns_has_changed_the_data() -> Result<()> {
    struct Naming<E>(E);

    impl<E: Estimator<Array2<f64>, f64>> Wrapper<Array2<f64>, f64> for Naming<E> {
        type Inner = E;

        fn inner(&self) -> &E {
            &self.0
        }

        fn data(&self, train: Table) -> Result<Table> {
            train.with_column_names(["length"])
        }
    }
    let data = Dataset::new(crate::common::column((0..12).map(f64::from)), (0..12).map(|it| f64::from(2 * it)))?;
    let model = Wrapped::new(Naming(Pipeline::new(Columns::named(["length"])).then(LinearRegression::new())));
    assert!(cross_val_score(&model, &data, KFold::new(3), Mae)?.mean() < 1e-9);
    Ok(())
}

//! Choosing columns by cross-validation.

use foldwise::datasets::diabetes;
use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::common::{Noise, Plain, assert_close, assert_error};

#[test]
fn the_linear_shortcut_equals_the_plain_loop() -> Result<()> {
    let mut noise = Noise(2);
    let mut x = noise.matrix(60, 6);
    x.column_mut(1).mapv_inplace(|value| 1e6 + 1e3 * value);
    x.column_mut(4).fill(7.0);
    let y = Vec::from_iter(x.rows().into_iter().map(|row| row[0] + row[1] / 500.0 - row[5] / 3.0 + noise.normal()));
    let data = Dataset::new(x, y)?;
    let weighted = data.clone().with_weights((0..60).map(|row| f64::from(row % 4)))?;
    let scaled = Pipeline::new(StandardScaler::new()).then(Ridge::new(20.0));
    for model in [Ridge::new(5.0).boxed(), Lasso::new(0.01).boxed(), scaled.boxed()] {
        for data in [&data, &weighted] {
            let quick = ForwardSelection::new(&model, KFold::new(4), Mse).keep(4).fit(data)?;
            let plain = ForwardSelection::new(Plain(&model), KFold::new(4), Mse).keep(4).fit(data)?;
            assert_eq!(quick.order(), plain.order());
            assert_close(quick.scores().iter().map(|it| &it.1), plain.scores().iter().map(|it| &it.1), 1e-9);
        }
    }
    Ok(())
}

#[test]
fn elimination_finds_columns_that_help_only_together() -> Result<()> {
    let x = Noise(4).matrix(200, 4);
    let y = Vec::from_iter(x.rows().into_iter().map(|row| row[1] * row[3] > 0.0));
    let step = RecursiveElimination::new(KnnClassifier::new(5), KFold::new(3), Accuracy);
    assert_eq!(step.fit(&Dataset::new(x, y)?)?.names(), ["x1", "x3"]);
    Ok(())
}

#[test]
fn a_table_is_chosen_from_by_name() -> Result<()> {
    let town = |row: usize| ["Ely", "Bath", "York"][row % 3];
    let table = Table::new([
        ("noise", Column::numbers((0..30).map(|row| row * 7 % 11))),
        ("town", Column::categories((0..30).map(town))),
        ("price", Column::numbers((0..30).map(|row| [1, 9, 4][row % 3]))),
    ])?;
    let model = Pipeline::new(TableEncoder::new()).then(Ridge::new(0.01));
    let fitted = ForwardSelection::new(model, KFold::new(3), Mse).keep(1).fit(&table.regression("price")?)?;
    assert_eq!(fitted.transform(&table.without(["noise"])?)?.names(), ["town"]);
    assert_error(fitted.transform(&table.without(["town"])?), ErrorKind::InvalidData, &["\"town\""]);
    Ok(())
}

#[test]
fn selecting_before_the_split_is_a_leak() -> Result<()> {
    let data = diabetes();
    let narrow =
        ForwardSelection::new(Ridge::new(1.0), KFold::new(3), Mse).keep(2).fit(&data)?.transform_dataset(&data)?;
    assert_error(
        cross_val_score(&Ridge::new(1.0), &narrow, KFold::new(3), Mse),
        ErrorKind::Leak,
        &["ForwardSelection"],
    );
    Ok(())
}

#[test]
fn a_column_that_breaks_the_fit_is_named() -> Result<()> {
    let mut x: Array2<f64> = Noise(1).matrix(12, 2);
    x[[5, 1]] = f64::NAN;
    let data = Dataset::new(x, (0..12).map(f64::from))?.with_column_names(["age", "dose"])?;
    let selected = ForwardSelection::new(Ridge::new(1.0), KFold::new(3), Mse).fit(&data);
    assert_error(selected, ErrorKind::InvalidData, &["\"dose\" added", "row 5"]);
    Ok(())
}

#[test]
fn a_limit_on_fits_at_once_holds_through_a_selection_step_and_a_threshold_tuner() {
    struct TwoAtOnce;

    impl Estimator<Array2<f64>, bool> for TwoAtOnce {
        type Model = MostFrequentModel<bool>;

        fn fit(&self, train: &Dataset<Array2<f64>, bool>) -> Result<Self::Model> {
            MostFrequentBaseline.fit(train)
        }

        fn max_concurrent_fits(&self) -> Option<usize> {
            Some(2)
        }
    }
    fn limit(estimator: impl Estimator<Array2<f64>, bool>) -> Option<usize> {
        estimator.max_concurrent_fits()
    }
    // Each of these runs two fits by itself.
    let selection = || ForwardSelection::new(TwoAtOnce, KFold::new(3), Accuracy);
    assert_eq!(limit(Pipeline::new(selection()).then(KnnClassifier::new(1))), Some(1));
    let nested = Join::new(StandardScaler::new(), Pipeline::new(Some(selection().boxed_step())));
    assert_eq!(limit(Pipeline::new(nested).then(KnnClassifier::new(1))), Some(1));
    assert_eq!(limit(ThresholdTuner::new(TwoAtOnce, true, KFold::new(3), Accuracy)), Some(1));
}

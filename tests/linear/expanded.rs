//! Imputing, scaling and one-hot coding that are left to the model give what the written-out columns give.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use proptest::prelude::*;

use crate::common::{Noise, Plain, assert_close, seeded};
use crate::shortcuts::{SPLITTERS, assert_same, case};
use crate::{Table, changed};

type Matrix = Array2<f64>;
type Step = BoxedStep<Matrix, f64, Matrix>;
type Linear = BoxedEstimator<Matrix, f64>;

/// Fits on a copy of the features, which holds nothing but their values.
struct WrittenOut(Linear);

impl Estimator<Matrix, f64> for WrittenOut {
    type Model = BoxedModel<Matrix, f64>;

    fn fit(&self, train: &Table) -> Result<Self::Model> {
        self.0.fit(&train.with_x(train.x().clone())?)
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

/// Two numbers with gaps, then two fields: one of common levels, and one with rare ones.
fn mixed(data: &Table, seed: u64) -> Table {
    let mut noise = Noise(seed);
    let draws = Array2::from_shape_simple_fn(data.x().dim(), || noise.uniform());
    changed(data, |i, j, x| match j {
        0 | 1 if draws[(i, j)] < 0.2 => f64::NAN,
        0 => x,
        1 => (x / 20.0).round(),
        2 => (draws[(i, j)] * 3.0).floor(),
        _ => (draws[(i, j)].powi(3) * 7.0).floor(),
    })
}

fn step(imputer: usize, encoder: usize, scaler: usize) -> Step {
    let imputer =
        [Imputer::mean(), Imputer::median(), Imputer::most_frequent(), Imputer::mean().with_indicators()][imputer];
    let one_hot = OneHotEncoder::new();
    let encoder = [one_hot, one_hot.max_categories(4), one_hot.min_count(4).unseen_as_rare()][encoder];
    let join = Join::new(
        Pipeline::new(Columns::at([2, 3])).then(encoder),
        Pipeline::new(Columns::at([0, 1])).then(imputer).then((scaler == 1).then(StandardScaler::new)),
    );
    Pipeline::new(join).then((scaler == 2).then(StandardScaler::new)).boxed_step()
}

fn model(kind: usize) -> Linear {
    match kind {
        0 => LinearRegression::new().boxed(),
        1 => Ridge::new(1e-4).boxed(),
        2 => Ridge::new(3.0).boxed(),
        _ => ElasticNet::new(0.05, 0.5).boxed(),
    }
}

fn predictions<X: Rows>(model: &impl Estimator<X, f64>, data: &Dataset<X, f64>, splits: &Splits) -> Vec<f64> {
    cross_validate(model, data, splits).unwrap().predictions().to_vec()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_shortcut_and_the_single_fit_equal_the_written_out_columns(
        seed in 0..1000u64,
        (splitter, weighted) in (0..SPLITTERS, any::<bool>()),
        (imputer, encoder, scaler, kind) in (0..4usize, 0..3usize, 0..3usize, 0..4usize),
    ) {
        let (data, splits) = case(seed, splitter, 4, weighted, false);
        let data = mixed(&data, seed);
        let prepare = || Pipeline::new(step(imputer, encoder, scaler));
        let expected = predictions(&Plain(prepare().then(WrittenOut(model(kind)))), &data, &splits);
        assert_same(&predictions(&prepare().then(model(kind)), &data, &splits), &expected);
        assert_same(&predictions(&Plain(prepare().then(model(kind))), &data, &splits), &expected);
    }
}

/// Counts the folds in which the steps before it ran.
struct Counted(Ridge, AtomicUsize);

impl<F: Real> Estimator<Array2<F>, f64> for &Counted {
    type Model = LinearModel;

    fn fit(&self, train: &Dataset<Array2<F>, f64>) -> Result<LinearModel> {
        self.1.fetch_add(1, Relaxed);
        self.0.fit(train)
    }

    fn applies(&self, _: Scaling) -> bool {
        true
    }

    fn across_folds(all: &[&Self], data: &Dataset<Array2<F>, f64>, scaling: Scaling, folds: Folds<'_, f64>) {
        Ridge::across_folds(&[&all[0].0], data, scaling, folds);
    }
}

fn counted(alpha: f64) -> Counted {
    Counted(Ridge::new(alpha), 0.into())
}

#[test]
fn no_step_is_fitted_in_any_fold_however_weak_the_penalty() {
    let data = mixed(&crate::table(1, 200, 4), 1);
    for (imputer, encoder, scaler) in [(0, 0, 0), (1, 1, 1), (2, 2, 2), (3, 0, 1)] {
        let model = counted(1e-9);
        for splits in [KFold::new(5).split(&data), LeaveOneOut.split(&data), TimeSeriesSplit::new(3).split(&data)] {
            predictions(&Pipeline::new(step(imputer, encoder, scaler)).then(&model), &data, &splits.unwrap());
        }
        assert_eq!(model.1.into_inner(), 0);
    }
}

#[test]
fn a_table_encoder_is_left_to_the_model() {
    let data = mixed(&crate::table(2, 120, 4), 2);
    let levels = |column: usize| data.x().column(column).mapv(|code| format!("level {code}")).to_vec();
    let table = foldwise::prelude::Table::new([
        ("kind", Column::categories(levels(3))),
        ("size", Column::numbers(data.x().column(0).to_vec())),
        ("id", Column::categories((0..120).map(|row| format!("row {row}")))),
    ]);
    let data = Dataset::new(table.unwrap(), data.y().to_vec()).unwrap();
    let (ridge, splits) = (counted(2.0), LeaveOneOut.split(&data).unwrap());
    let actual = predictions(&Pipeline::new(TableEncoder::new()).then(&ridge), &data, &splits);
    let plain = Plain(Pipeline::new(TableEncoder::new()).then(WrittenOut(ridge.0.boxed())));
    assert_same(&actual, &predictions(&plain, &data, &splits));
    assert_eq!(ridge.1.into_inner(), 0);
}

#[test]
fn f32_features_agree_with_the_plain_loop_to_their_rounding() {
    let wide = crate::table(3, 60, 3);
    for data in [wide.clone(), mixed(&wide, 3)] {
        let data = Dataset::new(data.x().mapv(|value| value as f32), data.y().to_vec()).unwrap();
        let (ridge, splits) = (counted(1.0), LeaveOneOut.split(&data).unwrap());
        let prepare = || Pipeline::new(Imputer::mean()).then(StandardScaler::new());
        let expected = predictions(&Plain(prepare().then(ridge.0)), &data, &splits);
        assert_close(&predictions(&prepare().then(&ridge), &data, &splits), &expected, 1e-6);
        assert!(check_estimator(&prepare().then(ridge.0), &data).unwrap().passed(Check::AcrossFolds));
        assert_eq!(ridge.1.into_inner(), 0);
    }
}

#[test]
fn awkward_columns_equal_the_written_out_ones() {
    let data = mixed(&crate::table(4, 40, 4), 4);
    let first = |change: &dyn Fn(usize, f64) -> f64| changed(&data, |i, j, x| if j == 0 { change(i, x) } else { x });
    let awkward = [
        first(&|_, _| f64::NAN),
        first(&|i, x| if i == 7 { 2.5 } else { x * f64::NAN }),
        first(&|i, _| [4.0, f64::NAN][i % 2]),
        first(&|i, x| if i == 0 { 1e12 } else { x }),
        first(&|_, x| 1e9 + x),
        first(&|_, x| 1e200 * x),
        changed(&data, |i, j, x| if j == 2 { f64::from(i == 3) } else { x }),
        data.clone().with_weights((0..40).map(|row| if row == 4 { 1e4 } else { 1.0 })).unwrap(),
    ];
    let splits = LeaveOneOut.split(&data).unwrap();
    for (data, imputer) in awkward.iter().flat_map(|data| [(data, 0), (data, 1)]) {
        let prepare = || Pipeline::new(step(imputer, 0, 1));
        let expected = predictions(&Plain(prepare().then(WrittenOut(model(2)))), data, &splits);
        assert_same(&predictions(&prepare().then(model(2)), data, &splits), &expected);
    }
}

#[test]
fn a_row_of_a_level_that_the_encoder_never_saw_counts_in_the_fit() {
    let data = changed(&crate::table(7, 30, 4), |i, j, x| if j < 2 { x } else { (i % (j + 1)) as f64 });
    let data = data.with_weights((0..30).map(|row| f64::from(row % 3 > 0))).unwrap();
    let predict = |model: Linear| {
        Pipeline::new(step(0, 0, 0)).then(IgnoreWeights(model)).fit(&data).unwrap().predict(data.x()).unwrap().to_vec()
    };
    assert_same(&predict(model(2)), &predict(WrittenOut(model(2)).boxed()));
}

#[test]
fn a_gap_without_an_imputer_and_a_refused_category_are_still_errors() {
    let data = mixed(&crate::table(5, 40, 4), 5);
    let join = |encoder| Join::new(Pipeline::new(Columns::at([3])).then(encoder), Columns::at([0]));
    let score = |data: &Table, encoder| {
        cross_val_score(&Pipeline::new(join(encoder)).then(Ridge::new(1.0)), data, LeaveOneOut, Mse).unwrap_err()
    };
    assert!(score(&data, OneHotEncoder::new()).to_string().contains("Imputer"));
    let lone = changed(&data, |i, j, _| if j == 3 && i == 9 { 5.0 } else { (i % 2) as f64 });
    assert!(score(&lone, OneHotEncoder::new().refuse_unseen()).to_string().contains("was not in training"));
}

/// Takes the first feature off the target.
struct Offset(Ridge);

impl Wrapper<Matrix, f64> for Offset {
    type Inner = Ridge;

    fn inner(&self) -> &Ridge {
        &self.0
    }

    fn data(&self, train: Table) -> Result<Table> {
        train.with_y(train.y().iter().zip(train.x().column(0)).map(|(y, x)| y - x))
    }

    fn is_row_wise(&self) -> bool {
        true
    }
}

#[test]
fn a_wrapper_that_reads_the_features_sees_them_after_the_steps() {
    fn check<E: Estimator<Matrix, f64>>(model: impl Fn() -> E, data: &Table) {
        let splits = KFold::new(5).split(data).unwrap();
        assert_same(&predictions(&model(), data, &splits), &predictions(&Plain(model()), data, &splits));
    }
    let (numbers, offset) = (crate::table(6, 50, 4), || Wrapped::new(Offset(Ridge::new(1.0))));
    check(|| Pipeline::new(step(0, 0, 2)).then(offset()), &mixed(&numbers, 6));
    check(|| Pipeline::new(StandardScaler::new()).then(offset()), &numbers);
}

//! Shared work gives what the plain loop gives, and lets no held-out target through.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use proptest::prelude::*;

use crate::common::{Noise, Plain, assert_close, seeded};
use crate::{Table, auto, changed, table};

trait Regressor: Estimator<Array2<f64>, f64> + Copy {}
impl<E: Estimator<Array2<f64>, f64> + Copy> Regressor for E {}

fn scaled<E>(model: E) -> Pipeline<StandardScaler, Pipeline<E>> {
    Pipeline::new(StandardScaler::new()).then(model)
}

fn held_out(model: &impl Estimator<Array2<f64>, f64>, data: &Table, splits: &Splits) -> Vec<f64> {
    cross_validate(model, data, splits).unwrap().predictions().to_vec()
}

/// Each prediction on its own, so that a huge one cannot excuse the others.
#[track_caller]
pub fn assert_same(actual: &[f64], expected: &[f64]) {
    assert_eq!(actual.len(), expected.len());
    actual.iter().zip(expected).for_each(|(actual, expected)| assert_close([actual, &1.0], [expected, &1.0], 1e-9));
}

#[track_caller]
fn assert_plain(model: impl Regressor, data: &Table, splits: &Splits) {
    assert_same(&held_out(&model, data, splits), &held_out(&Plain(model), data, splits));
    assert_same(&held_out(&scaled(model), data, splits), &held_out(&Plain(scaled(model)), data, splits));
}

#[track_caller]
fn assert_search_is_plain<E: Regressor>(
    build: impl Fn(f64) -> E + Sync,
    alphas: &[f64],
    data: &Table,
    splits: &Splits,
) {
    fn scores<E: Estimator<Array2<f64>, f64>>(
        build: impl Fn(f64) -> E + Sync,
        (alphas, data, splits): (&[f64], &Table, &Splits),
    ) -> Vec<f64> {
        let tuned = GridSearch::new(alphas.to_vec(), |&alpha| build(alpha), splits, Pooled(Mae)).fit(data).unwrap();
        tuned.table().rows().iter().flat_map(|row| row.scores().unwrap().values().to_vec()).collect()
    }
    let case = (alphas, data, splits);
    assert_same(&scores(&build, case), &scores(|alpha| Plain(build(alpha)), case));
    assert_same(&scores(|alpha| scaled(build(alpha)), case), &scores(|alpha| Plain(scaled(build(alpha))), case));
}

pub const SPLITTERS: usize = 14;

/// Data with or without weights and groups, and one of every kind of splitter.
pub fn case(seed: u64, splitter: usize, columns: usize, weighted: bool, grouped: bool) -> (Table, Splits) {
    let (rows, mut noise) = (36, Noise(seed));
    let mut data = table(seed, rows, columns);
    if weighted {
        data = data
            .with_weights((0..rows).map(|row| if row % 7 == 3 { 0.0 } else { 0.1 + 3.0 * noise.uniform() }))
            .unwrap();
    }
    if grouped {
        data = data.with_groups((0..rows).map(|row| row * 2 / 5)).unwrap();
    }
    if matches!(splitter, 11 | 12) {
        data = data.with_times(0..36).unwrap();
    }
    let splits = match splitter {
        0 => KFold::new(4).seed(seed).split(&data),
        1 => KFold::new(3).repeats(2).split(&data),
        2 => StratifiedKFold::new(3).by_quantiles(2).split(&data),
        3 | 4 => LeaveOneOut.split(&data),
        5 => HoldOut::new(0.25).split(&data),
        6 => HoldOut::new(0.25).repeats(3).split(&data),
        7 => Bootstrap::new(3).split(&data),
        8 => PredefinedSplit::new((0..rows).map(|row| row / 15)).split(&data),
        9 => PredefinedSplit::from_pairs([(0..20, 25..26), (0..25, 30..31), (10..36, 0..1)]).split(&data),
        10 => TimeSeriesSplit::new(2).split(&data),
        11 => PurgedKFold::new(4, 1).across_groups().split(&data),
        12 => HoldOut::latest(0.25).across_groups().split(&data),
        _ => LeavePOut::new(2).split(&data).map(|pairs| {
            let mut some = Splits::new(rows);
            pairs.iter().step_by(29).for_each(|split| some.push_complement(split.test().to_vec()));
            some
        }),
    };
    (data, splits.unwrap())
}

#[test]
fn shortcuts_equal_the_plain_loop_over_every_splitter() {
    for splitter in 0..SPLITTERS {
        for (weighted, grouped) in [(false, false), (true, splitter != 3)] {
            let (data, splits) = case(splitter as u64, splitter, 3, weighted, grouped);
            assert_plain(LinearRegression::new(), &data, &splits);
            assert_plain(Ridge::new(3.0), &data, &splits);
            assert_plain(ElasticNet::new(0.2, 0.7), &data, &splits);
        }
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn searches_equal_the_plain_loop(seed: u64, splitter in 0..SPLITTERS, columns in 1..6usize, weighted: bool, grouped: bool) {
        let (data, splits) = case(seed, splitter, columns, weighted, grouped);
        assert_search_is_plain(Ridge::new, &[1.0, 0.0, 1e-3, 1e4, 30.0, 0.2], &data, &splits);
        assert_search_is_plain(Lasso::new, &[0.1, 0.0, 50.0, 1e-3], &data, &splits);
    }

    #[test]
    fn held_out_targets_change_no_prediction(seed: u64, splitter in 0..SPLITTERS, weighted: bool, grouped: bool) {
        let (data, splits) = case(seed, splitter, 2, weighted, grouped);
        let index = seed as usize % splits.len();
        let test = splits.get(index).unwrap().test();
        let models = [LinearRegression::new().boxed(), Ridge::new(2.0).boxed(), scaled(Lasso::new(0.1)).boxed()];
        for model in &models {
            let predict = |data: &Table| cross_validate(model, data, &splits).unwrap().fold_predictions()[index].clone();
            let expected = predict(&data);
            for wrong in [-4.0, 1e9, 1e300] {
                let y = (0..data.len()).map(|row| if test.contains(&row) { wrong } else { data.y()[row] });
                assert_same(predict(&data.with_y(y).unwrap()).labels().unwrap(), expected.labels().unwrap());
            }
        }
    }
}

#[test]
fn searches_on_wide_and_collinear_data_equal_the_plain_loop() {
    let tall = table(1, 24, 4);
    let collinear = changed(&tall, |i, j, x| if j == 3 { 2.0 * tall.x()[(i, 0)] } else { x });
    for data in [table(1, 12, 20), collinear] {
        let splits = KFold::new(2).split(&data).unwrap();
        assert_search_is_plain(Ridge::new, &[1.0, 0.0, 1e-9, 1e4, 30.0, 0.2, 5.0], &data, &splits);
        assert_search_is_plain(|alpha| ElasticNet::new(alpha, 0.9 - alpha / 4.0), &[0.1, 2.0, 0.01], &data, &splits);
        assert_search_is_plain(|alpha| ElasticNet::new(alpha, 0.5), &[0.1, 2.0, 0.01], &data, &splits);
    }
}

#[test]
fn leave_one_out_survives_rows_that_stand_alone() {
    let data = table(2, 34, 3);
    let splits = LeaveOneOut.split(&data).unwrap();
    let awkward = [
        changed(&data, |i, j, x| if j == 1 { f64::from(i == 4) } else { x }),
        changed(&data, |i, j, x| if (i, j) == (4, 1) { 1e12 } else { x }),
        changed(&data, |i, j, x| if j == 0 { x } else { f64::from(i % 2 == j - 1) }),
        data.clone().with_weights((0..34).map(|row| if row == 4 { 1e4 } else { 1.0 })).unwrap(),
    ];
    for data in &awkward {
        assert_plain(LinearRegression::new(), data, &splits);
        assert_plain(Ridge::new(0.5), data, &splits);
    }
}

#[test]
fn leave_one_out_on_high_powers_equals_the_plain_loop() {
    for degree in [6, 10] {
        let data = auto(degree).select(&(0..60).collect::<Vec<_>>()).unwrap();
        let (model, splits) = (LinearRegression::new(), LeaveOneOut.split(&data).unwrap());
        assert_same(&held_out(&model, &data, &splits), &held_out(&Plain(model), &data, &splits));
    }
}

/// Counts the plain fits that the shortcut across folds leaves.
struct Counted<E>(E, std::sync::atomic::AtomicUsize);

impl<E: Regressor> Estimator<Array2<f64>, f64> for &Counted<E> {
    type Model = E::Model;

    fn fit(&self, train: &Table) -> Result<E::Model> {
        self.1.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        self.0.fit(train)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn applies(&self, scaling: Scaling) -> bool {
        self.0.applies(scaling)
    }

    fn across_folds(all: &[&Self], data: &Table, scaling: Scaling, folds: Folds<'_, f64>) {
        E::across_folds(&[&all[0].0], data, scaling, folds);
    }
}

fn plain_fits(model: impl Regressor, data: &Table, splits: &Splits) -> usize {
    let counted = Counted(model, 0.into());
    held_out(&&counted, data, splits);
    held_out(&scaled(&counted), data, splits);
    counted.1.into_inner()
}

#[test]
fn ordinary_data_needs_no_plain_fit() {
    for splitter in 0..SPLITTERS {
        let (data, splits) = case(1, splitter, 3, true, splitter == 4);
        assert_eq!(plain_fits(Ridge::new(1.0), &data, &splits) + plain_fits(Lasso::new(0.1), &data, &splits), 0);
    }
}

#[test]
fn one_hot_columns_are_refitted_only_for_a_category_of_one_row() {
    let category = |row: usize| if row == 7 { 3 } else { 1 + row % 2 };
    let data = changed(&table(1, 1200, 4), |i, j, x| if j == 0 { x } else { f64::from(category(i) == j) });
    assert_eq!(plain_fits(LinearRegression::new(), &data, &LeaveOneOut.split(&data).unwrap()), 2);
}

#[test]
fn leave_one_out_on_many_badly_conditioned_rows_needs_no_plain_fit() {
    // Two columns agree to seven digits. A column of their difference spans the same plane, and is well conditioned.
    let data = table(3, 2001, 2);
    let close = changed(&data, |i, j, x| if j == 1 { data.x()[(i, 0)] + 1e-8 * x } else { x });
    let apart = changed(&close, |i, j, x| if j == 1 { x - close.x()[(i, 0)] } else { x });
    let (model, splits) = (Counted(LinearRegression::new(), 0.into()), LeaveOneOut.split(&data).unwrap());
    let predictions = held_out(&&model, &close, &splits);
    assert_eq!(model.1.into_inner(), 0);

    let mut some = Splits::new(data.len());
    (0..data.len()).step_by(100).for_each(|row| some.push_complement(vec![row]));
    let expected = held_out(&Plain(LinearRegression::new()), &apart, &some);
    // The condition number is about 1e7, so rounding the columns moves a prediction by about 1e-9.
    assert_close(predictions.iter().step_by(100), &expected, 1e-8);
}

#[test]
fn leave_one_out_ridge_on_wide_data_is_one_fit() {
    for weighted in [false, true] {
        let (data, splits) = case(5, 3, 80, weighted, false);
        assert_search_is_plain(Ridge::new, &[0.0, 1e-3, 0.1, 1.0, 10.0, 100.0, 1e3, 1e6], &data, &splits);
        let model = Counted(Ridge::new(2.0), 0.into());
        assert_same(&held_out(&&model, &data, &splits), &held_out(&Plain(model.0), &data, &splits));
        // Rows without weight are not in that fit.
        assert!(model.1.into_inner() <= if weighted { 5 } else { 0 });
    }
}

#[test]
fn leave_one_out_ridge_on_square_data_needs_no_plain_fit_under_a_weak_penalty() {
    // The rows' products have a condition number of about 1e8.
    let data = changed(&table(8, 30, 30), |_, j, x| if j == 0 { 1e3 * x } else { x });
    let (model, splits) = (Counted(Ridge::new(1e-2), 0.into()), LeaveOneOut.split(&data).unwrap());
    assert_same(&held_out(&&model, &data, &splits), &held_out(&Plain(model.0), &data, &splits));
    assert_eq!(model.1.into_inner(), 0);
}

#[test]
fn a_refit_on_wide_data_equals_a_plain_fit() {
    let (data, splits) = case(6, 3, 80, true, false);
    let tuned = GridSearch::new([1.0, 10.0, 100.0], |&alpha| Ridge::new(alpha), &splits, Mse).fit(&data).unwrap();
    assert_eq!(*tuned.best_model(), Ridge::new(*tuned.best_params()).fit(&data).unwrap());
}

#[test]
fn many_windows_of_time_equal_the_plain_loop() {
    let data = table(2, 300, 3).with_weights((0..300).map(|row| (row % 5) as f64)).unwrap();
    let sliding = (0..40).map(|step| (3 * step..150 + 3 * step, 151 + 3 * step..154 + 3 * step));
    for splits in [TimeSeriesSplit::new(60).split(&data), PredefinedSplit::from_pairs(sliding).split(&data)] {
        let splits = splits.unwrap();
        assert_plain(Ridge::new(1.0), &data, &splits);
        assert_same(&held_out(&MeanBaseline, &data, &splits), &held_out(&Plain(MeanBaseline), &data, &splits));
    }
}

#[test]
fn the_baselines_shortcuts_equal_the_plain_loop() {
    let data = table(4, 90, 1);
    let classes = data.with_y(data.y().iter().map(|y| y.round() as i32)).unwrap();
    for report in [check_estimator(&MeanBaseline, &data), check_estimator(&MostFrequentBaseline, &classes)] {
        assert!(report.unwrap().passed(Check::AcrossFolds));
    }
}

#[test]
fn threads_change_no_bit() {
    let data = table(1, 1300, 3);
    let predict = |jobs| {
        let folds = CrossValidation::new(KFold::new(2)).jobs(jobs).predict(&scaled(Lasso::new(0.01)), &data);
        let rows = CrossValidation::new(LeaveOneOut).jobs(jobs).predict(&Ridge::new(1.0), &data);
        (folds.unwrap(), rows.unwrap())
    };
    assert_eq!(predict(1), predict(3));
}

#[test]
fn a_fit_behind_a_scaler_is_the_fit_on_the_scaled_columns_to_the_bit() {
    fn check<F: Real>(x: Array2<F>, y: &[f64]) {
        let data = Dataset::new(x, y.to_vec()).unwrap();
        let written = StandardScaler::new().fit(&data).unwrap().transform_dataset(&data).unwrap();
        let ridge = Ridge::new(0.5);
        assert_eq!(*scaled(ridge).fit(&data).unwrap().last(), ridge.fit(&written).unwrap());
        let lasso = Lasso::new(0.05);
        assert_eq!(*scaled(lasso).fit(&data).unwrap().last(), lasso.fit(&written).unwrap());

        let (_, output) = StandardScaler::new().fit_transform(&data).unwrap();
        assert_eq!(output.x(), written.x());
        assert_eq!(ridge.fit(&output).unwrap(), ridge.fit(&written).unwrap());
    }
    for (rows, columns) in [(1, 1), (700, 9), (12, 600)] {
        let data = changed(&table(3, rows, columns), |_, column, value| if column == 2 { 0.1 } else { value });
        check(data.x().clone(), data.y());
        check(data.x().mapv(|value| value as f32), data.y());
        check(data.x().t().as_standard_layout().into_owned().reversed_axes(), data.y());
    }
}

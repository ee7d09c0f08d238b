//! The rules hold inside searches, where the splitter sees only an outer fold's training rows.

use std::sync::Mutex;

use foldwise::ndarray::Array1;
use foldwise::prelude::*;

use crate::common::assert_error;

#[derive(Debug, Clone, Copy)]
struct Sale {
    store: usize,
    day: i64,
}

/// The training rows and the test rows of each prediction.
type Log = Mutex<Vec<(Vec<Sale>, Vec<Sale>)>>;

struct Spy<'a>(&'a Log);

struct FittedSpy<'a>(&'a Log, Vec<Sale>);

impl<'a> Estimator<Vec<Sale>, f64> for Spy<'a> {
    type Model = FittedSpy<'a>;

    fn fit(&self, train: &Dataset<Vec<Sale>, f64>) -> Result<FittedSpy<'a>> {
        Ok(FittedSpy(self.0, train.x().clone()))
    }
}

impl Model<Vec<Sale>, f64> for FittedSpy<'_> {
    fn predict(&self, x: &Vec<Sale>) -> Result<Array1<f64>> {
        self.0.lock().unwrap().push((self.1.clone(), x.clone()));
        Ok(Array1::zeros(x.len()))
    }
}

/// Five stores by twenty days, in no order.
fn sales() -> Dataset<Vec<Sale>, f64> {
    let sale = |cell: usize| Sale { store: cell % 5, day: (cell / 5) as i64 };
    let sales: Vec<Sale> = (0..100).map(|row| sale(row * 37 % 100)).collect();
    let data = Dataset::new(sales.clone(), [1.0; 100]).unwrap();
    data.with_groups(sales.iter().map(|sale| sale.store))
        .unwrap()
        .with_times(sales.iter().map(|sale| sale.day))
        .unwrap()
}

/// Checks a rule on each pair of a training and a test row, with three folds in each of three.
fn assert_nested(splitter: impl Splitter<Vec<Sale>, f64>, rule: fn(&Sale, &Sale) -> bool) {
    assert_eq!(checked_fits(&sales(), &splitter, &splitter, rule), 3 * (3 + 1));
}

/// Checks a rule on each pair of a training and a test row, and counts the fits.
fn checked_fits(
    data: &Dataset<Vec<Sale>, f64>,
    outer: &dyn Splitter<Vec<Sale>, f64>,
    inner: &dyn Splitter<Vec<Sale>, f64>,
    rule: fn(&Sale, &Sale) -> bool,
) -> usize {
    let log = Log::default();
    cross_val_score(&GridSearch::new([()], |_| Spy(&log), inner, Mse), data, outer, Mse).unwrap();
    let log = log.into_inner().unwrap();
    assert!(log.iter().all(|(train, test)| train.iter().all(|train| test.iter().all(|test| rule(train, test)))));
    log.len()
}

#[test]
fn the_same_stores_later_are_tested_at_both_levels() {
    assert_nested(TimeSeriesSplit::new(3).across_groups(), |train, test| train.day < test.day);
}

#[test]
fn new_stores_are_tested_at_both_levels() {
    assert_nested(KFold::new(3).ignoring_time(), |train, test| train.store != test.store);
}

#[test]
fn labels_are_purged_at_both_levels() {
    let ends = sales().x().iter().map(|sale| sale.day + 1).collect::<Vec<_>>();
    assert_nested(PurgedKFold::with_label_ends(3, ends).across_groups(), |train, test| {
        train.day.abs_diff(test.day) > 1
    });
}

#[test]
fn the_label_ends_of_the_data_purge_both_levels() -> Result<()> {
    let data = sales().without_groups().with_label_ends(sales().x().iter().map(|sale| sale.day + 1))?;
    let (outer, inner) = (CombinatorialPurgedKFold::new(5, 2, 0), TimeSeriesSplit::new(2));
    assert_eq!(checked_fits(&data, &outer, &inner, |train, test| train.day.abs_diff(test.day) > 1), 10 * (2 + 1));
    Ok(())
}

#[test]
fn the_buffer_holds_at_both_levels() -> Result<()> {
    let data = Dataset::new(sales().x().clone(), [1.0; 100])?;
    let splitter = SpatialKFold::new(3, data.x().iter().map(|sale| [sale.day as f64, sale.store as f64])).buffer(2.0);
    let is_beyond =
        |one: &Sale, other: &Sale| (one.day - other.day).pow(2) as usize + one.store.abs_diff(other.store).pow(2) > 4;
    assert_eq!(checked_fits(&data, &splitter, &splitter, is_beyond), 3 * (3 + 1));
    Ok(())
}

#[test]
fn predefined_splits_nest_in_all_the_rows_and_in_a_part_of_them() -> Result<()> {
    let all = Dataset::new(sales().x().clone(), [1.0; 100])?;
    for data in [all.select(&Vec::from_iter((10..100).rev()))?, all] {
        let stores: Vec<usize> = data.x().iter().map(|sale| sale.store).collect();
        let (data, folds) = (&data, PredefinedSplit::new(stores));
        let splits = folds.split(data)?;
        let pairs = PredefinedSplit::from_pairs(splits.iter().map(|split| (split.train(), split.test().to_vec())));
        for inner in [&folds, &pairs] {
            assert_eq!(checked_fits(data, &folds, inner, |train, test| train.store != test.store), 5 * (4 + 1));
        }
    }
    Ok(())
}

#[test]
fn inner_pairs_that_could_be_read_two_ways_are_refused() -> Result<()> {
    let (log, data) = (Log::default(), Dataset::new(sales().x().clone(), [1.0; 100])?);
    let search = GridSearch::new([()], |_| Spy(&log), PredefinedSplit::from_pairs([(0..10, 10..20)]), Mse);
    assert_error(cross_val_score(&search, &data, KFold::new(2), Mse), ErrorKind::InvalidSplit, &["no row past 19"]);
    Ok(())
}

#[test]
fn an_inner_splitter_must_say_which_question_it_asks_too() {
    let log = Log::default();
    let search = GridSearch::new([()], |_| Spy(&log), KFold::new(2), Mse);
    let scores = cross_val_score(&search, &sales(), TimeSeriesSplit::new(2).across_groups(), Mse);
    assert_error(scores, ErrorKind::Leak, &["fold 1 of 2", "`.across_groups()`", "`.ignoring_time()`"]);
}

#[test]
fn a_three_way_search_picks_on_the_validation_rows_and_refits_on_both_parts() {
    let latest = |fraction| HoldOut::latest(fraction).across_groups();
    let (rest, split, test) = train_validation_test_split(sales(), latest(0.15), latest(0.2)).unwrap();
    let log = Log::default();
    test.evaluate(&GridSearch::new([()], |_| Spy(&log), split, Mse).fit(&rest).unwrap()).unwrap();
    let log = log.into_inner().unwrap();
    let first_day = |sales: &[Sale]| sales.iter().map(|sale| sale.day).min().unwrap();
    let seen: Vec<_> = log.iter().map(|(train, test)| (train.len(), test.len(), first_day(test))).collect();
    assert_eq!(seen, [(65, 15, 13), (80, 20, 16)]);
}

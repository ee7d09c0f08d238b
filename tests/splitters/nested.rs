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
    let log = Log::default();
    cross_val_score(&GridSearch::new([()], |_| Spy(&log), &splitter, Mse), &sales(), &splitter, Mse).unwrap();
    let log = log.into_inner().unwrap();
    assert_eq!(log.len(), 3 * (3 + 1));
    assert!(log.iter().all(|(train, test)| train.iter().all(|train| test.iter().all(|test| rule(train, test)))));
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

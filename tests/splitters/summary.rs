use foldwise::prelude::*;

use crate::common::assert_error;
use crate::{grouped, labelled, rows};

#[test]
fn stratified_splits_show_a_class_too_rare_for_every_fold() {
    let splits = StratifiedKFold::new(3).in_order().split(&labelled([7, 7, 7, 7, 7, 7, 7, 2, 2])).unwrap();
    let expected = "\
3 splits of 9 rows; test rows by class
fold  train  test  2  7
   1      6     3  0  3
   2      6     3  1  2
   3      6     3  1  2
2 (2 rows) is missing from 1 of 3 test sides";
    assert_eq!(splits.to_string(), expected);
}

#[test]
fn groups_are_counted_on_each_side() {
    let splits = TimeSeriesSplit::new(2).across_groups().split(&grouped(&[4, 1, 4])).unwrap();
    let expected = "\
2 splits of 9 rows, across groups
fold  train  test  train groups  test groups
   1      3     3             1            3
   2      6     3             3            1";
    assert_eq!(splits.to_string(), expected);
}

#[test]
fn ten_thousand_splits_print_in_a_few_lines() {
    let data = labelled((0..10_000).map(|row| row.min(1)));
    let summary = LeaveOneOut.split(&data).unwrap().summary(&data).unwrap();
    let expected = [
        " ...",
        "all 10000: train 9999, test 1",
        "0 (1 row) is missing from 9999 of 10000 test sides and 1 training side",
        "1 (9999 rows) is missing from 1 of 10000 test sides",
    ];
    assert_eq!(summary.lines().skip(8).collect::<Vec<_>>(), expected);
}

#[test]
fn more_than_twelve_splits_are_summed_up_by_their_range() {
    let last_line = |folds| KFold::new(folds).split(&rows(14)).unwrap().to_string().lines().last().unwrap().to_owned();
    assert_eq!([12, 13].map(last_line), ["  12     13     1", "all 13: train 12 to 13, test 1 to 2"]);
}

#[test]
fn a_thousand_classes_print_in_a_few_lines() {
    let summary = StratifiedKFold::new(2).repeats(2).split(&rows(1000)).unwrap().to_string();
    assert!(summary.starts_with("4 splits of 1000 rows, in 2 repeats; test rows of the first 10 of 1000 classes\n"));
    assert!(summary.ends_with("and 990 more missing from some side") && summary.lines().count() == 17);
}

#[test]
fn a_class_missing_from_a_window_is_shown() {
    let data = labelled("aabbab".chars());
    let summary = TimeSeriesSplit::new(2).window(2).split(&data).unwrap().summary(&data).unwrap();
    assert!(summary.ends_with("'b' (3 rows) is missing from 0 of 2 test sides and 1 training side"), "{summary}");
}

#[test]
fn a_summary_of_other_data_is_refused() {
    assert_error(KFold::new(2).split(&rows(4)).unwrap().summary(&rows(5)), ErrorKind::InvalidSplit, &["4 rows", "5"]);
}

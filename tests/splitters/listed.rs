//! Splitters whose sides are listed in full: leave-out, predefined and bootstrap.

use foldwise::prelude::*;

use crate::common::assert_error;
use crate::{grouped, rows, test_sizes, tests, timed, trains};

#[test]
fn leave_one_out_tests_each_row_in_order() {
    let splits = LeaveOneOut.split(&rows(3)).unwrap();
    assert_eq!(tests(&splits), [[0], [1], [2]]);
    assert_eq!(trains(&splits), [[1, 2], [0, 2], [0, 1]]);
    assert!(splits.get(2).is_some() && splits.get(3).is_none());
    assert_eq!(tests(&LeaveOneOut.ignoring_time().split(&timed(&[5, 5, 1])).unwrap()), [[0], [1], [2]]);
}

#[test]
fn leave_p_out_tests_every_set_once() {
    assert_eq!(tests(&LeavePOut::new(2).split(&rows(4)).unwrap()), [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]);
    assert_eq!(LeavePOut::new(7).split(&rows(10)).unwrap().len(), 120);
    assert_eq!(LeavePOut::new(2).split(&rows(200)).unwrap().len(), 200 * 199 / 2);
    assert_eq!(test_sizes(&LeavePOut::new(2).split(&grouped(&[1, 2, 4])).unwrap()), [3, 5, 6]);
}

#[test]
fn too_many_sets_are_refused_at_once() {
    assert_error(LeavePOut::new(5).split(&rows(100)), ErrorKind::TooLarge, &["5 of 100 rows makes 75287520 splits"]);
    assert_error(LeavePOut::new(5000).split(&rows(10_000)), ErrorKind::TooLarge, &["over 1e15"]);
    assert_error(LeavePOut::new(99_999).split(&rows(100_000)), ErrorKind::TooLarge, &["GiB"]);
    for p in [0, 4, usize::MAX] {
        assert_error(LeavePOut::new(p).split(&rows(4)), ErrorKind::InvalidSetting, &[&format!("leaving out {p} ")]);
    }
}

#[test]
fn predefined_folds_come_in_ascending_order_and_negative_ones_always_train() {
    let splits = PredefinedSplit::new([70, -1, 3, 70, 3]).split(&rows(5)).unwrap();
    assert_eq!(tests(&splits), [[2, 4], [0, 3]]);
    assert_eq!(trains(&splits), [[0, 1, 3], [1, 2, 4]]);
    assert_eq!(
        splits,
        PredefinedSplit::from_pairs([([0, 1, 3], [2, 4]), ([1, 2, 4], [0, 3])]).split(&rows(5)).unwrap()
    );
}

#[test]
fn a_pair_that_tests_a_row_again_starts_a_repeat() {
    let pairs = [(vec![2, 1], vec![0]), (vec![0, 0], vec![2, 1]), (vec![0], vec![1])];
    let splits = PredefinedSplit::from_pairs(pairs).split(&rows(3)).unwrap();
    assert_eq!(splits.repeats().collect::<Vec<_>>(), [0..2, 2..3]);
    assert_eq!(trains(&splits), [vec![1, 2], vec![0, 0], vec![0]]);
    assert_eq!(splits.iter().map(|split| split.is_complement()).collect::<Vec<_>>(), [true, false, false]);

    let splits = PredefinedSplit::from_pairs([0, 1, 0, 2, 1, 2].map(|test| ([3], [test]))).split(&rows(4)).unwrap();
    assert_eq!(splits.repeats().collect::<Vec<_>>(), [0..2, 2..5, 5..6]);
}

#[test]
fn malformed_predefined_splits_are_refused() {
    let pair = |train: &[usize], test: &[usize]| PredefinedSplit::from_pairs([(train.to_vec(), test.to_vec())]);
    let refused = |splitter: PredefinedSplit, kind, part| assert_error(splitter.split(&rows(4)), kind, &[part]);
    refused(pair(&[0, 1, 2, 3], &[2, 3]), ErrorKind::Leak, "row 2 is on both sides");
    refused(pair(&[0, 1, 2, 3], &[4]), ErrorKind::InvalidSplit, "row 4 is out of range");
    refused(pair(&[usize::MAX], &[0]), ErrorKind::InvalidSplit, "out of range");
    refused(pair(&[0, 2, 3], &[1, 1]), ErrorKind::InvalidSplit, "row 1 is tested twice");
    refused(pair(&[0, 1, 2, 3], &[]), ErrorKind::InvalidSplit, "test side is empty");
    refused(PredefinedSplit::new([0; 4]), ErrorKind::InvalidSplit, "training side is empty");
    refused(PredefinedSplit::new([-1; 4]), ErrorKind::InvalidSplit, "no splits");
    refused(PredefinedSplit::new([0, 1]), ErrorKind::InvalidSplit, "4 rows but 2");
    refused(PredefinedSplit::new([0, 1].into_iter().cycle()), ErrorKind::TooLarge, "endless");
}

#[test]
fn predefined_splits_obey_the_rules_unless_exempt() {
    let (splitter, data) = (PredefinedSplit::new([0, 1, 0, 1]), grouped(&[2, 2]).with_times(0..4).unwrap());
    assert_error(splitter.clone().ignoring_time().split(&data), ErrorKind::Leak, &["one group"]);
    assert_error(splitter.clone().across_groups().split(&data), ErrorKind::Leak, &["row 1 (time 1)"]);
    assert_eq!(splitter.across_groups().ignoring_time().split(&data).unwrap().len(), 2);
}

#[test]
fn a_bootstrap_tests_just_the_rows_out_of_the_bag() {
    let splits = Bootstrap::new(100).split(&rows(100)).unwrap();
    assert_eq!(splits.repeats().count(), 100);
    for (train, test) in trains(&splits).iter().zip(tests(&splits)) {
        assert_eq!(train.len(), 100);
        assert!((0..100).filter(|row| !train.contains(row)).eq(test));
    }
    // 10,000 × 0.99^100 is 3,660, with a standard deviation of 31.
    assert!((3540..3780).contains(&test_sizes(&splits).iter().sum::<usize>()));
}

#[test]
fn a_bootstrap_draws_whole_groups_and_never_tests_nothing() {
    for train in trains(&Bootstrap::new(20).split(&grouped(&[2, 1])).unwrap()) {
        assert!(train == [0, 0, 1, 1] || train == [2, 2], "{train:?}");
    }
}

#[test]
fn impossible_bootstraps_are_refused() {
    assert_error(Bootstrap::new(0).split(&rows(5)), ErrorKind::InvalidSetting, &["0 draws"]);
    assert_error(Bootstrap::new(usize::MAX).split(&rows(5)), ErrorKind::TooLarge, &["fewer draws"]);
    assert_error(Bootstrap::new(5).split(&rows(1)), ErrorKind::InvalidSetting, &["1 row"]);
}

#[test]
fn too_many_repeats_are_refused_with_their_size() {
    let refused =
        |splitter: &dyn Splitter<_, _>, size| assert_error(splitter.split(&rows(10)), ErrorKind::TooLarge, &[size]);
    // A split takes 32 bytes, a test row 8, and a drawn row up to 16.
    refused(&KFold::new(2).repeats(1 << 30), "take 144.000 GiB");
    refused(&HoldOut::rows(5).repeats(1 << 30), "take 72.000 GiB");
    refused(&Bootstrap::new(1 << 30), "take 192.000 GiB");
}

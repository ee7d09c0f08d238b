//! The check that splits of your own must pass.

use foldwise::prelude::*;

use crate::common::assert_error;
use crate::{grouped, rows, timed};

/// Over every way to train on, test or skip each of five rows, a leak is found just where some pair leaks.
fn assert_finds_every_leak(data: &crate::Data, leaks: impl Fn(usize, usize) -> bool) {
    for sides in 0..3_usize.pow(5) {
        let side = |which| (0..5).filter(move |&row| sides / 3_usize.pow(row as u32) % 3 == which);
        if side(0).count() > 0 && side(1).count() > 0 {
            let mut splits = Splits::new(5);
            splits.push(side(0), side(1));
            let expected = side(0).any(|train| side(1).any(|test| leaks(train, test))).then_some(ErrorKind::Leak);
            assert_eq!(splits.check(data).err().map(|error| error.kind()), expected, "{splits:?}");
        }
    }
}

#[test]
fn every_group_or_copy_on_both_sides_is_found() {
    let codes = [0, 0, 0, 1, 2];
    for data in [grouped(&[3, 1, 1]), rows(3).select(&codes).unwrap()] {
        assert_finds_every_leak(&data, |train, test| codes[train] == codes[test]);
    }
}

#[test]
fn every_training_row_that_is_not_earlier_is_found() {
    for times in [[1, 2, 2, 3, 4], [9, 1, 5, 5, 2]] {
        assert_finds_every_leak(&timed(&times), |train, test| times[train] >= times[test]);
    }
}

#[test]
fn a_malformed_complement_is_refused() {
    for (test, part) in [([0, 4], "row 4 is out of"), ([0, 9], "row 9 is out of"), ([1, 1], "row 1 is tested twice")] {
        let mut splits = Splits::new(4);
        splits.push_complement(test);
        assert_error(splits.check(&rows(4)), ErrorKind::InvalidSplit, &[part]);
    }
}

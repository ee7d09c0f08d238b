use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::common::assert_error;
use crate::{ROWS, classes, layouts, numbers};

#[test]
fn every_built_in_splitter_passes() -> Result<()> {
    let [timed, both, grouped, plain] = layouts(classes());
    type Any<'a> = &'a dyn Splitter<Array2<f64>, &'static str>;
    let predefined = PredefinedSplit::new((0..ROWS).map(|row| row % 3));
    let timeless: [Any; 8] = [
        &KFold::new(3).repeats(2),
        &StratifiedKFold::new(3),
        &HoldOut::new(0.3),
        &HoldOut::new(0.3).stratified(),
        &LeaveOneOut::new(),
        &LeavePOut::new(2),
        &Bootstrap::new(4),
        &predefined,
    ];
    for splitter in timeless {
        check_splitter(&splitter, &plain)?;
        check_splitter(&splitter, &grouped)?;
    }
    let in_time: [Any; 3] = [&TimeSeriesSplit::new(3), &HoldOut::latest(0.3), &PurgedKFold::new(3, Span::Time(1))];
    for splitter in in_time {
        check_splitter(&splitter, &timed)?;
    }
    check_splitter(&TimeSeriesSplit::new(3).across_groups(), &both)?;
    check_splitter(&KFold::new(3).ignoring_time(), &both)?;
    assert!(check_splitter(&StratifiedKFold::new(3).by_quantiles(3), &numbers())?.passed(Check::SplitRules));
    Ok(())
}

/// Tests one row, which moves on by `step` at each call.
struct OneRow {
    next: AtomicUsize,
    step: usize,
}

impl<X, Y> Splitter<X, Y> for OneRow {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        let mut splits = Splits::new(data.len());
        splits.push_complement([self.next.fetch_add(self.step, Relaxed)]);
        Ok(splits)
    }
}

#[test]
fn a_splitter_that_wanders_or_breaks_a_rule_is_caught() {
    let [timed, _, grouped, plain] = layouts(classes());
    let check = |row, step, data| check_splitter(&OneRow { next: AtomicUsize::new(row), step }, data);
    assert!(check(0, 0, &plain).is_ok());
    assert_error(check(0, 1, &plain), ErrorKind::InvalidOutput, &["check Determinism", "seed"]);
    assert_error(check(ROWS, 0, &plain), ErrorKind::InvalidSplit, &["check SplitRules", "out of range"]);
    assert_error(check(0, 0, &grouped), ErrorKind::Leak, &["check SplitRules", "one group"]);
    assert_error(check(0, 0, &timed), ErrorKind::Leak, &["check SplitRules", "not earlier"]);
}

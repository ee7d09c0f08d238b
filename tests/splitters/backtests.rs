//! Rolling origins, label ends and combinatorial splits.

use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;
use serde::Deserialize;

use crate::common::{assert_error, reference, seeded};
use crate::{rows, tests, timed, trains};

#[derive(Deserialize)]
struct Case {
    settings: Vec<usize>,
    trains: Vec<Vec<usize>>,
    tests: Vec<Vec<usize>>,
    #[serde(default)]
    paths: Vec<Vec<usize>>,
}

#[derive(Deserialize)]
struct Reference {
    origins: Vec<Case>,
    combinatorial: Vec<Case>,
}

#[test]
fn rolling_origins_are_those_of_sktime() -> Result<()> {
    for case in reference::<Reference>("dependent").origins {
        let [folds, horizon, step, gap, window] = case.settings[..] else { unreachable!() };
        let splitter = TimeSeriesSplit::new(folds).horizon(horizon).step(step).gap(gap);
        let splits = if window > 0 { splitter.window(window) } else { splitter }.split(&rows(60))?;
        assert_eq!((trains(&splits), tests(&splits)), (case.trains, case.tests));
    }
    Ok(())
}

#[test]
fn combinatorial_splits_and_paths_are_those_of_skfolio() -> Result<()> {
    for case in reference::<Reference>("dependent").combinatorial {
        let [blocks, tested, purged, embargo] = case.settings[..] else { unreachable!() };
        let splits = CombinatorialPurgedKFold::new(blocks, tested, purged).embargo(embargo).split(&rows(60))?;
        assert_eq!((trains(&splits), tests(&splits)), (case.trains, case.tests));
        let by_row = |path: &Vec<usize>| (0..60).map(|row| path[row * blocks / 60]).collect::<Vec<_>>();
        assert_eq!(splits.paths()?, case.paths.iter().map(by_row).collect::<Vec<_>>());
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn each_rolling_window_lies_a_step_before_the_next(
        mut times in vec(0..30_i64, 0..30), folds in 1..6_usize, horizon in 1..6_i64, step in 1..6_i64,
    ) {
        times.extend(0..30);
        let splitter = TimeSeriesSplit::new(folds).horizon(Span::Time(horizon)).step(Span::Time(step));
        for (split, steps) in splitter.split(&timed(&times))?.iter().rev().zip(0..) {
            let window = 30 - steps * step - horizon..30 - steps * step;
            let rows = 0..times.len();
            prop_assert!(rows.clone().filter(|&row| window.contains(&times[row])).eq(split.test().iter().copied()));
            prop_assert!(rows.filter(|&row| times[row] < window.start).eq(split.train()));
        }
    }

    #[test]
    fn label_ends_purge_just_the_rows_that_overlap(
        labels in vec((0..100_i64, 0..5_i64), 60..90), tested in 1..4_usize, embargo in 0..3_i64,
    ) {
        let (times, ends): (Vec<i64>, Vec<i64>) = labels.iter().map(|&(time, length)| (time, time + length)).unzip();
        let (data, all) = (timed(&times).with_label_ends(&ends)?, 0..times.len());
        let start = |rows: &[usize]| rows.iter().map(|&row| times[row]).min().unwrap();
        for splits in [TimeSeriesSplit::new(3).split(&data)?, HoldOut::latest(0.3).split(&data)?] {
            splits.check(&data)?;
            prop_assert!(splits.iter().all(|it| it.train().eq(all.clone().filter(|&row| ends[row] < start(it.test())))));
        }

        let blocks = tests(&PurgedKFold::new(7, 0).split(&data)?);
        let splits = CombinatorialPurgedKFold::new(7, tested, 0).embargo(Span::Time(embargo)).split(&data)?;
        splits.check(&data)?;
        prop_assert_eq!((splits.len(), splits.paths()?.len()), [(7, 1), (21, 6), (35, 15)][tested - 1]);
        for split in &splits {
            let chosen: Vec<_> = blocks.iter().filter(|block| split.test().contains(&block[0])).collect();
            let end = |rows: &[usize]| rows.iter().map(|&row| ends[row]).max().unwrap() + embargo;
            let is_clear = |&row: &usize| chosen.iter().all(|block| ends[row] < start(block) || times[row] > end(block));
            prop_assert!(chosen.len() == tested && split.train().eq(all.clone().filter(is_clear)));
        }
    }

    #[test]
    fn any_split_is_refused_just_if_labels_overlap(labels in vec((0..40_i64, 0..6_i64), 8), tested in 1..7_usize) {
        let (times, ends): (Vec<i64>, Vec<i64>) = labels.iter().map(|&(time, length)| (time, time + length)).unzip();
        let mut splits = Splits::new(8).ignoring_time();
        splits.push_complement(0..tested);
        let overlap = (0..tested).any(|a| (tested..8).any(|b| times[a] <= ends[b] && times[b] <= ends[a]));
        let kind = splits.check(&timed(&times).with_label_ends(&ends)?).err().map(|error| error.kind());
        prop_assert_eq!(kind, overlap.then_some(ErrorKind::Leak));
    }
}

#[test]
fn the_folds_that_a_step_makes_for_itself_are_purged() -> Result<()> {
    let data = rows(30).with_times(0..30)?.with_label_ends(6..36)?;
    let under_blocks = data.under(&PurgedKFold::new(3, 0).split(&data)?);
    for (data, first_test) in [(&data, 10), (&under_blocks, 0)] {
        let splits = data.inner_splits(5)?;
        assert_eq!(tests(&splits)[0][0], first_test);
        assert!(splits.iter().all(|it| it.train().all(|row| it.test().iter().all(|test| test.abs_diff(row) > 6))));
    }
    Ok(())
}

#[test]
fn impossible_backtests_are_refused_with_the_numbers() -> Result<()> {
    let (data, setting) = (rows(40).with_times((0..40).map(|row| row * 7))?, ErrorKind::InvalidSetting);
    let refused = |splitter: &dyn Splitter<_, _>, kind, part| assert_error(splitter.split(&data), kind, &[part]);
    refused(&TimeSeriesSplit::new(3).step(1), setting, "a step needs a horizon");
    refused(&TimeSeriesSplit::new(3).horizon(2).step(0), setting, "the step is 0 rows");
    refused(&TimeSeriesSplit::new(3).horizon(2).step(19), setting, "a step of 19 rows take all 40 rows");
    refused(&TimeSeriesSplit::new(3).horizon(2).step(Span::Time(1)), setting, "two folds would be the same");
    refused(&CombinatorialPurgedKFold::new(4, 4, 0), setting, "testing 4 of 4 blocks");
    refused(&CombinatorialPurgedKFold::new(4, 2, 10), setting, "fold 2 of 6: purging");
    refused(&CombinatorialPurgedKFold::new(40, 20, 0), ErrorKind::TooLarge, "137846528820 splits");
    assert_error(TimeSeriesSplit::new(3).split(&data)?.paths(), ErrorKind::InvalidSplit, &["40 rows", "30 tests"]);

    let lasting = data.clone().with_label_ends([273; 40])?;
    assert_error(HoldOut::latest(0.25).split(&lasting), setting, &["all 30 training rows", "time 210"]);
    assert_error(KFold::new(2).ignoring_time().split(&lasting), ErrorKind::Leak, &["cannot purge"]);
    assert_error(lasting.with_times(235..275), ErrorKind::InvalidData, &["row 39", "273, before its time 274"]);
    assert_error(rows(2).with_label_ends([1, 2]), ErrorKind::InvalidData, &["no times"]);
    Ok(())
}

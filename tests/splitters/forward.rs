use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;
use serde::Deserialize;

use crate::common::{assert_error, reference, seeded};
use crate::{AnySplitter, grouped, keeps_apart, rows, tests, timed, timeless_splitters, trains};

#[derive(Deserialize)]
struct Reference {
    forward: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    rows: usize,
    window: Option<usize>,
    gap: usize,
    horizon: Option<usize>,
    sides: Vec<[usize; 4]>,
}

#[test]
fn without_times_the_folds_are_scikit_learns() {
    for case in reference::<Reference>("splitters").forward {
        let splitter = TimeSeriesSplit::new(case.sides.len()).gap(case.gap);
        let splitter = case.window.map_or(splitter, |window| splitter.window(window));
        let splitter = case.horizon.map_or(splitter, |horizon| splitter.horizon(horizon));
        let mut expected = Splits::new(case.rows);
        case.sides.iter().for_each(|sides| expected.push(sides[0]..=sides[1], sides[2]..=sides[3]));
        assert_eq!(splitter.split(&rows(case.rows)).unwrap(), expected);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_training_time_is_at_or_after_a_test_time(times in vec(-15..15_i64, 30..70), folds in 1..4_usize) {
        let series = TimeSeriesSplit::new(folds);
        let splitters: [AnySplitter; 3] =
            [Box::new(series), Box::new(series.horizon(3).gap(Span::Rows(1)).window(12)), Box::new(HoldOut::latest(0.3))];
        for splitter in splitters {
            let splits = splitter.split(&timed(&times))?;
            for split in &splits {
                let first = split.test().iter().map(|&row| times[row]).min().unwrap();
                prop_assert!(split.train().all(|row| times[row] < first));
                for side in [split.test().to_vec(), split.train().collect()] {
                    let is_on_side = |time| side.iter().any(|&row| times[row] == time);
                    prop_assert_eq!(times.iter().filter(|&&time| is_on_side(time)).count(), side.len());
                }
            }
        }
    }

    #[test]
    fn spans_of_time_select_just_the_rows_inside_them(
        extra in vec(0..40_i64, 0..30), window in 3..9_i64, gap in 0..5_i64, horizon in 3..7_i64,
    ) {
        let times: Vec<i64> = extra.into_iter().chain((0..14).map(|step| 3 * step)).collect();
        let within = |from, to| (0..times.len()).filter(|&row| (from..to).contains(&times[row])).collect::<Vec<_>>();
        let splitter = TimeSeriesSplit::new(3).window(Span::Time(window)).gap(Span::Time(gap));
        let splits = splitter.horizon(Span::Time(horizon)).split(&timed(&times))?;
        for (split, remaining) in splits.iter().zip([3, 2, 1]) {
            prop_assert_eq!(split.test(), within(40 - remaining * horizon, 40 - (remaining - 1) * horizon));
            let first = split.test().iter().map(|&row| times[row]).min().unwrap();
            prop_assert_eq!(split.train().collect::<Vec<_>>(), within(first - gap - window, first - gap));
        }
    }

    #[test]
    fn any_count_of_folds_below_that_of_the_timestamps_works(sizes in vec(prop_oneof![1..3_usize, 20..30_usize], 2..8)) {
        let times: Vec<i64> = sizes.iter().zip(0..).flat_map(|(&size, time)| vec![time; size]).collect();
        for folds in 1..sizes.len() {
            let splits = TimeSeriesSplit::new(folds).split(&timed(&times))?;
            prop_assert!(splits.len() == folds && keeps_apart(&splits, &times));
        }
    }
}

#[test]
fn three_timestamps_make_two_forward_folds_but_not_three() {
    let data = timed(&[1, 1, 1, 2, 2, 2, 3, 3]);
    assert_eq!(tests(&TimeSeriesSplit::new(2).split(&data).unwrap()), [vec![3, 4, 5], vec![6, 7]]);
    let three = TimeSeriesSplit::new(3).split(&data);
    assert_error(three, ErrorKind::InvalidSetting, &["3 distinct times cannot make 3 forward folds"]);
}

#[test]
fn a_fold_starts_at_the_nearest_change_of_time_and_the_earlier_of_two() {
    for (sizes, start) in [([2, 2, 5, 3], 4), ([3, 5, 2, 2], 8), ([2, 2, 4, 4], 4)] {
        let times: Vec<i64> = sizes.into_iter().zip(0..).flat_map(|(size, time)| vec![time; size]).collect();
        assert_eq!(tests(&TimeSeriesSplit::new(1).split(&timed(&times)).unwrap()), [Vec::from_iter(start..12)]);
    }
}

#[test]
fn a_window_of_time_ends_where_a_gap_of_rows_starts() {
    let splitter = TimeSeriesSplit::new(1).horizon(1).gap(1).window(Span::Time(15));
    assert_eq!(trains(&splitter.split(&timed(&[0, 10, 24, 25, 30, 40, 50])).unwrap()), [[3, 4]]);
}

#[test]
fn the_latest_rows_are_rounded_up_to_a_timestamp_but_leave_one_to_train_on() {
    let data = timed(&[3, 1, 2, 3, 2, 1]);
    assert_eq!(tests(&HoldOut::latest_rows(1).split(&data).unwrap()), [[0, 3]]);
    assert_eq!(tests(&HoldOut::latest_rows(5).split(&data).unwrap()), [[0, 2, 3, 4]]);
    assert_eq!(trains(&HoldOut::latest(0.2).gap(Span::Time(1)).split(&data).unwrap()), [[1, 5]]);
}

#[test]
fn extreme_times_and_spans_do_not_overflow() {
    let (data, longest) = (timed(&[i64::MAX, i64::MIN, -1]), Span::Time(i64::MAX));
    let splits = TimeSeriesSplit::new(1).horizon(longest).gap(longest).window(usize::MAX).split(&data).unwrap();
    assert_eq!((trains(&splits), tests(&splits)), (vec![vec![1, 2]], vec![vec![0]]));
}

#[test]
fn splitters_that_would_train_on_the_future_name_those_that_fit() {
    for splitter in timeless_splitters(0) {
        let parts = ["`TimeSeriesSplit`", "`HoldOut::latest`", "`.ignoring_time()`"];
        assert_error(splitter.split(&timed(&[6, 5, 4, 3, 2, 1])), ErrorKind::Leak, &parts);
    }
}

#[test]
fn a_splitter_that_is_refused_for_times_is_named() {
    let splitters: [(AnySplitter, _); 3] = [
        (Box::new(HoldOut::rows(1)), "`HoldOut` would"),
        (Box::new(LeaveOneOut), "`LeaveOneOut` would"),
        (Box::new(LeavePOut::new(2)), "`LeavePOut` would"),
    ];
    for (splitter, name) in splitters {
        assert_error(splitter.split(&timed(&[1, 2, 3])), ErrorKind::Leak, &[name]);
    }
}

#[test]
fn too_many_forward_folds_blame_groups_only_if_they_are_the_limit() {
    for (groups, limit) in [([0, 0, 1, 1], "2 groups cannot"), ([0, 1, 2, 3], "3 distinct times cannot")] {
        let data = timed(&[1, 1, 2, 3]).with_groups(groups).unwrap();
        assert_error(TimeSeriesSplit::new(3).split(&data), ErrorKind::InvalidSetting, &[limit]);
    }
}

#[test]
fn groups_that_follow_one_another_stay_whole() {
    let data = grouped(&[3, 4, 3]);
    for data in [data.clone(), data.with_times(0..10).unwrap()] {
        assert_eq!(tests(&TimeSeriesSplit::new(2).split(&data).unwrap()), [vec![3, 4, 5, 6], vec![7, 8, 9]]);
        assert_eq!(tests(&HoldOut::latest_rows(1).split(&data).unwrap()), [[7, 8, 9]]);
    }
}

#[test]
fn groups_that_overlap_in_time_need_a_decision() {
    let data = rows(8).with_groups([0, 1].repeat(4)).unwrap();
    for data in [data.clone(), data.with_times([1, 1, 2, 2, 3, 3, 4, 4]).unwrap()] {
        let splitters: [AnySplitter; 3] =
            [Box::new(TimeSeriesSplit::new(2)), Box::new(HoldOut::latest(0.2)), Box::new(PurgedKFold::new(2, 0))];
        for splitter in splitters {
            assert_error(splitter.split(&data), ErrorKind::Leak, &["`.across_groups()`", "`KFold`"]);
        }
        assert_eq!(data.cut(HoldOut::latest(0.2).across_groups()).unwrap().1.y(), [6, 7]);
    }
}

#[test]
fn impossible_forward_folds_are_refused_with_the_numbers() {
    let (data, two) = (timed(&[0, 0, 1, 2, 3, 4, 5, 20]), TimeSeriesSplit::new(2));
    let refused =
        |splitter: TimeSeriesSplit, part| assert_error(splitter.split(&data), ErrorKind::InvalidSetting, &[part]);
    refused(TimeSeriesSplit::new(0), "0 folds");
    refused(TimeSeriesSplit::new(usize::MAX), "7 distinct times");
    refused(two.horizon(4), "2 folds with a horizon of 4 rows take all 8 rows");
    refused(two.horizon(usize::MAX), "take all 8 rows");
    refused(two.horizon(0), "the horizon is 0 rows");
    refused(two.horizon(Span::Time(5)), "fold 1 of 2: no row falls in its horizon of 5 time units");
    refused(two.gap(Span::Rows(3)), "a gap of 3 rows leaves none of the 4 earlier rows");
    refused(two.gap(Span::Time(-1)), "the gap is -1 time units");
    refused(two.horizon(3).window(1), "a window of 1 row holds no whole timestamp");
    assert_error(two.gap(Span::Time(1)).split(&rows(9)), ErrorKind::InvalidSetting, &["no times"]);
    assert_error(HoldOut::latest(0.5).split(&timed(&[7, 7])), ErrorKind::InvalidSetting, &["1 distinct time"]);
}

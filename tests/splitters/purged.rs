use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{assert_error, seeded};
use crate::{partitions, rows, timed, trains};

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn training_is_all_that_lies_outside_the_purge_and_the_embargo(
        labels in vec((0..60_i64, 0..6_i64), 30..60), folds in 3..7_usize, embargo in 0..4_i64, is_fixed: bool,
    ) {
        let (times, ends): (Vec<i64>, Vec<i64>) =
            labels.iter().map(|&(time, length)| (time, time + if is_fixed { 3 } else { length })).unzip();
        let splitter = match is_fixed {
            true => PurgedKFold::new(folds, Span::Time(3)),
            false => PurgedKFold::with_label_ends(folds, ends.clone()),
        };
        let data = timed(&times);
        let splits = splitter.embargo(Span::Time(embargo)).split(&data)?;
        splits.check(&data)?;
        prop_assert!(partitions(&splits));
        for split in &splits {
            let from = split.test().iter().map(|&row| times[row]).min().unwrap();
            let to = split.test().iter().map(|&row| ends[row]).max().unwrap() + embargo;
            prop_assert!(split.train().eq((0..times.len()).filter(|&row| ends[row] < from || times[row] > to)));
        }
    }
}

#[test]
fn spans_in_rows_purge_both_sides_and_embargo_the_later() {
    let splits = PurgedKFold::new(3, 1).embargo(2).split(&rows(12)).unwrap();
    assert_eq!(trains(&splits), [vec![7, 8, 9, 10, 11], vec![0, 1, 2, 11], vec![0, 1, 2, 3, 4, 5, 6]]);
}

#[test]
fn with_nothing_to_purge_it_is_k_fold_in_order() {
    let plain = KFold::new(3).in_order().ignoring_time().split(&rows(11)).unwrap();
    assert_eq!(PurgedKFold::new(3, 0).split(&rows(11)).unwrap(), plain);
}

#[test]
fn label_ends_follow_their_rows_into_a_part_of_the_data() {
    let part = timed(&[0, 10, 20, 30, 40, 50]).select(&[2, 3, 4, 5]).unwrap();
    let splits = PurgedKFold::with_label_ends(2, [99, 99, 21, 45, 41, 51]).split(&part).unwrap();
    assert_eq!(trains(&splits), [[3], [0]]);
}

#[test]
fn rows_after_a_long_label_are_stored_as_any_other_splits_rows_are() {
    let splits = PurgedKFold::with_label_ends(2, [3, 1, 2, 3, 4, 5]).split(&timed(&[0, 1, 2, 3, 4, 5])).unwrap();
    let mut expected = Splits::new(6).ignoring_time();
    expected.push(4..6, 0..3);
    expected.push(1..3, 3..6);
    assert_eq!(splits, expected);
}

#[test]
fn too_many_folds_of_unsorted_rows_are_refused_with_their_size() {
    // Each row is listed in 9,999 training sides, at up to 16 bytes.
    let splits = PurgedKFold::new(10_000, 0).split(&timed(&Vec::from_iter((0..100_000).rev())));
    assert_error(splits, ErrorKind::TooLarge, &["14.900 GiB", "sort the rows"]);
}

#[test]
fn impossible_purges_are_refused_with_the_numbers() {
    let refused =
        |splitter: PurgedKFold, kind, part| assert_error(splitter.split(&timed(&[1, 2, 3, 4])), kind, &[part]);
    refused(PurgedKFold::new(5, 0), ErrorKind::InvalidSetting, "4 distinct times cannot make 5 folds");
    refused(PurgedKFold::new(2, usize::MAX), ErrorKind::InvalidSetting, "fold 1 of 2: purging");
    refused(
        PurgedKFold::new(2, 0).embargo(Span::Time(i64::MAX)),
        ErrorKind::InvalidSetting,
        "none of the 2 other rows",
    );
    refused(PurgedKFold::new(2, Span::Time(-2)), ErrorKind::InvalidSetting, "label span is -2");
    refused(PurgedKFold::with_label_ends(2, [1, 2, 3]), ErrorKind::InvalidData, "row 3 is not among the 3 label ends");
    refused(
        PurgedKFold::with_label_ends(2, [1, 2, 1, 4]),
        ErrorKind::InvalidData,
        "row 2 ends at 1, before its time 3",
    );
    assert_error(PurgedKFold::with_label_ends(2, 0..4).split(&rows(4)), ErrorKind::InvalidSetting, &["no times"]);
}

#[test]
fn a_bare_number_is_ambiguous_where_timestamps_repeat() -> Result<()> {
    let panel = timed(&Vec::from_iter((0..90).map(|row| row / 3)));
    let refused = |splitter: &dyn Splitter<_, _>, part| {
        assert_error(splitter.split(&panel), ErrorKind::InvalidSetting, &[part, "`Span::Time(4)`", "`Span::Rows(4)`"]);
    };
    refused(&PurgedKFold::new(3, 4), "the label span of 4 is ambiguous");
    refused(&PurgedKFold::new(3, Span::Time(4)).embargo(4), "the embargo of 4 is ambiguous");
    refused(&TimeSeriesSplit::new(3).gap(4), "the gap of 4 is ambiguous");
    refused(&HoldOut::latest(0.2).gap(4), "the gap of 4 is ambiguous");

    let trained_on =
        |gap: Span, data| Ok::<_, Error>(HoldOut::latest_rows(3).gap(gap).split(data)?.get(0).unwrap().train_len());
    assert_eq!(trained_on(Span::Time(4), &panel)?, 75);
    assert_eq!(trained_on(Span::Rows(4), &panel)?, 81);
    assert_eq!(trained_on(0.into(), &panel)?, 87);
    let with_a_copy = timed(&Vec::from_iter(0..9)).select(&[0, 0, 1, 2, 3, 4, 5, 6, 7, 8])?;
    assert_eq!(trained_on(4.into(), &with_a_copy)?, 3);
    Ok(())
}

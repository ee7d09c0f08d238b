use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{assert_error, seeded};
use crate::{labelled, rows, test_sizes, tested_of, tests, timed};

#[test]
fn a_fraction_is_read_as_typed_and_rounded_up() {
    for count in [90, 100, 101, 300] {
        for percent in 1..99_usize {
            let splits = HoldOut::new(format!("0.{percent:02}").parse().unwrap()).in_order().split(&rows(count));
            assert_eq!(test_sizes(&splits.unwrap()), [(percent * count).div_ceil(100)], "{percent}% of {count}");
        }
    }
    assert_eq!(test_sizes(&HoldOut::new(5.0 / 6.0).split(&rows(6)).unwrap()), [5]);
    assert_eq!(test_sizes(&HoldOut::new(1e-300).split(&rows(6)).unwrap()), [1]);
}

#[test]
fn a_class_of_two_rows_is_on_both_sides() {
    let data = labelled([0; 13].into_iter().chain([1; 2]));
    let splits = HoldOut::rows(3).stratified().repeats(20).split(&data).unwrap();
    assert_eq!(tested_of(&splits, data.y(), &1), [1; 20]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn classes_are_on_both_sides_where_sizes_allow(sizes in vec(1..12_usize, 2..6), share in 0.0..1.0, seed: u64) {
        let data = labelled(sizes.iter().enumerate().flat_map(|(class, &size)| vec![class; size]));
        let tested = 1 + (share * (data.len() - 1) as f64) as usize;
        let splits = HoldOut::rows(tested).stratified().seed(seed).split(&data)?;
        prop_assert_eq!(test_sizes(&splits), [tested]);
        let divisible = sizes.iter().filter(|&&size| size > 1).count();
        let exact: Vec<f64> = sizes.iter().map(|&size| (size * tested) as f64 / data.len() as f64).collect();
        let none_is_rare = exact.iter().zip(&sizes).all(|(&exact, &size)| exact >= 1.0 && exact <= size as f64 - 1.0);
        for (class, &size) in sizes.iter().enumerate() {
            let count = tested_of(&splits, data.y(), &class)[0];
            prop_assert!(size == 1 || tested.min(data.len() - tested) < divisible || (1..size).contains(&count));
            prop_assert!(!none_is_rare || (count as f64 - exact[class]).abs() < 1.0);
        }
    }
}

#[test]
fn the_odd_row_goes_to_the_class_furthest_below_its_share() {
    // The shares are 1.2 and 8.8 rows.
    let data = labelled((0..100).map(|row| row < 12));
    let splits = HoldOut::rows(10).stratified().repeats(5).split(&data).unwrap();
    assert_eq!(tested_of(&splits, data.y(), &true), [1; 5]);
}

#[test]
fn too_few_training_rows_go_to_the_largest_classes() {
    let data = labelled([0, 1, 1, 2, 2, 2].into_iter().chain([3; 20]));
    assert_eq!(data.cut(HoldOut::rows(24).stratified()).unwrap().0.y(), [2, 3]);
}

#[test]
fn no_class_always_wins_the_odd_row() {
    let data = labelled((0..20).map(|row| row < 10));
    let counts = tested_of(&HoldOut::rows(5).stratified().repeats(20).split(&data).unwrap(), data.y(), &true);
    assert!(counts.contains(&2) && counts.contains(&3));
}

#[test]
fn a_numeric_target_is_held_out_evenly_by_quantile() {
    let data = labelled((0..50).map(|row| f64::from(row).exp()));
    let splits = HoldOut::new(0.2).stratified().by_quantiles(10).split(&data).unwrap();
    assert!(tests(&splits)[0].iter().map(|row| row / 5).eq(0..10));
}

#[test]
fn each_repeated_hold_out_is_a_repeat_of_its_own() {
    let splits = HoldOut::new(0.5).repeats(3).split(&labelled([0.5; 30])).unwrap();
    assert_eq!(splits.repeats().collect::<Vec<_>>(), [0..1, 1..2, 2..3]);
    assert_ne!(tests(&splits)[0], tests(&splits)[1]);
}

#[test]
fn the_last_rows_may_be_held_out_only_if_they_are_the_latest() {
    let splitter = HoldOut::rows(2).in_order();
    assert_eq!(tests(&splitter.split(&timed(&[2, 1, 4, 3])).unwrap()), [[2, 3]]);
    assert_error(splitter.split(&timed(&[1, 4, 2, 3])), ErrorKind::Leak, &["row 1", "`HoldOut::latest`"]);
}

#[test]
fn impossible_sizes_are_refused_with_the_numbers() {
    let refused = |splitter: HoldOut, part| assert_error(splitter.split(&rows(10)), ErrorKind::InvalidSetting, &[part]);
    for fraction in [0.0, 1.0, -0.2, 20.0, f64::NAN, f64::INFINITY] {
        refused(HoldOut::new(fraction), "between 0 and 1");
    }
    refused(HoldOut::new(0.95), "10 of 10 rows");
    refused(HoldOut::rows(0), "0 rows");
    refused(HoldOut::rows(usize::MAX), "of 10 rows");
}

#[test]
fn a_three_way_split_takes_both_fractions_of_all_the_rows() {
    let data = labelled((0..2500).map(|row| row % 4 == 0));
    let (validation, test) = (HoldOut::new(0.16).stratified(), HoldOut::new(0.2).stratified());
    let (rest, split, test) = train_validation_test_split(data, validation, test).unwrap();
    let (train, validation) = rest.cut(&split).unwrap();
    assert_eq!((rest.len(), train.len(), validation.len(), test.len()), (2000, 1600, 400, 500));
    assert_eq!(tested_of(&split, rest.y(), &true), [100]);
}

#[test]
fn a_three_way_split_with_nothing_to_train_on_is_refused() {
    let parts = train_validation_test_split(rows(10), HoldOut::new(0.5), HoldOut::new(0.5));
    assert_error(parts, ErrorKind::InvalidSetting, &["validation split", "5 of 5 rows"]);
}

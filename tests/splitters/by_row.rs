//! Values that the caller gives for each row, which follow the rows into any part of the data.

use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{Noise, assert_error, seeded};
use crate::{keeps_apart, labelled, partitions, rows, spread, test_sizes, tested_of, tests, trains};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn stratifying_by_values_is_stratifying_a_target_that_holds_them(
        values in vec(0..4_usize, 40), drawn in vec(0..40_usize, 20..50), seed: u64,
    ) {
        let splitter = StratifiedKFold::new(3).seed(seed);
        let (part, as_target) = (rows(40).select(&drawn)?, labelled(values.clone()).select(&drawn)?);
        prop_assert_eq!(splitter.by(&values).split(&part)?, splitter.split(&as_target)?);
        let numbers: Vec<f64> = values.iter().map(|&value| value as f64).collect();
        let binned = splitter.by_quantiles(2).split(&labelled(numbers.clone()).select(&drawn)?)?;
        prop_assert_eq!(splitter.by_quantiles_of(numbers, 2).split(&part)?, binned);
    }
}

#[test]
fn each_of_several_labels_a_row_is_spread_evenly() -> Result<()> {
    let mut noise = Noise(3);
    let labels: Vec<Vec<u8>> =
        (0..400).map(|_| (0..12).filter(|&label| noise.uniform() < 0.5 / f64::from(label + 1)).collect()).collect();
    let part = rows(400).select(&Vec::from_iter(100..400))?;
    let splits = StratifiedKFold::new(5).by_labels(&labels).split(&part)?;
    assert!(partitions(&splits) && spread(&test_sizes(&splits)) <= 2);
    for label in 0..12 {
        let has_it: Vec<bool> = labels[100..].iter().map(|labels| labels.contains(&label)).collect();
        assert!(spread(&tested_of(&splits, &has_it, &true)) <= 2, "{splits}");
    }
    Ok(())
}

#[test]
fn a_list_is_for_all_the_rows_or_for_the_part_that_was_selected() -> Result<()> {
    let part = rows(5).select(&[4, 0, 2])?;
    assert_eq!(part.look_up(&[10, 11, 12, 13, 14])?, [14, 10, 12]);
    assert_eq!(part.select(&[2, 2, 0])?.look_up(&['a', 'b', 'c'])?, ['c', 'c', 'a']);
    assert_error(part.look_up(&[0; 4]), ErrorKind::InvalidData, &["5 rows but 4"]);
    assert_error(StratifiedKFold::new(2).by(0..).split(&part), ErrorKind::TooLarge, &["endless"]);
    Ok(())
}

#[test]
fn predefined_splits_keep_the_rows_that_are_there() -> Result<()> {
    let folds = PredefinedSplit::new([0, 0, 1, 1, 2, 2]);
    let pairs = PredefinedSplit::from_pairs([(0..2, 2..4), (0..4, 4..6)]);
    let (part, resample) = (rows(6).select(&[0, 4, 5])?, rows(6).select(&[0, 0, 1, 1, 2, 5])?);
    assert_eq!(tests(&folds.split(&part)?), [vec![0], vec![1, 2]]);
    assert_eq!(tests(&folds.split(&resample)?), [vec![0, 1, 2, 3], vec![4], vec![5]]);
    assert_eq!(tests(&pairs.split(&part)?), [[1, 2]]);
    assert_eq!(trains(&pairs.split(&resample)?), [vec![0, 1, 2, 3], vec![0, 1, 2, 3, 4]]);
    Ok(())
}

#[test]
fn predefined_splits_that_fit_the_data_are_positions_in_it() -> Result<()> {
    for data in [rows(9).select(&[8, 1, 5])?, rows(3).select(&[2, 0, 1])?] {
        assert_eq!(tests(&PredefinedSplit::new([0, 1, 1]).split(&data)?), [vec![0], vec![1, 2]]);
        assert_eq!(tests(&PredefinedSplit::from_pairs([([0], [1])]).split(&data)?), [[1]]);
    }
    Ok(())
}

#[test]
fn a_second_grouping_keeps_the_first_whole_too() -> Result<()> {
    let (patients, hospitals) = ([0, 0, 1, 2, 3, 3], [5, 5, 5, 4, 4, 4]);
    for (first, second) in [(patients, hospitals), (hospitals, patients)] {
        let splits = LeaveOneOut.split(&rows(6).with_groups(first)?.with_groups(second)?)?;
        assert!(splits.len() == 2 && keeps_apart(&splits, &hospitals));
    }
    let by_patient = || rows(6).with_groups(patients);
    assert_eq!(by_patient()?.with_groups([0, 1, 1, 2, 3, 4])?.groups(), Some(&[0, 0, 0, 1, 2, 2][..]));
    assert_error(by_patient()?.with_groups([0, 1, 0, 1, 0, 1]), ErrorKind::InvalidData, &["2 groups cross the 4"]);
    assert_eq!(by_patient()?.without_groups().with_groups(0..6)?.groups(), Some(&[0, 1, 2, 3, 4, 5][..]));
    Ok(())
}

//! A seed gives the same splits in every release. These values were recorded from the first one:
//! if a test here fails, users' results have changed.

use foldwise::prelude::*;

use crate::common::Noise;
use crate::{AnySplitter, Data, grouped, labelled, rows, tests};

fn classes() -> Data {
    labelled((0..300).map(|row| row * row % 7))
}

fn shuffling(seed: u64) -> [AnySplitter; 5] {
    [
        Box::new(KFold::new(4).repeats(2).seed(seed)),
        Box::new(StratifiedKFold::new(4).repeats(2).seed(seed)),
        Box::new(HoldOut::new(0.25).repeats(2).seed(seed)),
        Box::new(HoldOut::new(0.25).stratified().repeats(2).seed(seed)),
        Box::new(Bootstrap::new(2).seed(seed)),
    ]
}

fn fingerprints(data: &Data, seed: u64) -> [u64; 5] {
    shuffling(seed).map(|splitter| splitter.split(data).unwrap().fingerprint())
}

fn with_groups() -> Data {
    classes().with_groups((0..300_usize).map(|row| (7 * row).isqrt())).unwrap()
}

#[test]
fn the_default_seed_is_pinned() {
    assert_eq!(tests(&KFold::new(3).split(&rows(9)).unwrap()), [[2, 4, 5], [0, 6, 8], [1, 3, 7]]);
    let unseeded: [AnySplitter; 3] = [
        Box::new(StratifiedKFold::new(4).repeats(2)),
        Box::new(HoldOut::new(0.25).repeats(2)),
        Box::new(Bootstrap::new(2)),
    ];
    let [_, folds, hold_out, _, bootstrap] = fingerprints(&classes(), 0);
    assert_eq!(
        unseeded.map(|splitter| splitter.split(&classes()).unwrap().fingerprint()),
        [folds, hold_out, bootstrap]
    );
}

#[test]
fn seeded_splits_of_rows_are_pinned() {
    assert_eq!(
        fingerprints(&classes(), 42),
        [7889449542011923663, 3748347261661650302, 11874123676262082392, 10366947991056520725, 4973906568819852561]
    );
}

#[test]
fn seeded_splits_of_many_rows_are_pinned() {
    assert_eq!(KFold::new(10).seed(42).split(&rows(1 << 15)).unwrap().fingerprint(), 12325824388319110375);
}

#[test]
fn seeded_splits_of_groups_are_pinned() {
    assert_eq!(
        fingerprints(&with_groups(), 42),
        [12121660685628439021, 567068559748456770, 4858894537602330266, 17293186633170353191, 3145722497691844061]
    );
}

fn random_groups(groups: usize, largest: usize, classes: usize, noise: &mut Noise) -> Data {
    let data = grouped(&(0..groups).map(|_| 1 + noise.below(largest)).collect::<Vec<_>>());
    data.with_y((0..data.len()).map(|_| noise.below(classes))).unwrap()
}

/// These searches end because the folds are even or nothing helps, and their repeats run short of new answers.
#[test]
fn seeded_splits_of_a_few_groups_are_pinned() {
    let (mut noise, mut sums) = (Noise(1), [0_u64; 3]);
    for case in 0..60 {
        let (data, folds) = (random_groups(6 + case % 11, 2 + case % 7, 2 + case % 2, &mut noise), 2 + case % 5);
        let splits = [
            KFold::new(folds).repeats(6).split(&data),
            StratifiedKFold::new(folds).repeats(6).split(&data),
            HoldOut::new(0.3).stratified().repeats(6).split(&data),
        ];
        for (sum, splits) in sums.iter_mut().zip(splits) {
            *sum = sum.wrapping_add(splits.unwrap().fingerprint());
        }
    }
    assert_eq!(sums, [6557978813906605733, 15931569390599448022, 1580276488961810017]);
}

/// This search ends because its allowance of work is spent.
#[test]
fn seeded_splits_of_many_groups_are_pinned() {
    let data = random_groups(1024, 12, 20, &mut Noise(1));
    assert_eq!(StratifiedKFold::new(10).split(&data).unwrap().fingerprint(), 13776620879696968509);
}

#[test]
fn seeded_splits_by_quantiles_are_pinned() {
    let data = labelled((0..300).map(|row| f64::from(row * 37 % 101)));
    let folds = StratifiedKFold::new(4).by_quantiles(5).seed(42).split(&data).unwrap();
    let hold_out = HoldOut::new(0.25).stratified().by_quantiles(5).seed(42).split(&data).unwrap();
    assert_eq!([folds.fingerprint(), hold_out.fingerprint()], [6707409680629710524, 5330990536299936001]);
}

#[test]
fn another_seed_gives_other_splits() {
    for data in [classes(), with_groups()] {
        assert!(fingerprints(&data, 1).iter().zip(fingerprints(&data, 2)).all(|(&one, other)| one != other));
    }
}

#[test]
fn more_repeats_leave_the_first_ones_as_they_were() {
    for data in [classes(), with_groups()] {
        let split = |repeats| tests(&StratifiedKFold::new(3).repeats(repeats).split(&data).unwrap());
        assert_eq!(split(4)[..6], split(2));
    }
}

use std::collections::BTreeSet;

use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;
use serde::Deserialize;

use crate::common::{Noise, assert_error, reference, seeded};
use crate::{
    grouped, keeps_apart, labelled, partitions, rows, spread, test_sizes, tested_of, tests, timeless_splitters,
};

fn sizes() -> impl Strategy<Value = Vec<usize>> {
    vec(prop_oneof![4 => 1..6_usize, 1 => 6..40_usize], 5..14)
}

/// Classes that go with the groups in part.
fn with_classes(sizes: &[usize], seed: u64) -> crate::Data {
    let (data, mut noise) = (grouped(sizes), Noise(seed));
    data.with_y(data.groups().unwrap().iter().map(|group| noise.below(1 + group % 4))).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_splitter_puts_a_group_on_both_sides(sizes in sizes(), seed: u64) {
        // Dropping the second group leaves a gap among the codes, as an outer fold does.
        let all = with_classes(&sizes, seed);
        let data = all.select(&(0..all.len()).rev().filter(|&row| all.groups().unwrap()[row] != 1).collect::<Vec<_>>())?;
        for splitter in timeless_splitters(seed) {
            prop_assert!(keeps_apart(&splitter.split(&data)?, data.groups().unwrap()));
        }
    }

    #[test]
    fn sizes_are_within_the_largest_group(sizes in sizes(), folds in 2..6_usize, tenths in 1..8_usize, seed: u64) {
        let (data, largest) = (with_classes(&sizes, seed), *sizes.iter().max().unwrap());
        let plain = KFold::new(folds).seed(seed).repeats(3).split(&data)?;
        prop_assert!(partitions(&plain) && test_sizes(&plain).chunks(folds).all(|sizes| spread(sizes) <= largest));

        let stratified = StratifiedKFold::new(folds).seed(seed).repeats(3).split(&data)?;
        let is_near = |size: usize| size > 0 && (size * folds).abs_diff(data.len()) <= largest * folds;
        prop_assert!(partitions(&stratified) && test_sizes(&stratified).into_iter().all(is_near));

        let tested = (tenths * data.len()).div_ceil(10);
        let hold_out = HoldOut::rows(tested).seed(seed).repeats(3);
        for splits in [hold_out.split(&data)?, hold_out.stratified().split(&data)?] {
            prop_assert!(test_sizes(&splits).iter().all(|size| size.abs_diff(tested) <= largest));
        }
    }

    #[test]
    fn groups_are_coded_by_rank(distinct in 1..200_usize, seed: u64) {
        let mut noise = Noise(seed);
        let keys: Vec<usize> = (0..300).map(|_| noise.below(distinct)).collect();
        let ascending: Vec<usize> = keys.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let data = rows(keys.len()).with_groups(keys.iter().map(|key| format!("{key:06}")))?;
        prop_assert!(data.groups().unwrap().iter().map(|&rank| ascending[rank]).eq(keys));
    }
}

#[test]
fn very_many_groups_are_coded_by_rank_too() {
    let ranks = (0..150_000).map(|row| (row * 7919 + 5) % 140_000);
    let data = rows(150_000).with_groups(ranks.clone().map(|rank| 3 * rank as i64 - 1000)).unwrap();
    assert!(data.groups().unwrap().iter().copied().eq(ranks));
}

#[derive(Deserialize)]
struct Reference {
    grouped: Vec<Case>,
}

/// Rows by class, of each group or each test side.
type Counts = Vec<Vec<usize>>;

/// The groups, and scikit-learn's test sides.
#[derive(Deserialize)]
struct Case {
    groups: Counts,
    plain: Counts,
    stratified: Counts,
}

impl Case {
    fn ours(&self, splitter: impl Splitter<Vec<()>, usize>) -> Counts {
        let sizes: Vec<usize> = self.groups.iter().map(|counts| counts.iter().sum()).collect();
        let y = self.groups.iter().flat_map(|counts| counts.iter().enumerate().flat_map(|(class, &n)| vec![class; n]));
        let data = grouped(&sizes).with_y(y).unwrap();
        let splits = splitter.split(&data).unwrap();
        let by_class: Vec<_> = (0..self.groups[0].len()).map(|class| tested_of(&splits, data.y(), &class)).collect();
        (0..splits.len()).map(|fold| by_class.iter().map(|counts| counts[fold]).collect()).collect()
    }
}

/// The standard deviation of the folds' shares of a total.
fn unevenness(counts: Vec<usize>) -> f64 {
    let (total, folds) = (counts.iter().sum::<usize>() as f64, counts.len() as f64);
    (counts.iter().map(|&count| (count as f64 / total - 1.0 / folds).powi(2)).sum::<f64>() / folds).sqrt()
}

fn of_sizes(folds: &[Vec<usize>]) -> f64 {
    unevenness(folds.iter().map(|counts| counts.iter().sum()).collect())
}

/// What `StratifiedGroupKFold` minimises.
fn of_classes(folds: &[Vec<usize>]) -> f64 {
    let of_class = |class| unevenness(folds.iter().map(|counts| counts[class]).collect());
    (0..folds[0].len()).map(of_class).sum::<f64>() / folds[0].len() as f64
}

fn absences(folds: &[Vec<usize>]) -> f64 {
    folds.iter().flatten().filter(|&&count| count == 0).count() as f64
}

#[test]
fn balance_is_on_average_at_least_as_good_as_scikit_learns() {
    let cases = reference::<Reference>("splitters").grouped;
    let plain: Vec<_> = cases.iter().map(|case| (case.ours(KFold::new(case.plain.len())), &case.plain)).collect();
    let stratified: Vec<_> =
        cases.iter().map(|case| (case.ours(StratifiedKFold::new(case.plain.len())), &case.stratified)).collect();
    let compare = |name: &str, pairs: &[(Counts, &Counts)], measure: fn(&[Vec<usize>]) -> f64| {
        let ours = pairs.iter().map(|pair| measure(&pair.0)).sum::<f64>() / pairs.len() as f64;
        let theirs = pairs.iter().map(|pair| measure(pair.1)).sum::<f64>() / pairs.len() as f64;
        println!("{name}: {ours:.5} against {theirs:.5}");
        assert!(ours <= theirs, "{name}");
    };
    compare("sizes", &plain, of_sizes);
    compare("stratified sizes", &stratified, of_sizes);
    compare("classes", &stratified, of_classes);
    compare("classes missing from a fold", &stratified, absences);
}

#[test]
fn as_many_folds_as_groups_get_one_group_each() {
    let data = grouped(&[4, 2, 8, 4]).with_y("111100001100111111".chars()).unwrap();
    for seed in 0..20 {
        let mut sizes = test_sizes(&StratifiedKFold::new(4).seed(seed).split(&data).unwrap());
        sizes.sort_unstable();
        assert_eq!(sizes, [2, 4, 4, 8]);
    }
}

#[test]
fn both_classes_reach_both_folds() {
    let data = grouped(&[3, 4, 1, 1]).with_y([0, 0, 0, 0, 0, 1, 1, 1, 0]).unwrap();
    for seed in 0..20 {
        let splits = StratifiedKFold::new(2).seed(seed).repeats(5).split(&data).unwrap();
        assert!([0, 1].iter().all(|class| !tested_of(&splits, data.y(), class).contains(&0)));
    }
}

#[test]
fn a_class_in_two_groups_is_on_both_sides_of_a_hold_out() {
    let data = grouped(&[5; 20]).with_y((0..100).map(|row| row < 10)).unwrap();
    let splits = HoldOut::new(0.2).stratified().repeats(10).split(&data).unwrap();
    assert_eq!((test_sizes(&splits), tested_of(&splits, data.y(), &true)), (vec![20; 10], vec![5; 10]));
}

#[test]
fn a_hold_out_is_sized_by_rows_and_not_by_groups() {
    let data = grouped(&[40, 20, 10, 10, 5, 5, 4, 3, 2, 1]);
    assert_eq!(test_sizes(&HoldOut::new(0.2).repeats(5).split(&data).unwrap()), [20; 5]);
    assert_eq!(tests(&HoldOut::rows(4).in_order().split(&data).unwrap()), [[94, 95, 96, 97, 98, 99]]);
}

#[test]
fn a_side_smaller_than_any_group_gets_the_smallest() {
    let sizes = |rows| test_sizes(&HoldOut::rows(rows).split(&grouped(&[6, 5, 7])).unwrap());
    assert_eq!([sizes(1), sizes(17)], [[5], [13]]);
}

#[test]
fn many_groups_are_stratified_to_the_row() {
    let data = with_classes(&(0..2000).map(|group| 1 + group % 7).collect::<Vec<_>>(), 1);
    let folds = StratifiedKFold::new(5).split(&data).unwrap();
    let hold_out = HoldOut::new(0.2).stratified().split(&data).unwrap();
    for class in 0..4 {
        let counts = [tested_of(&folds, data.y(), &class), tested_of(&hold_out, data.y(), &class)].concat();
        assert!(spread(&counts) <= 2, "{counts:?}");
    }
}

#[test]
fn repeats_differ_even_if_no_two_groups_have_one_size() {
    let data = with_classes(&[1, 2, 3, 5, 8, 13, 17, 21, 26, 30], 1);
    let distinct = |splits: Result<Splits>| {
        let splits = splits.unwrap();
        let unordered = |repeat| tests(&splits).drain(repeat).collect::<BTreeSet<_>>();
        splits.repeats().map(unordered).collect::<BTreeSet<_>>().len()
    };
    assert_eq!(distinct(KFold::new(3).repeats(10).split(&data)), 10);
    assert_eq!(distinct(StratifiedKFold::new(3).repeats(10).split(&data)), 10);
    assert_eq!(distinct(HoldOut::new(0.3).repeats(10).split(&data)), 10);
}

#[test]
fn leave_one_out_leaves_out_each_group() {
    let data = rows(8).with_groups([0, 1, 2, 3, 0, 1, 2, 3]).unwrap();
    assert_eq!(tests(&LeaveOneOut::new().split(&data).unwrap()), [[0, 4], [1, 5], [2, 6], [3, 7]]);
}

#[test]
fn too_few_groups_are_refused_with_their_number() {
    assert_error(KFold::new(3).split(&grouped(&[5, 5])), ErrorKind::InvalidSetting, &["2 groups cannot make 3 folds"]);
    let one = labelled([0, 1, 0, 1]).with_groups(["a"; 4]).unwrap();
    for splitter in timeless_splitters(0) {
        assert_error(splitter.split(&one), ErrorKind::InvalidSetting, &["1 group"]);
    }
}

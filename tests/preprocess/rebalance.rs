use std::collections::BTreeSet;

use foldwise::prelude::*;

use crate::common::{assert_close, assert_error};
use crate::support::output;

/// The features are the row numbers; the classes have 12, 5 and 3 rows.
fn lopsided() -> Dataset<Vec<usize>, char> {
    Dataset::new((0..20).collect::<Vec<_>>(), "aabacaabaabaacabacba".chars()).unwrap()
}

fn class_weights(data: &Dataset<Vec<usize>, char>) -> [f64; 3] {
    let weight = |row: usize| data.weights().map_or(1.0, |weights| weights[row]);
    ['a', 'b', 'c'].map(|class| (0..data.len()).filter(|&row| data.y()[row] == class).map(weight).sum())
}

fn rebalanced(data: &Dataset<Vec<usize>, char>) -> [Dataset<Vec<usize>, char>; 3] {
    [
        BalancedWeights::new().fit_transform(data).unwrap().1,
        RandomOverSampler::new().fit_transform(data).unwrap().1,
        RandomUnderSampler::new().fit_transform(data).unwrap().1,
    ]
}

#[test]
fn every_class_ends_with_the_same_weight() {
    let plain = lopsided();
    // The classes weigh 12, 20 and 0.
    let weights = plain.y().iter().map(|class| [1.0, 4.0, 0.0][*class as usize - 'a' as usize]);
    let weighted = plain.clone().with_weights(weights).unwrap();
    for (data, each) in rebalanced(&plain).iter().zip([20.0 / 3.0, 12.0, 3.0]) {
        assert_close(&class_weights(data), &[each; 3], 1e-12);
    }
    for (data, each) in rebalanced(&weighted).iter().zip([16.0, 20.0, 12.0]) {
        assert_close(&class_weights(data), &[each, each, 0.0], 1e-12);
    }
}

#[test]
fn over_sampling_keeps_every_row_and_under_sampling_repeats_none() {
    let [_, over, under] = rebalanced(&lopsided());
    assert_eq!((over.len(), BTreeSet::from_iter(over.x()).len()), (36, 20));
    assert_eq!((under.len(), BTreeSet::from_iter(under.x()).len()), (9, 9));
    assert!(over.weights().is_none() && under.weights().is_none());
}

#[test]
fn inner_splits_keep_the_copies_of_a_row_together() {
    let [_, over, _] = rebalanced(&lopsided());
    for split in &KFold::new(4).split(&over).unwrap() {
        let tested: Vec<usize> = split.test().iter().map(|&row| over.x()[row]).collect();
        assert!(split.train().all(|row| !tested.contains(&over.x()[row])));
    }
}

#[test]
fn draws_follow_the_seed_and_not_the_names_of_the_classes() {
    let data = lopsided();
    let renamed = data.with_y(data.y().iter().map(|&class| -(class as i32))).unwrap();
    let (over, under) = (RandomOverSampler::new(), RandomUnderSampler::new());
    assert_eq!((output(over, &data), output(under, &data)), (output(over, &renamed), output(under, &renamed)));
    assert_ne!(output(over, &data), output(over, &data.clone().with_seed(1)));
    assert_ne!(output(under, &data), output(under, &data.clone().with_seed(1)));
}

#[test]
fn held_out_rows_are_neither_resampled_nor_reweighted() {
    // Balanced classes tie, and the smallest label wins: right on 3 rows of 4, whatever its weight was.
    let data = Dataset::new(vec![(); 8], "aaabaaab".chars()).unwrap();
    let models = [
        Pipeline::new(RandomOverSampler::new()).then(MostFrequentBaseline).boxed(),
        Pipeline::new(RandomUnderSampler::new()).then(MostFrequentBaseline).boxed(),
        Pipeline::new(BalancedWeights::new()).then(MostFrequentBaseline).boxed(),
    ];
    for model in models {
        let held_out = cross_validate(&model, &data, KFold::new(2).in_order()).unwrap();
        assert_eq!(held_out.probabilities().unwrap().of(&'b').to_vec(), [0.5; 8]);
        assert_eq!(held_out.score(Accuracy).unwrap(), 0.75);
    }
}

#[test]
fn over_sampling_that_would_explode_is_refused() {
    let data = Dataset::new(vec![(); 2000], (0..2000).map(|row: usize| row.saturating_sub(1000))).unwrap();
    assert_error(RandomOverSampler::new().fit_transform(&data), ErrorKind::TooLarge, &["1000 classes of 1001 rows"]);
}

//! Each splitter keeps its promises, and refuses what the data cannot meet.

#[path = "../common/mod.rs"]
mod common;

mod backtests;
mod by_row;
mod check;
mod copies;
mod forward;
mod groups;
mod hold_out;
mod k_fold;
mod listed;
mod nested;
mod purged;
mod seeds;
mod spatial;
mod summary;

use std::collections::BTreeSet;

use foldwise::prelude::*;

type Data<Y = usize> = Dataset<Vec<()>, Y>;
type AnySplitter = Box<dyn Splitter<Vec<()>, usize>>;

fn labelled<Y>(y: impl IntoIterator<Item = Y>) -> Data<Y> {
    let y: Vec<Y> = y.into_iter().collect();
    Dataset::new(vec![(); y.len()], y).unwrap()
}

/// Each row's target is its number.
fn rows(count: usize) -> Data {
    labelled(0..count)
}

fn timed(times: &[i64]) -> Data {
    rows(times.len()).with_times(times.iter().copied()).unwrap()
}

/// Consecutive groups of these sizes.
fn grouped(sizes: &[usize]) -> Data {
    let groups = sizes.iter().enumerate().flat_map(|(group, &size)| vec![group; size]);
    rows(sizes.iter().sum()).with_groups(groups).unwrap()
}

fn tests(splits: &Splits) -> Vec<Vec<usize>> {
    splits.iter().map(|split| split.test().to_vec()).collect()
}

fn trains(splits: &Splits) -> Vec<Vec<usize>> {
    splits.iter().map(|split| split.train().collect()).collect()
}

fn test_sizes(splits: &Splits) -> Vec<usize> {
    splits.iter().map(|split| split.test().len()).collect()
}

/// How many rows of a class each split tests.
fn tested_of<Y: PartialEq>(splits: &Splits, y: &[Y], class: &Y) -> Vec<usize> {
    splits.iter().map(|split| split.test().iter().filter(|&&row| y[row] == *class).count()).collect()
}

fn spread(counts: &[usize]) -> usize {
    counts.iter().max().unwrap() - counts.iter().min().unwrap()
}

/// Neither side of any split is empty, and no key is on both.
fn keeps_apart<K: Ord>(splits: &Splits, keys: &[K]) -> bool {
    splits.iter().all(|split| {
        let tested: BTreeSet<&K> = split.test().iter().map(|&row| &keys[row]).collect();
        !tested.is_empty() && split.train_len() > 0 && split.train().all(|row| !tested.contains(&keys[row]))
    })
}

/// Each repeat tests every row once.
fn partitions(splits: &Splits) -> bool {
    splits.repeats().all(|repeat| {
        let mut tested = tests(splits)[repeat].concat();
        tested.sort_unstable();
        tested.into_iter().eq(0..splits.n_rows())
    })
}

/// Those that pay no heed to time. They need three rows or groups.
fn timeless_splitters(seed: u64) -> Vec<AnySplitter> {
    vec![
        Box::new(KFold::new(3).seed(seed).repeats(2)),
        Box::new(KFold::new(2).in_order()),
        Box::new(StratifiedKFold::new(3).seed(seed).repeats(2)),
        Box::new(StratifiedKFold::new(2).in_order()),
        Box::new(HoldOut::new(0.3).seed(seed).repeats(2)),
        Box::new(HoldOut::new(0.6).in_order()),
        Box::new(HoldOut::rows(1).stratified().seed(seed)),
        Box::new(HoldOut::new(0.5).stratified().in_order()),
        Box::new(LeaveOneOut),
        Box::new(LeavePOut::new(2)),
        Box::new(Bootstrap::new(3).seed(seed)),
    ]
}

//! Data and properties that the tests of the trees and of logistic regression share.

use foldwise::ndarray::{Array2, Axis};
use foldwise::prelude::*;

use crate::common::{Noise, Plain, assert_close};

pub type Table<Y> = Dataset<Array2<f64>, Y>;

/// The data that the reference scripts call by this name.
pub fn named(name: &str) -> Table<String> {
    let owned = |data: Table<&str>| data.with_y(data.y().iter().map(ToString::to_string)).unwrap();
    match name {
        "iris" => owned(foldwise::datasets::iris()),
        "cancer" => owned(foldwise::datasets::breast_cancer()),
        "wide cancer" => named("cancer").select(&(0..569).step_by(25).collect::<Vec<_>>()).unwrap(),
        "diabetes bands" => {
            let data = foldwise::datasets::diabetes();
            data.with_y(data.y().iter().map(|y| (y / 60.0).floor().to_string())).unwrap()
        }
        _ => panic!("no data is called {name}"),
    }
}

pub fn every_nth_row<Y>(data: &Table<Y>, step: usize) -> Array2<f64> {
    data.x().select(Axis(0), &(0..data.len()).step_by(step).collect::<Vec<_>>())
}

pub fn three_interleaved_folds(rows: usize) -> PredefinedSplit {
    PredefinedSplit::new((0..rows).map(|row| row % 3))
}

/// Small whole numbers, so that ties abound, and classes that follow the first column loosely.
pub fn random_table(seed: u64, rows: usize, classes: usize) -> Table<usize> {
    let mut noise = Noise(seed);
    let x = noise.matrix(rows, 3).mapv(|value| (2.0 * value).round());
    let class = |row| if noise.uniform() < 0.6 { row % classes } else { usize::from(x[[row, 0]] > 0.0) };
    let y: Vec<usize> = (0..rows).map(class).collect();
    Dataset::new(x, y).unwrap()
}

/// Weights of 0, 1 and 2, and the same data with each row that many times.
pub fn weighted_and_repeated<Y: Target>(data: &Table<Y>, seed: u64) -> (Table<Y>, Table<Y>) {
    let mut noise = Noise(seed);
    let copies: Vec<usize> = (0..data.len()).map(|_| [0, 1, 1, 2, 2][noise.below(5)]).collect();
    let rows: Vec<usize> = (0..data.len()).flat_map(|row| std::iter::repeat_n(row, copies[row])).collect();
    (data.clone().with_weights(copies.iter().map(|&count| count as f64)).unwrap(), data.select(&rows).unwrap())
}

/// Fixed splits, with whatever they are exempt from.
pub struct Given(pub Splits);

impl<X, Y> Splitter<X, Y> for Given {
    fn split(&self, _: &Dataset<X, Y>) -> Result<Splits> {
        Ok(self.0.clone())
    }
}

/// The splits of every kind of splitter.
pub fn every_splitter(data: &Table<usize>) -> Vec<Given> {
    let timed = data.clone().with_times(0..data.len() as i64).unwrap();
    let grouped = data.clone().with_groups((0..data.len()).map(|row| row / 8)).unwrap();
    let all = [
        KFold::new(2).repeats(2).split(data),
        KFold::new(3).split(&grouped),
        StratifiedKFold::new(3).split(data),
        HoldOut::new(0.3).split(data),
        HoldOut::latest(0.3).split(&timed),
        LeaveOneOut::new().split(&grouped),
        LeavePOut::new(2).split(&data.clone().with_groups((0..data.len()).map(|row| row / 10)).unwrap()),
        Bootstrap::new(2).split(data),
        three_interleaved_folds(data.len()).split(data),
        TimeSeriesSplit::new(2).split(&timed),
        PurgedKFold::with_label_ends(3, (0..data.len() as i64).map(|time| time + 2)).split(&timed),
    ];
    all.into_iter().map(|splits| Given(splits.unwrap())).collect()
}

/// Each candidate gets the same fold scores in a search as in the plain loop.
#[track_caller]
pub fn assert_search_is_plain<Y: Target, E: Estimator<Array2<f64>, Y> + Clone>(
    candidates: &[E],
    data: &Table<Y>,
    splits: &Given,
    scorer: impl Scorer<Y>,
    tolerance: f64,
) {
    let search = GridSearch::new(0..candidates.len(), |&index| candidates[index].clone(), splits, &scorer);
    for (row, candidate) in search.fit(data).unwrap().table().rows().iter().zip(candidates) {
        let plain = cross_val_score(&Plain(candidate.clone()), data, splits, &scorer).unwrap();
        assert_close(row.scores().unwrap().values(), plain.values(), tolerance);
    }
}

/// Giving one split's test rows another target changes none of that split's predictions.
#[track_caller]
pub fn assert_no_leak<Y: Target + PartialEq + std::fmt::Debug>(
    estimator: &impl Estimator<Array2<f64>, Y>,
    data: &Table<Y>,
    splits: &Given,
    other: Y,
) {
    let (split, mut first) = (splits.0.get(0).unwrap(), Splits::new(data.len()));
    let test = split.test();
    // Twice, since a shortcut may not trouble with a single split.
    (0..2).for_each(|_| first.push(split.train(), test.iter().copied()));
    let splits = &Given(first);
    let targets = data.y().iter().enumerate().map(|(row, y)| if test.contains(&row) { &other } else { y });
    let changed = data.with_y(targets.cloned()).unwrap();
    let [before, after] = [data, &changed].map(|data| cross_validate(estimator, data, splits).unwrap());
    assert_eq!(before.fold_predictions()[0], after.fold_predictions()[0]);
}

//! The checkers, on built-in and on broken code, and the leak audit.

#[path = "../common/mod.rs"]
mod common;

mod audit;
mod broken_estimators;
mod broken_steps;
mod built_in;
mod splitters;

use common::Noise;
use foldwise::ndarray::Array2;
use foldwise::prelude::*;

const ROWS: usize = 36;

/// Three columns in different units, and a noisy target that is linear in them.
fn numbers() -> Dataset<Array2<f64>, f64> {
    let mut noise = Noise(1);
    let x = noise.matrix(ROWS, 3) * foldwise::ndarray::array![1.0, 4.0, 0.5] + 20.0;
    let y: Vec<f64> = x.outer_iter().map(|row| row[0] + 0.3 * row[1] + noise.normal()).collect();
    Dataset::new(x, y).unwrap()
}

fn classes() -> Dataset<Array2<f64>, &'static str> {
    let data = numbers();
    data.with_y(data.y().iter().map(|&y| ["low", "middle", "high"][usize::from(y > 25.0) + usize::from(y > 26.5)]))
        .unwrap()
}

/// The data with times, with times and groups, with groups, and as it is.
fn layouts<X, Y>(data: Dataset<X, Y>) -> [Dataset<X, Y>; 4] {
    let grouped = data.clone().with_groups((0..ROWS).map(|row| row % 9)).unwrap();
    let timed = |data: &Dataset<X, Y>| data.clone().with_times((0..ROWS as i64).map(|row| row / 3)).unwrap();
    [timed(&data), timed(&grouped), grouped, data]
}

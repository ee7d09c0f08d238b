//! Least squares, ridge, the lasso and the elastic net.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod expanded;
mod optimality;
mod references;
mod shortcuts;
mod textbook;
mod units;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

type Table = Dataset<Array2<f64>, f64>;

/// Correlated columns in mixed units, and a noisy target that is linear in every other one.
fn table(seed: u64, rows: usize, columns: usize) -> Table {
    let mut noise = common::Noise(seed);
    let x = noise.matrix(rows, columns) + noise.matrix(rows, 1);
    let y: Vec<f64> = x.rows().into_iter().map(|row| row.iter().step_by(2).sum::<f64>() + noise.normal()).collect();
    let x = Array2::from_shape_fn(x.dim(), |(i, j)| (x[(i, j)] + 3.0) * [1.0, 30.0, 0.2][j % 3]);
    Dataset::new(x, y).unwrap()
}

/// Fuel economy against raw powers of horsepower.
fn auto(degree: usize) -> Table {
    let cars: Vec<(f64, f64)> = common::read_csv("tests/data/auto.csv");
    let x = Array2::from_shape_fn((cars.len(), degree), |(i, j)| (0..=j).fold(1.0, |power, _| power * cars[i].0));
    Dataset::new(x, cars.iter().map(|car| car.1)).unwrap()
}

/// The same rows with each feature changed, given its row, its column and its value.
fn changed(data: &Table, change: impl Fn(usize, usize, f64) -> f64) -> Table {
    data.with_x(Array2::from_shape_fn(data.x().dim(), |(i, j)| change(i, j, data.x()[(i, j)]))).unwrap()
}

type Fit = fn(&Table) -> Result<LinearModel>;

const FITS: [Fit; 4] = [
    |data| LinearRegression::new().fit(data),
    |data| Ridge::new(2.0).fit(data),
    |data| Lasso::new(0.05).fit(data),
    |data| ElasticNet::new(0.1, 0.4).fit(data),
];

//! Two trade-offs of bias against variance: a model's flexibility, and the number of folds.
//!
//! Run it with `cargo run --release --example bias_variance`.

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Data = Dataset<Array2<f64>, f64>;

const ROWS: usize = 60;

fn curve(x: &Array2<f64>) -> Array1<f64> {
    x.column(0).mapv(|x| (4.0 * x).sin())
}

/// The curve between -1 and 1, plus uniform noise of variance 1/12.
fn simulate(rows: usize, random: &mut ChaCha8Rng) -> Result<Data> {
    let mut centred = || random.next_u64() as f64 / u64::MAX as f64 - 0.5;
    let x = Array2::from_shape_simple_fn((rows, 1), || 2.0 * centred());
    Dataset::new(&x, curve(&x).mapv(|y| y + centred()))
}

fn flexibility(pool: &Data) -> Result<()> {
    println!("k-NN on {ROWS} rows: more neighbours trade variance for bias");
    let study = BiasVariance::new(HoldOut::rows(1000)).subsamples(ROWS);
    for k in [1, 3, 5, 10, 20, 40] {
        println!("k = {k:2}: {}", study.run_with_truth(&KnnRegressor::new(k), pool, curve)?);
    }
    Ok(())
}

fn number_of_folds(pool: &Data, random: &mut ChaCha8Rng) -> Result<()> {
    let model = KnnRegressor::new(5);
    let data_sets: Vec<Data> = (0..300).map(|_| simulate(ROWS, random)).collect::<Result<_>>()?;
    let true_error = |data| Mse.compute(pool.y(), &model.fit(data)?.predict(pool.x())?.to_vec());
    let truth: Array1<f64> = data_sets.iter().map(true_error).collect::<Result<_>>()?;
    let truth = truth.sum() / truth.len() as f64;

    println!("\nCross-validating 5-NN, whose expected error is {truth:.3}: few folds train on too few rows");
    println!("folds    bias      sd");
    for folds in [2, 3, 5, 10, 20, ROWS] {
        let estimate = |data| Ok(cross_val_score(&model, data, KFold::new(folds), Mse)?.mean());
        let estimates: Array1<f64> = data_sets.iter().map(estimate).collect::<Result<_>>()?;
        println!("{folds:5}  {:6.3}  {:6.3}", estimates.sum() / estimates.len() as f64 - truth, estimates.std(1.0));
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let pool = simulate(5000, &mut random)?;
    flexibility(&pool)?;
    number_of_folds(&pool, &mut random)
}

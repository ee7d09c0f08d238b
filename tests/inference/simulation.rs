//! Simulated tasks in which any model's true score is known. The coverage benchmark shares them.

use foldwise::ndarray::{Array2, ArrayBase, ArrayView1, Ix2, OwnedRepr};
use foldwise::prelude::*;

use crate::common::Noise;

/// `Array2<f64>` with its element type spelled out, without which a bound on `Estimator::Model` does not resolve.
pub type X = ArrayBase<OwnedRepr<f64>, Ix2, f64>;

/// A kind of target: the signal plus normal noise, or a class whose log odds are twice the signal.
pub trait Task: Copy + PartialEq + Send + Sync {
    fn scorer() -> impl Scorer<Self>;

    fn draw(signal: f64, noise: &mut Noise) -> Self;

    /// The score that this prediction has on average, at a point with this signal.
    fn expected_score(self, signal: f64) -> f64;
}

const NOISE_SD: f64 = 0.5;

impl Task for f64 {
    fn scorer() -> impl Scorer<f64> {
        Mse
    }

    fn draw(signal: f64, noise: &mut Noise) -> f64 {
        signal + NOISE_SD * noise.normal()
    }

    fn expected_score(self, signal: f64) -> f64 {
        (self - signal).powi(2) + NOISE_SD.powi(2)
    }
}

impl Task for bool {
    fn scorer() -> impl Scorer<bool> {
        Accuracy
    }

    fn draw(signal: f64, noise: &mut Noise) -> bool {
        noise.uniform() < true.expected_score(signal)
    }

    fn expected_score(self, signal: f64) -> f64 {
        1.0 / (1.0 + (if self { -2.0 } else { 2.0 } * signal).exp())
    }
}

fn signal(row: ArrayView1<'_, f64>) -> f64 {
    row.iter().map(|value| (2.0 * value).sin()).sum()
}

/// Two columns, uniform from -1 to 1.
pub fn uniform(rows: usize, noise: &mut Noise) -> X {
    Array2::from_shape_simple_fn((rows, 2), || 2.0 * noise.uniform() - 1.0)
}

pub fn draw<Y: Task>(rows: usize, noise: &mut Noise) -> Dataset<X, Y> {
    let x = uniform(rows, noise);
    let y: Vec<Y> = x.rows().into_iter().map(|row| Y::draw(signal(row), noise)).collect();
    Dataset::new(x, y).unwrap()
}

/// The model's score on endless new data. The noise is averaged out exactly, and the features on a
/// randomly shifted Fibonacci lattice, which is unbiased and far closer than as many random points.
pub fn true_score<Y: Task>(model: &impl Model<X, Y>, noise: &mut Noise) -> f64 {
    let (points, steps, shift) = (987, [1, 610], [noise.uniform(), noise.uniform()]);
    let place = |(point, axis): (usize, usize)| ((point * steps[axis]) as f64 / points as f64 + shift[axis]).fract();
    let x = Array2::from_shape_fn((points, 2), |index| 2.0 * place(index) - 1.0);
    let predicted = model.predict(&x).unwrap();
    predicted.iter().zip(x.rows()).map(|(y, row)| y.expected_score(signal(row))).sum::<f64>() / points as f64
}

//! What the test programs share.

#![allow(dead_code, reason = "each test program uses a part")]

use std::fmt::Debug;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Hides an estimator's shortcuts, so that every fold is a plain `fit` and `predict`.
pub struct Plain<E>(pub E);

impl<X, Y, E: Estimator<X, Y>> Estimator<X, Y> for Plain<E> {
    type Model = E::Model;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<E::Model> {
        self.0.fit(train)
    }

    fn uses_weights(&self) -> bool {
        self.0.uses_weights()
    }
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn column(values: impl IntoIterator<Item = f64>) -> Array2<f64> {
    values.into_iter().map(|value| [value]).collect::<Vec<_>>().into()
}

/// The rows of a CSV file, by its path from the repository's root.
pub fn read_csv<T: serde::de::DeserializeOwned>(path: &str) -> Vec<T> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The values that the script of this name in `tests/reference` stored.
pub fn reference<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&std::fs::read(format!("tests/reference/{name}.json")).unwrap()).unwrap()
}

/// Each value is within `tolerance` of the expected one, relative to the largest of those.
#[track_caller]
pub fn assert_close<'a>(
    actual: impl IntoIterator<Item = &'a f64>,
    expected: impl IntoIterator<Item = &'a f64>,
    tolerance: f64,
) {
    let (actual, expected): (Vec<f64>, Vec<f64>) =
        (actual.into_iter().copied().collect(), expected.into_iter().copied().collect());
    assert_eq!(actual.len(), expected.len());
    let slack = tolerance * expected.iter().fold(0.0, |largest, value| value.abs().max(largest));
    for (index, (actual, expected)) in actual.iter().zip(&expected).enumerate() {
        assert!((actual - expected).abs() <= slack, "at {index}: {actual} is not within {slack:e} of {expected}");
    }
}

/// The result is an error of this kind, whose message holds each of these parts.
#[track_caller]
pub fn assert_error<T: Debug>(result: Result<T>, kind: ErrorKind, parts: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "{part:?} is not in: {error}");
    }
}

/// A seeded source of test data: SplitMix64.
pub struct Noise(pub u64);

impl Noise {
    /// Uniform on `[0, 1)`.
    pub fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ (z >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.uniform() * bound as f64) as usize
    }

    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.uniform()).ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos()
    }

    pub fn matrix(&mut self, rows: usize, columns: usize) -> Array2<f64> {
        Array2::from_shape_simple_fn((rows, columns), || self.normal())
    }
}

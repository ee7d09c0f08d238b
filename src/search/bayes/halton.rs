//! A scrambled Halton sequence: however many of its first points are taken, they are evenly spread.

use super::domain::Point;
use crate::random::{Random, mix};

/// Digits are scrambled down to slices this wide, far finer than a million points can fill.
const FINEST: f64 = 1e-9;

pub(super) fn halton(index: usize, dimensions: usize, seed: u64) -> Point {
    let primes = (2..).filter(|&it: &usize| (2..=it.isqrt()).all(|factor| it % factor != 0));
    let coordinate = |base: usize| {
        // The same stream for every index, so that each place has one permutation of its digits.
        let mut random = Random::new(mix(seed, base as u64), 0);
        let mut digits: Vec<usize> = (0..base).collect();
        let (mut rest, mut width, mut position) = (index, 1.0, 0.0);
        while width > FINEST {
            random.shuffle(&mut digits);
            width /= base as f64;
            position += width * digits[rest % base] as f64;
            rest /= base;
        }
        position
    };
    primes.take(dimensions).map(coordinate).collect()
}

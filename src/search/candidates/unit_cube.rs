//! Points in the unit cube, one coordinate at a time.

use crate::order::order_of;
use crate::random::Random;

/// Independent draws.
pub(super) fn independent(count: usize, random: &mut Random) -> Vec<f64> {
    (0..count).map(|_| random.uniform()).collect()
}

/// One coordinate of a Latin hypercube: a point in each of `count` equal slices.
///
/// The slices are handed out in the order of a scrambled Halton sequence, which spreads the points
/// over pairs of coordinates too, where a random order would leave clumps.
pub(super) fn space_filling(count: usize, axis: usize, random: &mut Random) -> Vec<f64> {
    let base = (2..).filter(|&number: &usize| (2..number).all(|factor| number % factor != 0)).nth(axis).unwrap_or(2);
    // Each index with its digits reversed, and each place's digits permuted.
    let mut keys = vec![0u64; count];
    let mut place = 1usize;
    while place < count {
        let mut digits: Vec<u64> = (0..base as u64).collect();
        random.shuffle(&mut digits);
        keys.iter_mut().enumerate().for_each(|(index, key)| *key = *key * base as u64 + digits[index / place % base]);
        place = place.saturating_mul(base);
    }
    let order = order_of(count, &|a, b| keys[a].cmp(&keys[b]));
    let mut coordinates = vec![0.0; count];
    for (slice, index) in order.into_iter().enumerate() {
        coordinates[index] = (slice as f64 + random.uniform()) / count as f64;
    }
    coordinates
}

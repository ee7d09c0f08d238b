//! Each draw's random stream, and many uniform indices below one bound, several from each word.
//!
//! Multiplying a word by the bound `k` times gives the `k` digits, in base `bound`, of Lemire's
//! draw below `bound^k`. Rejecting on the last remainder, as he does, makes them exactly uniform.
//!
//! The words are SplitMix64's, started from the ChaCha stream, which on its own would take half the
//! time of a bootstrap of the mean.

use crate::random::{Random, mix};

/// SplitMix64's step: the odd number nearest to 2^64 over the golden ratio.
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// The random stream of one draw. It is unrelated to the streams of a splitter with the same seed,
/// or a permutation could mirror the shuffle behind the folds.
pub(super) fn stream(seed: u64, draw: usize) -> Random {
    Random::new(mix(seed, 1), draw as u64)
}

/// Fills `indices` with independent draws from `0..bound`. `bound` must be positive.
pub(super) fn fill_below(random: &mut Random, bound: usize, indices: &mut [usize]) {
    // The digits take at most 60 bits, so that at most one word in 16 is rejected.
    match usize::BITS - bound.leading_zeros() {
        0..=10 => fill_digits::<6>(random, bound as u64, indices),
        11..=15 => fill_digits::<4>(random, bound as u64, indices),
        16..=20 => fill_digits::<3>(random, bound as u64, indices),
        21..=30 => fill_digits::<2>(random, bound as u64, indices),
        _ => indices.fill_with(|| random.below(bound)),
    }
}

fn fill_digits<const DIGITS: usize>(random: &mut Random, bound: u64, indices: &mut [usize]) {
    let span = bound.pow(DIGITS as u32);
    let least_remainder = span.wrapping_neg() % span;
    let (chunks, rest) = indices.as_chunks_mut::<DIGITS>();
    let mut state = random.bits();
    for chunk in chunks {
        loop {
            state = state.wrapping_add(STEP);
            let mut remainder = mix(0, state);
            for index in &mut *chunk {
                let product = u128::from(remainder) * u128::from(bound);
                (*index, remainder) = ((product >> 64) as usize, product as u64);
            }
            if remainder >= least_remainder {
                break;
            }
        }
    }
    rest.fill_with(|| random.below(bound as usize));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_indices_are_uniform_and_independent_at_every_width() {
        for bound in [4, 1020, 32_764, 1_000_000, 1_000_000_000, 4_000_000_000] {
            let mut indices = vec![usize::MAX; 32_001];
            fill_below(&mut Random::new(1, 0), bound, &mut indices);
            let mut counts = [0.0; 16];
            for pair in indices.chunks_exact(2) {
                counts[pair[0] / (bound / 4) * 4 + pair[1] / (bound / 4)] += 1.0;
            }
            let chi_square: f64 = counts.iter().map(|count: &f64| (count - 1000.0).powi(2) / 1000.0).sum();
            // The 0.999 quantile with 15 degrees of freedom.
            assert!(chi_square < 37.7, "{bound}: {chi_square}");
            assert!(indices.iter().all(|&index| index < bound));
        }
    }
}

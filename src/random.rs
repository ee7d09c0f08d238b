//! Seeded draws and digests that are the same on every platform and in every release.
//!
//! Everything is built on the raw ChaCha stream, because `rand` changes its algorithms between
//! versions. Changing anything here changes users' splits.

use std::fmt::{self, Write};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The seed used where the caller gives none.
pub(crate) const DEFAULT_SEED: u64 = 0;

#[derive(Debug)]
pub(crate) struct Random(ChaCha8Rng);

impl Random {
    /// Streams of one seed are independent: use one for each repeat, draw or permutation.
    pub(crate) fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Self(generator)
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform on `0..bound`, by Lemire's multiply-and-reject method. `bound` must be positive.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        loop {
            let product = u128::from(self.bits()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as usize;
            }
        }
    }

    /// Uniform on `[0, 1)`.
    pub(crate) fn uniform(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Folds a word into a running digest, with SplitMix64's finaliser. It guards against accidents,
/// not against forgery.
#[inline]
pub(crate) fn mix(digest: u64, word: u64) -> u64 {
    let mut z = (digest.rotate_left(23) ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A digest of some text: FNV-1a over its bytes, then mixed.
pub(crate) fn digest_of(text: impl fmt::Display) -> u64 {
    struct Fnv(u64);

    impl fmt::Write for Fnv {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = text.bytes().fold(self.0, |state, byte| (state ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
            Ok(())
        }
    }

    let mut state = Fnv(0xcbf2_9ce4_8422_2325);
    let failed = write!(state, "{text}").is_err();
    mix(state.0, failed.into())
}

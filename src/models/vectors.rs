//! Plain loops, compiled for the widest vectors that the processor has.

pub(super) use crate::simd::vectorized;

/// No vector holds more numbers.
pub(super) const LANES: usize = 8;

/// The slices have one length. Each lane has its own sum, so the width of the vectors changes no bit.
pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    vectorized(
        #[inline(always)]
        || {
            // A copy, so that the sums stay in registers.
            let mut running = sums;
            for (left, right) in left.iter().zip(right) {
                for lane in 0..LANES {
                    running[lane] += left[lane] * right[lane];
                }
            }
            sums = running;
        },
    );
    sums.iter().sum::<f64>() + left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum::<f64>()
}

/// Adds `factor` times `values` to `sums`.
pub(super) fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    vectorized(
        #[inline(always)]
        move || {
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += factor * value;
            }
        },
    );
}

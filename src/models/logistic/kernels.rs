//! The vectorised inner loops: rows times a vector, a weighted sum of rows, and `exp`.

use pulp::{Arch, Simd, WithSimd};

use crate::models::vectors::LANES;

/// Rows handled together, so that their sums overlap in time. With 4, a pass over 18,000 × 50 took 20% longer.
const GROUP: usize = 8;

/// Sets `products[i]` to row `i` times `vector`.
pub(super) fn multiply_rows(rows: &[f64], vector: &[f64], products: &mut [f64]) {
    Arch::new().dispatch(MultiplyRows { rows, vector, products });
}

/// Adds `factors[i]` times row `i` to `sum`.
pub(super) fn add_rows(rows: &[f64], factors: &[f64], sum: &mut [f64]) {
    Arch::new().dispatch(AddRows { rows, factors, sum });
}

/// The first `N` rows, each as its whole vectors and a vector of its last values. That one overlaps
/// the others, which is much faster than a partial load.
#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, rows: &[f64], width: usize) -> ([&[S::f64s]; N], [S::f64s; N]) {
    let (mut heads, mut ends) = ([&[][..]; N], [simd.splat_f64s(0.0); N]);
    for index in 0..N {
        let row = &rows[index * width..][..width];
        heads[index] = &S::as_simd_f64s(row).0[..width / S::F64_LANES];
        ends[index] = S::as_simd_f64s(&row[width - S::F64_LANES..]).0[0];
    }
    (heads, ends)
}

struct MultiplyRows<'a> {
    rows: &'a [f64],
    vector: &'a [f64],
    products: &'a mut [f64],
}

impl MultiplyRows<'_> {
    /// `end` is the end of the vector, with zeros where it overlaps.
    #[inline(always)]
    fn group<S: Simd, const N: usize>(&mut self, simd: S, first: usize, end: S::f64s) {
        let width = self.vector.len();
        let (heads, mut sums) = load::<S, N>(simd, &self.rows[first * width..], width);
        for sum in &mut sums {
            *sum = simd.mul_f64s(*sum, end);
        }
        let factors = &S::as_simd_f64s(self.vector).0[..width / S::F64_LANES];
        for index in 0..factors.len() {
            for row in 0..N {
                sums[row] = simd.mul_add_e_f64s(heads[row][index], factors[index], sums[row]);
            }
        }
        for (product, sum) in self.products[first..first + N].iter_mut().zip(sums) {
            *product = simd.reduce_sum_f64s(sum);
        }
    }
}

impl WithSimd for MultiplyRows<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (count, width, lanes) = (self.products.len(), self.vector.len(), S::F64_LANES);
        if width < lanes || lanes > LANES {
            self.products.fill(0.0);
            for (product, row) in self.products.iter_mut().zip(self.rows.chunks_exact(width.max(1))) {
                *product = row.iter().zip(self.vector).map(|(value, factor)| value * factor).sum();
            }
            return;
        }
        let (mut end, rest) = ([0.0; LANES], width % lanes);
        end[lanes - rest..lanes].copy_from_slice(&self.vector[width - rest..]);
        let end = S::as_simd_f64s(&end).0[0];
        for group in 0..count / GROUP {
            self.group::<S, GROUP>(simd, group * GROUP, end);
        }
        for row in count - count % GROUP..count {
            self.group::<S, 1>(simd, row, end);
        }
    }
}

struct AddRows<'a> {
    rows: &'a [f64],
    factors: &'a [f64],
    sum: &'a mut [f64],
}

impl AddRows<'_> {
    /// The rows' ends are summed in `end`.
    #[inline(always)]
    fn group<S: Simd, const N: usize>(&mut self, simd: S, first: usize, end: &mut S::f64s) {
        let width = self.sum.len();
        let (heads, ends) = load::<S, N>(simd, &self.rows[first * width..], width);
        let (given, zero) = (&self.factors[first..][..N], simd.splat_f64s(0.0));
        // The group has its own sum of ends, so that it need not wait for the last group's.
        let (mut factors, mut own_end) = ([zero; N], zero);
        for row in 0..N {
            factors[row] = simd.splat_f64s(given[row]);
            own_end = simd.mul_add_e_f64s(ends[row], factors[row], own_end);
        }
        *end = simd.add_f64s(*end, own_end);
        let sums = &mut S::as_mut_simd_f64s(self.sum).0[..width / S::F64_LANES];
        for index in 0..sums.len() {
            let mut total = sums[index];
            for row in 0..N {
                total = simd.mul_add_e_f64s(heads[row][index], factors[row], total);
            }
            sums[index] = total;
        }
    }
}

impl WithSimd for AddRows<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (count, width, lanes) = (self.factors.len(), self.sum.len(), S::F64_LANES);
        if width < lanes || lanes > LANES {
            for (column, sum) in self.sum.iter_mut().enumerate() {
                let terms = self.rows.chunks_exact(width).zip(self.factors).map(|(row, factor)| row[column] * factor);
                *sum += terms.sum::<f64>();
            }
            return;
        }
        let mut end = simd.splat_f64s(0.0);
        for group in 0..count / GROUP {
            self.group::<S, GROUP>(simd, group * GROUP, &mut end);
        }
        for row in count - count % GROUP..count {
            self.group::<S, 1>(simd, row, &mut end);
        }
        let (mut ends, rest) = ([0.0; LANES], width % lanes);
        S::as_mut_simd_f64s(&mut ends).0[0] = end;
        self.sum[width - rest..].iter_mut().zip(&ends[lanes - rest..]).for_each(|(sum, end)| *sum += end);
    }
}

/// `exp(x)` for `x <= 0`, in a form that the compiler vectorises. It is 0 below -700.
#[inline(always)]
pub(super) fn exp_of_negative(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves its biased exponent in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64 + 1023.0;
    // ln 2 in two parts, the first short enough that its multiples are exact.
    const LN_2_HIGH: f64 = 0.693_145_751_953_125;
    const LN_2_LOW: f64 = 1.428_606_820_309_417_3e-6;

    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let twos = rounded - ROUNDER;
    let r = x - twos * LN_2_HIGH - twos * LN_2_LOW;
    let square = r * r;
    // The Taylor series to degree 13, as its even and its odd terms.
    let even = 1.0 / 40_320.0 + square * (1.0 / 3_628_800.0 + square * (1.0 / 479_001_600.0));
    let even = 1.0 + square * (1.0 / 2.0 + square * (1.0 / 24.0 + square * (1.0 / 720.0 + square * even)));
    let odd = 1.0 / 362_880.0 + square * (1.0 / 39_916_800.0 + square * (1.0 / 6_227_020_800.0));
    let odd = 1.0 + square * (1.0 / 6.0 + square * (1.0 / 120.0 + square * (1.0 / 5040.0 + square * odd)));
    let value = (even + r * odd) * f64::from_bits(rounded.to_bits() << 52);
    if x < -700.0 { 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_within_a_few_ulps_of_the_standard_one() {
        for x in (0..70_000).map(|step| f64::from(step) * -0.009_999) {
            assert!((exp_of_negative(x) / x.exp() - 1.0).abs() <= 3.0 * f64::EPSILON, "at {x}");
        }
        assert_eq!([0.0, -701.0, f64::NEG_INFINITY].map(exp_of_negative), [1.0, 0.0, 0.0]);
    }

    #[test]
    fn the_row_kernels_match_plain_loops_at_every_size() {
        let whole_numbers = |count: usize| (0..count).map(|i| (i * i % 23) as f64 - 9.0).collect::<Vec<_>>();
        for (count, width) in (0..18).flat_map(|count| (0..20).map(move |width| (count, width))) {
            let (rows, vector, factors) = (whole_numbers(count * width), whole_numbers(width), whole_numbers(count));
            let (mut products, mut sum) = (vec![1.0; count], vector.clone());
            let (mut plain_products, mut plain_sum) = (vec![0.0; count], vector.clone());
            for (index, value) in rows.iter().enumerate() {
                plain_products[index / width] += value * vector[index % width];
                plain_sum[index % width] += value * factors[index / width];
            }
            multiply_rows(&rows, &vector, &mut products);
            add_rows(&rows, &factors, &mut sum);
            assert_eq!((products, sum), (plain_products, plain_sum));
        }
    }
}

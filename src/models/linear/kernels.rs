//! The loops over every value of a block, in the widest vectors that the processor has.
//!
//! A block holds one row of data in each column, padded to a multiple of `LANES`. Each lane does
//! what a scalar loop would, in the same order, so the width of the vectors changes no bit.

use pulp::{Arch, Simd, WithSimd};

use crate::models::algebra::Matrix;

/// The weighted sum and the largest magnitude of each variable.
pub(super) fn survey(block: &Matrix, shares: &[f64]) -> (Vec<f64>, Vec<f64>) {
    struct Survey<'a>(&'a Matrix, &'a [f64]);

    impl WithSimd for Survey<'_> {
        type Output = (Vec<f64>, Vec<f64>);

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
            let Self(block, shares) = self;
            let (mut sums, mut largest) = (zeros(simd, block), zeros(simd, block));
            for (position, &share) in shares.iter().enumerate() {
                let (share, values) = (simd.splat_f64s(share), S::as_simd_f64s(block.col_as_slice(position)).0);
                for ((sum, largest), &value) in sums.iter_mut().zip(&mut largest).zip(values) {
                    *sum = simd.add_f64s(*sum, simd.mul_f64s(share, value));
                    *largest = simd.max_f64s(*largest, simd.abs_f64s(value));
                }
            }
            (scalars::<S>(&sums), scalars::<S>(&largest))
        }
    }

    Arch::new().dispatch(Survey(block, shares))
}

/// Replaces each value by `(value * per_unit - origin) * √share`, and gives each variable's weighted
/// sum and sum of squares about its origin. `per_unit` and `origins` are padded as the block is.
pub(super) fn centre(block: &mut Matrix, shares: &[f64], per_unit: &[f64], origins: &[f64]) -> (Vec<f64>, Vec<f64>) {
    struct Centre<'a>(&'a mut Matrix, [&'a [f64]; 3]);

    impl WithSimd for Centre<'_> {
        type Output = (Vec<f64>, Vec<f64>);

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
            let Self(block, [shares, per_unit, origins]) = self;
            let (per_unit, origins) = (S::as_simd_f64s(per_unit).0, S::as_simd_f64s(origins).0);
            let (mut sums, mut squares) = (zeros(simd, block), zeros(simd, block));
            for (position, share) in shares.iter().enumerate() {
                let root = simd.splat_f64s(share.sqrt());
                let values =
                    S::as_mut_simd_f64s(block.col_as_slice_mut(position)).0.iter_mut().zip(per_unit).zip(origins);
                for (((value, &per_unit), &origin), (sum, square)) in values.zip(sums.iter_mut().zip(&mut squares)) {
                    *value = simd.mul_f64s(simd.sub_f64s(simd.mul_f64s(*value, per_unit), origin), root);
                    *sum = simd.add_f64s(*sum, simd.mul_f64s(*value, root));
                    *square = simd.add_f64s(*square, simd.mul_f64s(*value, *value));
                }
            }
            (scalars::<S>(&sums), scalars::<S>(&squares))
        }
    }

    Arch::new().dispatch(Centre(block, [shares, per_unit, origins]))
}

/// Replaces each value by `(value * per_unit - origin - offset) * factor`, given in that order and
/// padded as the block is.
pub(super) fn standardize(block: &mut Matrix, terms: [&[f64]; 4]) {
    struct Standardize<'a>(&'a mut Matrix, [&'a [f64]; 4]);

    impl WithSimd for Standardize<'_> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            let Self(block, terms) = self;
            let [per_unit, origins, offsets, factors] = terms.map(|term| S::as_simd_f64s(term).0);
            for position in 0..block.ncols() {
                let values =
                    S::as_mut_simd_f64s(block.col_as_slice_mut(position)).0.iter_mut().zip(per_unit).zip(factors);
                for (((value, &per_unit), &factor), (&origin, &offset)) in values.zip(origins.iter().zip(offsets)) {
                    let centred = simd.sub_f64s(simd.sub_f64s(simd.mul_f64s(*value, per_unit), origin), offset);
                    *value = simd.mul_f64s(centred, factor);
                }
            }
        }
    }

    Arch::new().dispatch(Standardize(block, terms));
}

#[inline(always)]
fn zeros<S: Simd>(simd: S, block: &Matrix) -> Vec<S::f64s> {
    vec![simd.splat_f64s(0.0); block.nrows() / S::F64_LANES]
}

fn scalars<S: Simd>(vectors: &[S::f64s]) -> Vec<f64> {
    pulp::bytemuck::cast_slice(vectors).to_vec()
}

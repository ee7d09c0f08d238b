//! What each formula does with a term. It is all inlined into the kernel.

use pulp::Simd;

/// The base-2 logarithms to which [`Powers`] clamps each term: within the bound's allowance for
/// underflow, and low enough that the widest row's sum is finite.
const POWER_RANGE: [f32; 2] = [-100.0, 90.0];

/// The arithmetic of the `Formula` of the same name.
pub(super) trait Step: Copy {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, a: S::f32s, b: S::f32s) -> S::f32s {
        simd.add_f32s(a, b)
    }

    /// Takes one more term into a score.
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s;

    /// The score as a float.
    #[inline(always)]
    fn finish<S: Simd>(self, _: S, score: S::f32s) -> S::f32s {
        score
    }
}

#[derive(Clone, Copy)]
pub(super) struct Products;

impl Step for Products {
    #[inline(always)]
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s {
        simd.mul_add_e_f32s(query, value, score)
    }
}

#[derive(Clone, Copy)]
pub(super) struct SumOfSquares;

impl Step for SumOfSquares {
    #[inline(always)]
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s {
        let gap = simd.sub_f32s(query, value);
        simd.mul_add_e_f32s(gap, gap, score)
    }
}

#[derive(Clone, Copy)]
pub(super) struct SumOfGaps;

impl Step for SumOfGaps {
    #[inline(always)]
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s {
        simd.add_f32s(score, simd.abs_f32s(simd.sub_f32s(query, value)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct LargestGap;

impl Step for LargestGap {
    #[inline(always)]
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s {
        simd.max_f32s(score, simd.abs_f32s(simd.sub_f32s(query, value)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Powers(pub(super) f32);

impl Step for Powers {
    /// A float's bits are nearly linear in its logarithm, so scaling them about those of 1 raises it
    /// to a power. Their top 24 are moved into the mantissa of 2²³, where `f32` arithmetic works on them.
    #[inline(always)]
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s {
        const HOLDER: f32 = (1 << 23) as f32;
        const OCTAVE: f32 = (1 << 15) as f32;
        const ONE: f32 = HOLDER + 127.0 * OCTAVE;
        let (eight, one) = (simd.splat_u32s(8), simd.splat_f32s(ONE));
        let gap = simd.transmute_u32s_f32s(simd.abs_f32s(simd.sub_f32s(query, value)));
        let held = simd.or_u32s(simd.wrapping_dyn_shr_u32s(gap, eight), simd.splat_u32s(HOLDER.to_bits()));
        let logarithm = simd.sub_f32s(simd.transmute_f32s_u32s(held), one);
        let scaled = simd.mul_add_e_f32s(logarithm, simd.splat_f32s(self.0), one);
        let scaled = simd.max_f32s(scaled, simd.splat_f32s(ONE + POWER_RANGE[0] * OCTAVE));
        let scaled = simd.min_f32s(scaled, simd.splat_f32s(ONE + POWER_RANGE[1] * OCTAVE));
        let power = simd.wrapping_dyn_shl_u32s(simd.transmute_u32s_f32s(scaled), eight);
        simd.add_f32s(score, simd.transmute_f32s_u32s(power))
    }
}

//! Squared distances in 16-bit integers, of which x86 multiplies twice as many at once as of `f32`.
//!
//! The screen's arrays hold `f32`. Here their bits are a pair of coordinates, or an `i32` sum.

use std::f64::consts::SQRT_2;

use pulp::Simd;
use pulp::bytemuck::{cast, cast_slice, cast_slice_mut};

use super::steps::Step;

/// A score is half the square of a distance in steps, since `(|q|² + |x|²) / 2 - q·x` doubles no
/// coordinate. With this many steps a unit, that is the square of the distance in units.
const STEPS_A_UNIT: f64 = SQRT_2;

/// How far from the centre the farthest point is placed: 2¹³ steps, which leaves room for queries.
pub(super) const RADIUS: f64 = 8192.0 / STEPS_A_UNIT;

/// A query within this of the centre fits 16 bits, and scores under 2³⁰.
pub(super) const FARTHEST_QUERY: f64 = 3.9 * RADIUS;

/// A first term that makes every score higher than a real one, and overflows none.
pub(super) const BEYOND_EVERY_POINT: f32 = f32::from_bits(1 << 30);

/// Whether it beats `f32`. It saves a third of the kernel's time at 30 columns and a fifth at 8. It costs a
/// pass over the points, as much as 150 queries save, and at 256 columns its rounding lengthens a shortlist by 40%.
pub(super) fn pays(width: usize, queries: usize) -> bool {
    #[cfg(target_arch = "x86_64")]
    let has_instruction = pulp::x86::V3::is_available();
    #[cfg(not(target_arch = "x86_64"))]
    let has_instruction = false;
    has_instruction && (16..=128).contains(&width) && queries >= 256
}

/// Writes half the row's squared norm, and then its coordinates, times `sign`, in pairs.
#[inline]
pub(super) fn write_terms(placed: &[f64], sign: f64, terms: &mut [f32]) {
    // Adding this leaves the nearest integer in the low bits. Unlike `round`, it vectorises.
    const HOLDER: f64 = (3u64 << 51) as f64;
    let steps: &mut [i16] = cast_slice_mut(&mut terms[1..]);
    steps
        .iter_mut()
        .zip(placed)
        .for_each(|(step, value)| *step = (sign * STEPS_A_UNIT * value + HOLDER).to_bits() as i16);
    let square = steps.iter().fold(0i32, |sum, &step| sum.wrapping_add(i32::from(step).pow(2)));
    terms[0] = cast(square / 2);
}

#[derive(Clone, Copy)]
pub(super) struct Integers;

/// pulp has these instructions only on each set's own type. The test of the type is compiled away.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn as_set<T: Simd>(simd: impl Simd) -> Option<T> {
    (&simd as &dyn std::any::Any).downcast_ref().copied()
}

impl Step for Integers {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, a: S::f32s, b: S::f32s) -> S::f32s {
        cast(simd.add_u32s(cast(a), cast(b)))
    }

    #[inline(always)]
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s {
        #[cfg(target_arch = "x86_64")]
        if let Some(set) = as_set::<pulp::x86::V4>(simd) {
            return self.add(simd, score, cast(set.multiply_wrapping_add_adjacent_i16x32(cast(query), cast(value))));
        } else if let Some(set) = as_set::<pulp::x86::V3>(simd) {
            return self.add(simd, score, cast(set.multiply_wrapping_add_adjacent_i16x16(cast(query), cast(value))));
        }
        let (mut products, [low, high]) = ([query], cast_slice::<_, [i16; 2]>(&[value])[0].map(i32::from));
        for lane in cast_slice_mut::<_, i32>(&mut products) {
            let [first, second] = cast::<_, [i16; 2]>(*lane).map(i32::from);
            *lane = first * low + second * high;
        }
        self.add(simd, score, products[0])
    }

    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "only x86-64 has a way of its own"))]
    fn finish<S: Simd>(self, simd: S, score: S::f32s) -> S::f32s {
        #[cfg(target_arch = "x86_64")]
        if let Some(set) = as_set::<pulp::x86::V4>(simd) {
            return cast(set.convert_i32x16_to_f32x16(cast(score)));
        } else if let Some(set) = as_set::<pulp::x86::V3>(simd) {
            return cast(set.convert_i32x8_to_f32x8(cast(score)));
        }
        let mut score = [score];
        for lane in cast_slice_mut::<_, f32>(&mut score) {
            *lane = cast::<_, i32>(*lane) as f32;
        }
        score[0]
    }
}

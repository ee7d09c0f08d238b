//! The screen's inner loop. Each SIMD lane is a query, and the points stream past a tile at a time.
//!
//! Everything here is inlined, so that it is compiled for the instruction set that is dispatched to.

use pulp::bytemuck::cast_slice_mut;
use pulp::{Simd, WithSimd};

use super::Visit;
use super::bound::{Formula, Margin, POWER_RANGE};
use super::sieve::Sieve;
use super::tiles::{Strip, TILE, Tiles};
use crate::models::prefetch::prefetch_ahead_of;

/// Shortlists the points for some queries.
pub(super) struct Sweep<'a> {
    pub(super) formula: Formula,
    pub(super) tiles: &'a Tiles,
    pub(super) points: usize,
    /// Query after query: the term with which its scores start, and then each column.
    pub(super) terms: &'a [f32],
    /// One for each query, and at least one.
    pub(super) margins: &'a [Margin],
    pub(super) k: usize,
    pub(super) visit: Visit<'a>,
}

impl WithSimd for Sweep<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        match self.formula {
            Formula::Products => self.run(simd, Products),
            Formula::SumOfGaps => self.run(simd, SumOfGaps),
            Formula::LargestGap(_) => self.run(simd, LargestGap),
            Formula::Powers(p) => self.run(simd, Powers(p as f32)),
        }
    }
}

impl Sweep<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, step: impl Step) {
        let mut first = 0;
        while first < self.margins.len() {
            first += match (self.margins.len() - first).div_ceil(S::F32_LANES) {
                4.. if S::REGISTER_COUNT >= 32 => simd.vectorize(Pass::<_, 4> { sweep: self, step, first }),
                2.. => simd.vectorize(Pass::<_, 2> { sweep: self, step, first }),
                _ => simd.vectorize(Pass::<_, 1> { sweep: self, step, first }),
            };
        }
    }
}

/// One pass over the points, for the queries from `first` on that fill `VECTORS` vectors.
struct Pass<'s, 'a, T, const VECTORS: usize> {
    sweep: &'s mut Sweep<'a>,
    step: T,
    first: usize,
}

impl<T: Step, const VECTORS: usize> WithSimd for Pass<'_, '_, T, VECTORS> {
    /// The number of lanes.
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        let Self { sweep, step, first } = self;
        let (lanes, queries) = (S::F32_LANES, sweep.margins.len());
        let (zeros, terms) = ([simd.splat_f32s(0.0); VECTORS], sweep.terms.len() / queries);
        let (mut columns, mut growths, mut offsets) = (vec![zeros; terms], zeros, zeros);
        let transposed: &mut [f32] = cast_slice_mut(columns.as_flattened_mut());
        for lane in 0..VECTORS * lanes {
            // Spare lanes repeat the last query.
            let query = (first + lane).min(queries - 1);
            for (column, &term) in sweep.terms[query * terms..][..terms].iter().enumerate() {
                transposed[column * VECTORS * lanes + lane] = term;
            }
            cast_slice_mut::<_, f32>(&mut growths)[lane] = sweep.margins[query].growth;
            cast_slice_mut::<_, f32>(&mut offsets)[lane] = sweep.margins[query].offset;
        }
        let mut sieves: [Sieve<S>; VECTORS] =
            std::array::from_fn(|vector| Sieve::new(simd, sweep.k, sweep.points, growths[vector], offsets[vector]));

        for (index, tile) in sweep.tiles.iter().enumerate() {
            let scores = score(simd, step, &columns, tile);
            for vector in 0..VECTORS {
                sieves[vector].offer((index * TILE) as u32, scores[vector]);
            }
            for sieve in &mut sieves {
                sieve.make_room();
            }
        }

        for (sieve, start) in sieves.iter_mut().zip((first..queries).step_by(lanes)) {
            sieve.finish(lanes.min(queries - start), &mut |lane, shortlist| (sweep.visit)(start + lane, shortlist));
        }
        VECTORS * lanes
    }
}

#[inline(always)]
fn score<S: Simd, const VECTORS: usize>(
    simd: S,
    step: impl Step,
    queries: &[[S::f32s; VECTORS]],
    tile: &[Strip],
) -> [[S::f32s; TILE]; VECTORS] {
    let mut scores = [queries[0]; TILE];
    for (scores, &start) in scores.iter_mut().zip(&tile[0].values) {
        for score in scores {
            *score = simd.add_f32s(*score, simd.splat_f32s(start));
        }
    }
    for strip in &tile[1..] {
        prefetch_ahead_of(strip);
        let column = queries[strip.term as usize];
        for (scores, &value) in scores.iter_mut().zip(&strip.values) {
            for (score, &query) in scores.iter_mut().zip(&column) {
                *score = step.take(simd, *score, query, simd.splat_f32s(value));
            }
        }
    }
    // The caller indexes this copy, so that the running scores need no place in memory.
    std::array::from_fn(|vector| std::array::from_fn(|point| scores[point][vector]))
}

/// Takes one more column into a score, as a [`Formula`] of the same name says.
trait Step: Copy {
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s;
}

#[derive(Clone, Copy)]
struct Products;

impl Step for Products {
    #[inline(always)]
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s {
        simd.mul_add_e_f32s(query, value, score)
    }
}

#[derive(Clone, Copy)]
struct SumOfGaps;

impl Step for SumOfGaps {
    #[inline(always)]
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s {
        simd.add_f32s(score, simd.abs_f32s(simd.sub_f32s(query, value)))
    }
}

#[derive(Clone, Copy)]
struct LargestGap;

impl Step for LargestGap {
    #[inline(always)]
    fn take<S: Simd>(self, simd: S, score: S::f32s, query: S::f32s, value: S::f32s) -> S::f32s {
        simd.max_f32s(score, simd.abs_f32s(simd.sub_f32s(query, value)))
    }
}

#[derive(Clone, Copy)]
struct Powers(f32);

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

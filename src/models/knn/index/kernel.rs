//! The screen's inner loop. Each SIMD lane is a query, and the points stream past a tile at a time.
//!
//! Everything here is inlined, so that it is compiled for the instruction set that is dispatched to.

use pulp::bytemuck::cast_slice_mut;
use pulp::{Simd, WithSimd};

use super::bound::{Formula, Margin};
use super::integers::Integers;
use super::query::Visit;
use super::sieve::Sieve;
use super::steps::{LargestGap, Powers, Products, Step, SumOfGaps, SumOfSquares};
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
            Formula::Integers => self.run(simd, Integers),
            Formula::Products => self.run(simd, Products),
            Formula::SumOfSquares => self.run(simd, SumOfSquares),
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
            *score = step.add(simd, *score, simd.splat_f32s(start));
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
    let mut finished = [[scores[0][0]; TILE]; VECTORS];
    for (point, scores) in scores.iter().enumerate() {
        for (finished, &score) in finished.iter_mut().zip(scores) {
            finished[point] = step.finish(simd, score);
        }
    }
    finished
}

//! Keeping the low scores of one vector of queries, without a branch for each score.
//!
//! Most tiles are dropped whole, by their least score. The rest wait to be sifted point by point.
//! The scores that are kept are dealt into buckets, each of which remembers its least. If `k`
//! buckets are under some value then so are `k` points, and with several buckets for each of the
//! `k`, hardly any more.

use pulp::bytemuck::bytes_of;
use pulp::{Simd, WithSimd};

use super::bound::LARGEST_TRUSTED;
use super::query::Visit;
use super::tiles::TILE;

/// The tiles that are sifted at once. They stay in the nearest cache. With 2, a search took up to 15% longer.
const WAITING: usize = 8;

/// With 2, shortlists were a fifth longer; with 8, 7% shorter, but the search no quicker.
const BUCKETS_A_NEIGHBOUR: usize = 4;

/// The fewest new scores for which the cutoff is worked out again. From 128 to 1,024, times were within a fifth.
const BATCH: usize = 512;

/// The bit of a score to which the `k`-th least is found: one part in 2¹¹. One in 2⁷ made shortlists of
/// 1,000 columns a fifth longer.
const FINEST_BIT: u32 = 12;

pub(super) struct Sieve<S: Simd> {
    simd: S,
    k: usize,
    points: usize,
    growth: S::f32s,
    offset: S::f32s,
    /// A higher score is of no interest to its lane.
    cutoff: S::f32s,
    /// The first `waiting` are the scores of tiles that hold a point of interest to some lane.
    tiles: [[S::f32s; TILE]; WAITING],
    /// The first point of each.
    firsts: [u32; WAITING],
    waiting: usize,
    buckets: Vec<S::f32s>,
    /// The first `kept` are the scores of the points that are of interest to some lane.
    scores: Vec<S::f32s>,
    owners: Vec<u32>,
    kept: usize,
    /// How many of those are in the buckets.
    dealt: usize,
}

impl<S: Simd> Sieve<S> {
    /// `growth` and `offset` are those of each lane's [`Margin`](super::bound::Margin).
    #[inline(always)]
    pub(super) fn new(simd: S, k: usize, points: usize, growth: S::f32s, offset: S::f32s) -> Self {
        let cutoff = simd.splat_f32s(f32::INFINITY);
        let buckets = vec![cutoff; (BUCKETS_A_NEIGHBOUR * k).min(points)];
        let (scores, owners) = (Vec::new(), Vec::new());
        let (tiles, firsts) = ([[cutoff; TILE]; WAITING], [0; WAITING]);
        let mut sieve = Self {
            simd,
            k,
            points,
            growth,
            offset,
            cutoff,
            tiles,
            firsts,
            waiting: 0,
            buckets,
            scores,
            owners,
            kept: 0,
            dealt: 0,
        };
        sieve.reserve_a_batch();
        sieve
    }

    /// Takes the scores of the points from `first` on. Call [`make_room`](Self::make_room) after each.
    #[inline(always)]
    pub(super) fn offer(&mut self, first: u32, scores: [S::f32s; TILE]) {
        let least = scores[1..].iter().fold(scores[0], |least, &score| self.simd.min_f32s(least, score));
        // The remainder changes nothing, but spares a bounds check.
        let place = self.waiting % WAITING;
        (self.tiles[place], self.firsts[place]) = (scores, first);
        self.waiting += usize::from(lanes_within(self.simd, least, self.cutoff) != 0);
    }

    #[inline(always)]
    pub(super) fn make_room(&mut self) {
        if self.waiting == WAITING {
            self.sift(false);
        }
    }

    /// Gives `visit` the points that each of the first `lanes` lanes keeps, ascending.
    #[inline(always)]
    pub(super) fn finish(&mut self, lanes: usize, visit: Visit<'_>) {
        self.sift(true);
        let (mut shortlists, mut lengths) = (vec![0; S::F32_LANES * self.kept], [0; u32::BITS as usize]);
        for (&scores, &point) in self.scores[..self.kept].iter().zip(&self.owners) {
            let mut keepers = lanes_within(self.simd, scores, self.cutoff);
            while keepers != 0 && (point as usize) < self.points {
                let lane = keepers.trailing_zeros() as usize;
                shortlists[lane * self.kept + lengths[lane]] = point as usize;
                lengths[lane] += 1;
                keepers &= keepers - 1;
            }
        }
        (0..lanes).for_each(|lane| visit(lane, &shortlists[lane * self.kept..][..lengths[lane]]));
    }

    #[inline(always)]
    fn reserve_a_batch(&mut self) {
        let room = self.kept + BATCH.max(self.kept).max(4 * self.buckets.len()).min(self.points) + WAITING * TILE;
        self.scores.resize(room.max(self.scores.len()), self.cutoff);
        self.owners.resize(self.scores.len(), 0);
    }

    /// Kept out of line, so that it does not crowd the kernel's registers.
    #[inline(never)]
    fn sift(&mut self, is_last: bool) {
        self.simd.vectorize(Sift { sieve: self, is_last });
    }

    /// Moves the waiting scores that are of interest among the kept ones.
    #[inline(always)]
    fn keep_waiting(&mut self) {
        let (room, owners) =
            (&mut self.scores[self.kept..][..WAITING * TILE], &mut self.owners[self.kept..][..WAITING * TILE]);
        let (mut kept, cutoff) = (0, self.cutoff);
        for (scores, &first) in self.tiles[..self.waiting].iter().zip(&self.firsts) {
            for (point, &score) in scores.iter().enumerate() {
                (room[kept], owners[kept]) = (score, first + point as u32);
                kept += usize::from(lanes_within(self.simd, score, cutoff) != 0);
            }
        }
        (self.kept, self.waiting) = (self.kept + kept, 0);
    }

    /// Lowers the cutoff, and drops the scores that no lane then wants.
    #[inline(always)]
    fn tighten(&mut self) {
        let simd = self.simd;
        for scores in self.scores[self.dealt..self.kept].chunks(self.buckets.len()) {
            for (bucket, &score) in self.buckets.iter_mut().zip(scores) {
                *bucket = simd.min_f32s(*bucket, score);
            }
        }
        let kth = self.kth_bucket();
        let is_trusted = simd.less_than_f32s(kth, simd.splat_f32s(LARGEST_TRUSTED));
        let cutoff = simd.select_f32s(is_trusted, simd.mul_add_e_f32s(kth, self.growth, self.offset), self.cutoff);

        let (scores, owners) = (&mut self.scores[..self.kept], &mut self.owners[..self.kept]);
        let mut kept = 0;
        for index in 0..scores.len() {
            let score = scores[index];
            (scores[kept], owners[kept]) = (score, owners[index]);
            kept += usize::from(lanes_within(simd, score, cutoff) != 0);
        }
        (self.cutoff, self.kept, self.dealt) = (cutoff, kept, kept);
    }

    /// In each lane, a value that `k` buckets are under, built from its highest bit down.
    #[inline(always)]
    fn kth_bucket(&self) -> S::f32s {
        let simd = self.simd;
        let (zero, one, k) = (simd.splat_u32s(0), simd.splat_u32s(1), simd.splat_u32s(self.k as u32));
        let mut too_low = zero;
        for bit in (FINEST_BIT..31).rev() {
            let trial = simd.or_u32s(too_low, simd.splat_u32s(1 << bit));
            let mut under = zero;
            for &bucket in &self.buckets {
                let is_under = simd.less_than_f32s(bucket, simd.transmute_f32s_u32s(trial));
                under = simd.add_u32s(under, simd.select_u32s(is_under, one, zero));
            }
            too_low = simd.select_u32s(simd.less_than_u32s(under, k), trial, too_low);
        }
        let largest = simd.splat_u32s(LARGEST_TRUSTED.to_bits());
        simd.transmute_f32s_u32s(simd.min_u32s(simd.add_u32s(too_low, simd.splat_u32s(1 << FINEST_BIT)), largest))
    }
}

/// Keeps the waiting scores, and tightens if they are the last or leave no room for more.
struct Sift<'a, S: Simd> {
    sieve: &'a mut Sieve<S>,
    is_last: bool,
}

impl<S: Simd> WithSimd for Sift<'_, S> {
    type Output = ();

    #[inline(always)]
    fn with_simd<T: Simd>(self, _: T) {
        let Self { sieve, is_last } = self;
        sieve.keep_waiting();
        if is_last {
            sieve.tighten();
        } else if sieve.kept + WAITING * TILE > sieve.scores.len() {
            sieve.tighten();
            sieve.reserve_a_batch();
        }
    }
}

/// One bit for each lane whose score is at most its cutoff.
#[inline(always)]
fn lanes_within<S: Simd>(simd: S, scores: S::f32s, cutoff: S::f32s) -> u32 {
    let mask = simd.less_than_or_equal_f32s(scores, cutoff);
    match *bytes_of(&mask) {
        // AVX-512 has a bit for each lane already; other masks have a word.
        [low, high] => u32::from(u16::from_le_bytes([low, high])),
        ref bytes => {
            let mut bits = 0;
            for lane in 0..S::F32_LANES {
                bits |= u32::from(bytes[lane * bytes.len() / S::F32_LANES] != 0) << lane;
            }
            bits
        }
    }
}

//! One query's nearest rows, ranked by exact distance in tiers of ties.

use std::ops::Range;

use super::distance::Metric;
use super::points::{Points, Remainder, Vote};
use super::training::{Features, Training};
use crate::models::prefetch::prefetch;

/// The share of a distance or a tally that long sums may have lost, such as those behind a scaler's
/// standard deviations.
pub(super) const SUMMING_ERROR: f64 = 1e-11;

/// The rounding bound within which one query's distances are tied.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tolerance {
    epsilon: f64,
    /// The query's distance from the origin.
    pub(super) size: f64,
}

impl Tolerance {
    /// A scaler rounds each value twice, which moves a distance `d` by up to `ε (2 size + d)`, and
    /// two distances may move apart. The cap keeps a huge column on which rows agree from tying them all.
    #[inline]
    pub(super) fn at(self, distance: f64) -> f64 {
        let rounding = 4.0 * self.epsilon * (self.size + distance);
        SUMMING_ERROR * distance + rounding.min(self.epsilon.sqrt() * distance)
    }

    /// No distance is tied with one that is more than this many times as large. It leaves room for
    /// the rounding of the distances themselves.
    pub(super) fn widest_ratio(epsilon: f64) -> f64 {
        1.0 + 2.0 * epsilon.sqrt()
    }
}

/// Rows at one distance.
#[derive(Debug, Clone)]
pub(super) struct Tier {
    pub(super) distance: f64,
    /// The places that its rows take, counting from the nearest row.
    pub(super) places: Range<usize>,
    pub(super) votes: Range<usize>,
}

/// The training rows as one split sees them.
pub(super) struct Space {
    pub(super) metric: Metric,
    /// The most by which the metric can change the ratio of two of the index's distances.
    pub(super) distortion: f64,
    /// The row that the split's scaler maps to zeros.
    pub(super) origin: Vec<f64>,
    /// The points that have lost rows, ascending.
    pub(super) remainders: Vec<Remainder>,
}

impl Space {
    /// With every row, and no scaler.
    pub(super) fn whole(metric: Metric) -> Self {
        Self { origin: vec![0.0; metric.factors.len()], metric, distortion: 1.0, remainders: Vec::new() }
    }

    #[inline]
    fn voters<'a>(&'a self, points: &'a Points, point: usize) -> (usize, &'a [Vote]) {
        match self.remainders.binary_search_by_key(&point, |remainder| remainder.point) {
            Ok(index) => (self.remainders[index].rows, &self.remainders[index].votes),
            Err(_) => points.voters(point),
        }
    }
}

/// A distance and a point in one integer, which sorts quickly: by distance, and then by point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(u128);

impl Ranked {
    fn new(distance: f64, point: usize) -> Self {
        Self(u128::from(distance.to_bits()) << 64 | point as u128)
    }

    fn distance(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    fn point(self) -> usize {
        self.0 as usize
    }
}

/// It is reused from query to query.
#[derive(Default)]
pub(super) struct Neighbourhood {
    /// Nearest first, up to and including the whole tier of the `k`-th row.
    pub(super) tiers: Vec<Tier>,
    pub(super) votes: Vec<Vote>,
    pub(super) tolerance: Tolerance,
    ranked: Vec<Ranked>,
    distances: Vec<u64>,
}

impl Neighbourhood {
    /// `shortlist` must hold the points of the `k` nearest rows, and every point tied with those.
    pub(super) fn gather(
        &mut self,
        (training, points): (&Training<'_>, &Points),
        space: &Space,
        query: &[f64],
        shortlist: &[usize],
        k: usize,
    ) {
        self.tolerance = Tolerance { epsilon: training.epsilon, size: space.metric.between(query, &space.origin) };
        self.ranked.clear();
        let (x, metric, ranked) = (&training.x, &space.metric, &mut self.ranked);
        pulp::Arch::new().dispatch(Measure { x, points, metric, query, shortlist, ranked });

        let enough = k + space.remainders.len();
        if self.ranked.len() > 2 * enough {
            // Selecting in a copy keeps the points of a huge tie in order, which makes sorting them quick.
            self.distances.clear();
            self.distances.extend(self.ranked.iter().map(|ranked| ranked.distance().to_bits()));
            let last = f64::from_bits(*self.distances.select_nth_unstable(enough - 1).1);
            let reach = last + self.tolerance.at(last);
            self.ranked.retain(|ranked| ranked.distance() <= reach);
            self.ranked.sort();
        } else {
            self.ranked.sort_unstable();
        }
        self.cut_into_tiers(points, space, k);
    }

    /// Each tier is measured from its nearest row, so that the tiers are the same for every `k`.
    fn cut_into_tiers(&mut self, points: &Points, space: &Space, k: usize) {
        self.tiers.clear();
        self.votes.clear();
        let (mut places, mut reach) = (0, f64::NEG_INFINITY);
        for ranked in &self.ranked {
            let (distance, (rows, votes)) = (ranked.distance(), space.voters(points, ranked.point()));
            if distance > reach && places >= k {
                break;
            }
            if rows == 0 {
                continue;
            }
            let (first_place, first_vote) = (places, self.votes.len());
            votes.iter().for_each(|&vote| self.votes.push(vote));
            places += rows;
            match self.tiers.last_mut() {
                Some(tier) if distance <= reach => (tier.places.end, tier.votes.end) = (places, self.votes.len()),
                _ => {
                    reach = distance + self.tolerance.at(distance);
                    let (places, votes) = (first_place..places, first_vote..self.votes.len());
                    self.tiers.push(Tier { distance, places, votes });
                }
            }
        }
    }

    /// The least distance above 0 among the ranked points.
    pub(super) fn nearest_apart(&self) -> Option<f64> {
        self.ranked.iter().map(|ranked| ranked.distance()).find(|&distance| distance > 0.0)
    }
}

/// The exact distances, compiled for each instruction set.
struct Measure<'a> {
    x: &'a Features<'a>,
    points: &'a Points,
    metric: &'a Metric,
    query: &'a [f64],
    shortlist: &'a [usize],
    ranked: &'a mut Vec<Ranked>,
}

impl pulp::WithSimd for Measure<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        const FETCHED_AT_ONCE: usize = 32;
        let Self { x, points, metric, query, shortlist, ranked } = self;
        let sparse = points.sparse.as_ref().map(|rows| (rows, rows.encode(query)));
        for shortlist in shortlist.chunks(FETCHED_AT_ONCE) {
            for &point in shortlist {
                match &sparse {
                    Some((rows, _)) => prefetch(rows.row(point)),
                    None => prefetch(x.row(points.rows[point])),
                }
            }
            for &point in shortlist {
                prefetch(points.voters(point).1);
            }
            for &point in shortlist {
                let distance = match &sparse {
                    Some((rows, query)) => metric.norm(rows.gaps(query, point, &metric.factors)),
                    None => metric.between(query, x.row(points.rows[point])),
                };
                ranked.push(Ranked::new(distance, point));
            }
        }
    }
}

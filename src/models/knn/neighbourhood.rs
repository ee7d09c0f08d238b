//! One query's nearest rows, ranked by exact distance in tiers of ties.

use std::ops::Range;

use super::distance::Metric;
use super::points::{Points, Vote};
use super::questions::Questions;
use super::resolution::is_resolved;
use super::space::Space;
use super::training::{Features, Training};
use crate::models::prefetch::prefetch;

/// The share of a distance or a tally that long sums may have lost, such as those behind a scaler's
/// standard deviations. It is 45,000 roundings, and a hundredth of what shortcuts may differ by.
pub(super) const SUMMING_ERROR: f64 = 1e-11;

/// The points whose rows are asked for before any is read. At 1 KiB each at most, they fit the nearest cache.
const FETCHED_AT_ONCE: usize = 32;

/// The rounding bound within which one query's distances are tied.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tolerance {
    epsilon: f64,
    /// The query's distance from the origin.
    size: f64,
}

impl Tolerance {
    /// A scaler rounds each value twice, which moves a distance `d` by up to `ε (2 size + d)`, and
    /// two distances may move apart. The cap keeps a huge column on which rows agree from tying them all.
    #[inline]
    pub(super) fn at(self, distance: f64) -> f64 {
        let rounding = 4.0 * self.epsilon * (self.size + distance);
        SUMMING_ERROR * distance + rounding.min(self.epsilon.sqrt() * distance)
    }

    /// The farthest distance in a tier that starts at this one.
    #[inline]
    fn reach(self, distance: f64) -> f64 {
        distance + self.at(distance)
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
    last_tier: Vec<Ranked>,
}

impl Neighbourhood {
    /// `shortlist` must hold the points of the `k` nearest rows, and every point tied with those.
    /// `None` if the space cannot tell them apart.
    pub(super) fn gather(
        &mut self,
        (training, points): (&Training<'_>, &Points),
        space: &Space,
        query: &[f64],
        shortlist: &[usize],
        questions: Questions<'_>,
    ) -> Option<()> {
        self.tolerance = Tolerance { epsilon: training.epsilon, size: space.metric.between(query, &space.origin) };
        self.measure((&training.x, points), &space.metric, query, shortlist);
        if !space.remainders.is_empty() {
            self.ranked.retain(|ranked| space.voters(points, ranked.point()).0 > 0);
        }
        let distances = self.ranked.iter().map(|ranked| ranked.distance());
        if space.stands_for_scaler && !is_resolved(distances, self.tolerance.size, questions) {
            return None;
        }
        let k = questions.largest_k();
        // Selecting first pays only if it leaves much less to sort. The 2 is not tuned.
        if self.ranked.len() > 2 * k {
            self.keep_and_sort_the_nearest(k);
        } else {
            self.ranked.sort_unstable();
        }
        self.cut_into_tiers(points, space, k);
        Some(())
    }

    fn measure(&mut self, (x, points): (&Features<'_>, &Points), metric: &Metric, query: &[f64], shortlist: &[usize]) {
        self.ranked.clear();
        let sparse = points.sparse.as_ref().map(|rows| (rows, rows.encode(query)));
        for shortlist in shortlist.chunks(FETCHED_AT_ONCE) {
            // Each round asks for what the one before has located.
            shortlist.iter().for_each(|&point| points.prefetch(point));
            for &point in shortlist {
                prefetch(points.voters(point).1);
                match &sparse {
                    Some((rows, _)) => prefetch(rows.row(point)),
                    None => prefetch(x.row(points.rows[point])),
                }
            }
            self.ranked.extend(shortlist.iter().map(|&point| {
                let distance = match &sparse {
                    Some((rows, query)) => metric.norm(rows.gaps(query, point, &metric.factors)),
                    None => metric.between(query, x.row(points.rows[point])),
                };
                Ranked::new(distance, point)
            }));
        }
    }

    /// Keeps the tiers of the `k` nearest points. The last of them may hold thousands, so it is not
    /// sorted: its points all take its distance.
    fn keep_and_sort_the_nearest(&mut self, k: usize) {
        let Self { tolerance, ranked, distances, last_tier, .. } = self;
        distances.clear();
        distances.extend(ranked.iter().map(|ranked| ranked.distance().to_bits()));
        distances.select_nth_unstable(k - 1);
        distances[..k].sort_unstable();
        let start_of_tier =
            |start: f64, distance: f64| if distance > tolerance.reach(start) { distance } else { start };
        let start = distances[..k].iter().copied().map(f64::from_bits).reduce(start_of_tier).unwrap_or_default();

        let span = start..=tolerance.reach(start);
        let tied = ranked.iter().filter(|ranked| span.contains(&ranked.distance()));
        last_tier.extend(tied.map(|ranked| Ranked::new(start, ranked.point())));
        ranked.retain(|ranked| ranked.distance() < start);
        ranked.sort_unstable();
        ranked.append(last_tier);
    }

    /// Each tier is measured from its nearest row and lists its votes by point, so that tiers and
    /// their sums are the same for every `k`.
    fn cut_into_tiers(&mut self, points: &Points, space: &Space, k: usize) {
        self.tiers.clear();
        self.votes.clear();
        let (mut places, mut rest) = (0, &mut self.ranked[..]);
        while places < k {
            let distance = rest[0].distance();
            let reach = self.tolerance.reach(distance);
            let size = 1 + rest[1..].iter().take_while(|ranked| ranked.distance() <= reach).count();
            let (tier, farther) = rest.split_at_mut(size);
            tier.sort_unstable_by_key(|ranked| ranked.point());
            let (first_place, first_vote) = (places, self.votes.len());
            for ranked in tier {
                let (rows, votes) = space.voters(points, ranked.point());
                votes.iter().for_each(|&vote| self.votes.push(vote));
                places += rows;
            }
            self.tiers.push(Tier { distance, places: first_place..places, votes: first_vote..self.votes.len() });
            rest = farther;
        }
    }
}

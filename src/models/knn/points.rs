//! The distinct training rows and their votes. A million copies of a row cost a query no more than one.

use std::ops::Range;

use super::sparse::SparseRows;
use super::training::{Targets, Training};
use crate::random::mix;
use crate::stats::{binary_unit, largest_magnitude};

/// Weights are centred on 1 and held within this factor of it, so that no tally overflows or vanishes.
const WEIGHT_RANGE: f64 = 1e280;

/// What the rows of one class at one point add to a tally.
#[derive(Debug, Clone, Copy)]
pub(super) struct Vote {
    pub(super) class: usize,
    pub(super) weight: f64,
    /// The weighted sum of a regression's targets, in [`Points::target_unit`].
    pub(super) sum: f64,
}

#[derive(Debug, Clone)]
struct Point {
    members: Range<usize>,
    votes: Range<usize>,
}

/// What is left of a point once some of its rows are held out.
pub(super) struct Remainder {
    pub(super) point: usize,
    pub(super) rows: usize,
    pub(super) votes: Vec<Vote>,
}

/// In the order of their hashes, so that no sum depends on the order of the rows.
#[derive(Debug, Clone)]
pub(super) struct Points {
    /// One training row for each point.
    pub(super) rows: Vec<usize>,
    /// The same rows, if they are sparse.
    pub(super) sparse: Option<SparseRows>,
    pub(super) target_unit: f64,
    weight_unit: f64,
    points: Vec<Point>,
    /// The training rows, by point and then by target and weight.
    members: Vec<usize>,
    votes: Vec<Vote>,
}

impl Points {
    pub(super) fn new(training: &Training<'_>) -> Self {
        let x = &training.x;
        let bits = |row: usize| x.row(row).iter().map(|value| value.to_bits());
        let mut hashed: Vec<(u64, usize)> = (0..x.rows).map(|row| (hash(x.row(row)), row)).collect();
        hashed.sort_unstable_by_key(|&(hash, _)| hash);
        for same in hashed.chunk_by_mut(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
            same.sort_unstable_by_key(|&(_, row)| training.vote_key(row));
            // Rows that differ may share a hash.
            same.sort_by(|a, b| bits(a.1).cmp(bits(b.1)));
        }

        let (weight_unit, target_unit) = units(training);
        let (mut rows, mut points) = (Vec::with_capacity(x.rows), Vec::with_capacity(x.rows));
        let (mut members, mut votes) = (Vec::with_capacity(x.rows), Vec::with_capacity(x.rows));
        for copies in hashed.chunk_by(|a, b| a.0 == b.0 && bits(a.1).eq(bits(b.1))) {
            let (first_member, first_vote) = (members.len(), votes.len());
            members.extend(copies.iter().map(|&(_, row)| row));
            add_votes(training, members[first_member..].iter().copied(), (weight_unit, target_unit), &mut votes);
            rows.push(copies[0].1);
            points.push(Point { members: first_member..members.len(), votes: first_vote..votes.len() });
        }
        Self { sparse: SparseRows::new(x, &rows), rows, target_unit, weight_unit, points, members, votes }
    }

    /// The number of rows at a point, and their votes.
    #[inline]
    pub(super) fn voters(&self, point: usize) -> (usize, &[Vote]) {
        let Point { members, votes } = &self.points[point];
        (members.len(), &self.votes[votes.clone()])
    }

    pub(super) fn point_of_each_row(&self) -> Vec<usize> {
        let mut points = vec![0; self.members.len()];
        for (index, point) in self.points.iter().enumerate() {
            self.members[point.members.clone()].iter().for_each(|&row| points[row] = index);
        }
        points
    }

    /// The point without the rows `held_out`, which are ascending. It is summed afresh: subtracting
    /// would leave a trace of the held-out targets in the rounding.
    pub(super) fn remainder(&self, training: &Training<'_>, point: usize, held_out: &[usize]) -> Remainder {
        let members = &self.members[self.points[point].members.clone()];
        let (mut rows, mut votes) = (0, Vec::new());
        let left = members.iter().copied().filter(|row| held_out.binary_search(row).is_err()).inspect(|_| rows += 1);
        add_votes(training, left, (self.weight_unit, self.target_unit), &mut votes);
        Remainder { point, rows, votes }
    }
}

fn hash(row: &[f64]) -> u64 {
    let step = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    // Four chains of multiplications overlap in time.
    let (fours, rest) = row.as_chunks::<4>();
    let chains = fours.iter().fold([0; 4], |chains, four| std::array::from_fn(|i| step(chains[i], four[i].to_bits())));
    mix(chains.into_iter().chain(rest.iter().map(|value| value.to_bits())).fold(0, step), 0)
}

/// Powers of two to divide the weights and the targets by. Their products then stay below
/// `WEIGHT_RANGE`, and as far from underflow as they can be.
fn units(training: &Training<'_>) -> (f64, f64) {
    let weights = training.weights.as_deref().unwrap_or(&[1.0]);
    let (least, most) = weights.iter().fold((f64::MAX, 0.0), |(least, most), w| (w.min(least), w.max(most)));
    let weight_unit = binary_unit(least.sqrt() * most.sqrt());
    let largest = match &training.targets {
        Targets::Numbers(numbers) => largest_magnitude(numbers),
        Targets::Classes { .. } => 1.0,
    };
    (weight_unit, binary_unit(largest * ((most / weight_unit).clamp(1.0, WEIGHT_RANGE) / WEIGHT_RANGE)))
}

/// Adds one vote for each run of rows of one class.
fn add_votes(training: &Training<'_>, rows: impl Iterator<Item = usize>, units: (f64, f64), votes: &mut Vec<Vote>) {
    let (per_weight, per_target) = (1.0 / units.0, 1.0 / units.1);
    let mut open: Option<Vote> = None;
    for row in rows {
        let weight = (training.weight_of(row) * per_weight).clamp(1.0 / WEIGHT_RANGE, WEIGHT_RANGE);
        let (class, sum) = match &training.targets {
            Targets::Classes { codes, .. } => (codes[row], 0.0),
            Targets::Numbers(numbers) => (0, numbers[row] * per_target * weight),
        };
        match &mut open {
            Some(vote) if vote.class == class => (vote.weight, vote.sum) = (vote.weight + weight, vote.sum + sum),
            _ => votes.extend(open.replace(Vote { class, weight, sum })),
        }
    }
    votes.extend(open);
}

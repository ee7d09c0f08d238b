//! The distinct training rows and their votes. A million copies of a row cost a query no more than one.

use pulp::bytemuck::cast_slice;

use super::sparse::SparseRows;
use super::training::{Targets, Training};
use crate::models::prefetch::prefetch;
use crate::random::mix;
use crate::stats::{binary_unit, largest_magnitude};

/// Weights are centred on 1 and held within this factor of it, so that no tally overflows or vanishes:
/// 28 digits of `f64`'s range are left for counts of rows.
const WEIGHT_RANGE: f64 = 1e280;

/// What the rows of one class at one point add to a tally.
#[derive(Debug, Clone, Copy)]
pub(super) struct Vote {
    pub(super) class: usize,
    pub(super) weight: f64,
    /// The weighted sum of a regression's targets, in [`Points::target_unit`].
    pub(super) sum: f64,
}

/// Where a point's members and votes start, and those of the point before it end.
#[derive(Debug, Clone, Copy, Default)]
struct Start {
    member: usize,
    vote: usize,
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
    units: Units,
    starts: Vec<Start>,
    /// The training rows, by point and then by target and weight.
    members: Vec<usize>,
    votes: Vec<Vote>,
}

impl Points {
    pub(super) fn new(training: &Training<'_>) -> Self {
        let x = &training.x;
        let bits = |row: usize| cast_slice::<f64, u64>(x.row(row));
        let mut hashed: Vec<(u64, usize)> = (0..x.rows).map(|row| (hash(x.row(row)), row)).collect();
        hashed.sort_unstable_by_key(|&(hash, _)| hash);
        for same in hashed.chunk_by_mut(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
            same.sort_unstable_by_key(|&(_, row)| training.vote_key(row));
            // Rows that differ may share a hash.
            if same.iter().any(|&(_, row)| bits(row) != bits(same[0].1)) {
                same.sort_by_key(|&(_, row)| bits(row));
            }
        }

        let mut points = Self::with_capacity(x.rows, Units::new(training));
        for copies in hashed.chunk_by(|a, b| a.0 == b.0 && bits(a.1) == bits(b.1)) {
            points.push(training, copies.iter().map(|&(_, row)| row));
        }
        points.sparse = SparseRows::new(x, &points.rows);
        points
    }

    /// The points that these rows alone would make.
    pub(super) fn of_rows(&self, training: &Training<'_>, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut points = Self::with_capacity(self.members.len(), self.units);
        let mut kept = Vec::new();
        for point in 0..self.rows.len() {
            if points.push(training, self.members(point).iter().copied().filter(|&row| is_kept(row))) {
                kept.push(point);
            }
        }
        points.sparse = self.sparse.as_ref().map(|sparse| sparse.select(&kept));
        points
    }

    fn with_capacity(rows: usize, units: Units) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(Start::default());
        let (rows, members, votes) = (Vec::with_capacity(rows), Vec::with_capacity(rows), Vec::with_capacity(rows));
        Self { rows, sparse: None, units, starts, members, votes }
    }

    /// Adds a point with these equal rows, if there are any.
    #[inline]
    fn push(&mut self, training: &Training<'_>, rows: impl Iterator<Item = usize>) -> bool {
        let first = self.members.len();
        self.members.extend(rows);
        let Some(&row) = self.members.get(first) else { return false };
        add_votes(training, self.members[first..].iter().copied(), self.units, &mut self.votes);
        self.rows.push(row);
        self.starts.push(Start { member: self.members.len(), vote: self.votes.len() });
        true
    }

    pub(super) fn target_unit(&self) -> f64 {
        1.0 / self.units.per_target
    }

    fn members(&self, point: usize) -> &[usize] {
        &self.members[self.starts[point].member..self.starts[point + 1].member]
    }

    /// Asks early for what locates a point's row and votes.
    #[inline(always)]
    pub(super) fn prefetch(&self, point: usize) {
        prefetch(&self.rows[point..=point]);
        prefetch(&self.starts[point..point + 2]);
    }

    /// The number of rows at a point, and their votes.
    #[inline]
    pub(super) fn voters(&self, point: usize) -> (usize, &[Vote]) {
        let (start, end) = (self.starts[point], self.starts[point + 1]);
        (end.member - start.member, &self.votes[start.vote..end.vote])
    }

    pub(super) fn point_of_each_row(&self) -> Vec<usize> {
        let mut points = vec![0; self.members.len()];
        for point in 0..self.rows.len() {
            self.members(point).iter().for_each(|&row| points[row] = point);
        }
        points
    }

    /// The point without the rows `held_out`, which are ascending. It is summed afresh: subtracting
    /// would leave a trace of the held-out targets in the rounding.
    pub(super) fn remainder(&self, training: &Training<'_>, point: usize, held_out: &[usize]) -> Remainder {
        let members = self.members(point);
        let (mut rows, mut votes) = (0, Vec::new());
        let left = members.iter().copied().filter(|row| held_out.binary_search(row).is_err()).inspect(|_| rows += 1);
        add_votes(training, left, self.units, &mut votes);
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

/// Powers of two to multiply the weights and the targets by. Their products then stay below
/// `WEIGHT_RANGE`, and as far from underflow as they can be.
#[derive(Debug, Clone, Copy)]
struct Units {
    per_weight: f64,
    per_target: f64,
}

impl Units {
    fn new(training: &Training<'_>) -> Self {
        let weights = training.weights.as_deref().unwrap_or(&[1.0]);
        let (least, most) = weights.iter().fold((f64::MAX, 0.0), |(least, most), w| (w.min(least), w.max(most)));
        let weight_unit = binary_unit(least.sqrt() * most.sqrt());
        let largest = match &training.targets {
            Targets::Numbers(numbers) => largest_magnitude(numbers),
            Targets::Classes { .. } => 1.0,
        };
        let target_unit = binary_unit(largest * ((most / weight_unit).clamp(1.0, WEIGHT_RANGE) / WEIGHT_RANGE));
        Self { per_weight: 1.0 / weight_unit, per_target: 1.0 / target_unit }
    }
}

/// Adds one vote for each run of rows of one class.
#[inline]
fn add_votes(training: &Training<'_>, rows: impl Iterator<Item = usize>, units: Units, votes: &mut Vec<Vote>) {
    let Units { per_weight, per_target } = units;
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

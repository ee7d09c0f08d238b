//! Scoring every point roughly, in `f32`, and keeping those that the rounding bound cannot rule out.

use pulp::Arch;

use super::bound::{Formula, LARGEST_COORDINATE, MOST_COLUMNS, Margin};
use super::kernel::{Sweep, TILE};
use super::{BLOCK, Query, Visit};
use crate::models::knn::distance::Metric;
use crate::models::knn::prefetch::prefetch;
use crate::models::knn::training::Features;
use crate::stats::binary_unit;

/// Within these, the rounding of a subnormal difference is less than the bound allows for underflow,
/// and a difference that overflows would have been clamped anyway.
const UNIT_RANGE: [f64; 2] = [f64::MIN_POSITIVE * (1u64 << 60) as f64, f64::MAX / LARGEST_COORDINATE];

/// Places rows round 0 at a distance near 1, where `f32` keeps the most of their digits. Medians
/// keep outliers from moving it.
#[derive(Debug, Clone)]
struct Frame {
    centre: Vec<f64>,
    factors: Vec<f64>,
    per_unit: f64,
}

impl Frame {
    fn new(x: &Features<'_>, rows: &[usize], metric: &Metric) -> Self {
        let sample = x.sample(rows);
        let centre = sample.median_row();
        let spread = sample.median(|row| metric.largest_gap(row, &centre));
        let unit = binary_unit((2.0 * spread).clamp(UNIT_RANGE[0], UNIT_RANGE[1]));
        Self { centre, factors: metric.factors.clone(), per_unit: 1.0 / unit }
    }

    #[inline]
    fn place(&self, row: &[f64], placed: &mut [f64]) {
        for (((placed, value), centre), factor) in placed.iter_mut().zip(row).zip(&self.centre).zip(&self.factors) {
            *placed = ((value - centre) * factor * self.per_unit).clamp(-LARGEST_COORDINATE, LARGEST_COORDINATE);
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Screen {
    formula: Formula,
    frame: Frame,
    points: usize,
    /// Tile after tile: the terms with which its points' scores start, and then each column.
    tiles: Vec<[f32; TILE]>,
}

impl Screen {
    pub(super) fn can_hold(points: usize, width: usize) -> bool {
        points < u32::MAX as usize - TILE && width <= MOST_COLUMNS
    }

    pub(super) fn new(x: &Features<'_>, rows: &[usize], metric: &Metric) -> Self {
        let (formula, frame) = (Formula::new(metric.distance), Frame::new(x, rows, metric));
        let mut tiles = vec![[0.0; TILE]; rows.len().div_ceil(TILE) * (1 + x.width)];
        let mut placed = vec![0.0; x.width];
        let mut upcoming = rows.iter().skip(2 * TILE);
        for (tile, rows) in tiles.chunks_exact_mut(1 + x.width).zip(rows.chunks(TILE)) {
            upcoming.by_ref().take(TILE).for_each(|&row| prefetch(x.row(row)));
            // The last tile's spare places are infinitely far.
            tile[0] = [f32::INFINITY; TILE];
            for (place, &row) in rows.iter().enumerate() {
                frame.place(x.row(row), &mut placed);
                tile[0][place] = first_term(formula, &placed);
                tile[1..].iter_mut().zip(&placed).for_each(|(column, &value)| column[place] = value as f32);
            }
        }
        Self { formula, frame, points: rows.len(), tiles }
    }

    pub(super) fn search(&self, arch: Arch, queries: &[Query<'_>], k: usize, visit: Visit<'_>) {
        let Self { formula, ref frame, points, ref tiles } = *self;
        let multiple = if formula == Formula::Products { -2.0 } else { 1.0 };
        let mut placed = vec![0.0; frame.centre.len()];
        for (block, queries) in queries.chunks(BLOCK).enumerate() {
            let mut terms = Vec::with_capacity(queries.len() * (1 + placed.len()));
            let prepare = |query: &Query<'_>| {
                frame.place(query.row, &mut placed);
                terms.push(first_term(formula, &placed));
                terms.extend(placed.iter().map(|&value| multiple * value as f32));
                formula.margin(&placed, query.stretch)
            };
            let margins: Vec<Margin> = queries.iter().map(prepare).collect();
            let visit = &mut |position, shortlist: &[usize]| visit(block * BLOCK + position, shortlist);
            arch.dispatch(Sweep { formula, tiles, points, terms: &terms, margins: &margins, k, visit });
        }
    }
}

#[inline]
fn first_term(formula: Formula, placed: &[f64]) -> f32 {
    if formula == Formula::Products { placed.iter().map(|value| value * value).sum::<f64>() as f32 } else { 0.0 }
}

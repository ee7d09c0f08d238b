//! Scoring every point roughly, in `f32`, and keeping those that the rounding bound cannot rule out.

use ndarray::aview1;
use pulp::Arch;

use super::bound::{Formula, LARGEST_COORDINATE, MOST_COLUMNS, Margin};
use super::kernel::{Sweep, TILE};
use super::{BLOCK, Query, Visit};
use crate::models::knn::distance::Metric;
use crate::models::knn::training::Features;
use crate::models::prefetch::prefetch;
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
    /// Each point's terms. Points that are infinitely far fill up the last tile.
    tiles: Vec<f32>,
}

impl Screen {
    pub(super) fn can_hold(points: usize, width: usize) -> bool {
        points < u32::MAX as usize - TILE && width <= MOST_COLUMNS
    }

    pub(super) fn new(x: &Features<'_>, rows: &[usize], metric: &Metric) -> Self {
        let (formula, frame) = (Formula::new(metric.distance), Frame::new(x, rows, metric));
        let places = rows.len().next_multiple_of(TILE);
        let (mut tiles, mut placed) = (Vec::with_capacity(places * (1 + x.width)), vec![0.0; x.width]);
        for (point, &row) in rows.iter().enumerate() {
            if let Some(&later) = rows.get(point + 8) {
                prefetch(x.row(later));
            }
            frame.place(x.row(row), &mut placed);
            append_terms(formula, &placed, 1.0, &mut tiles);
        }
        for _ in rows.len()..places {
            tiles.push(f32::INFINITY);
            tiles.resize(tiles.len() + x.width, 0.0);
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
                append_terms(formula, &placed, multiple, &mut terms);
                formula.margin(&placed, query.stretch)
            };
            let margins: Vec<Margin> = queries.iter().map(prepare).collect();
            let visit = &mut |position, shortlist: &[usize]| visit(block * BLOCK + position, shortlist);
            arch.dispatch(Sweep { formula, tiles, points, terms: &terms, margins: &margins, k, visit });
        }
    }
}

/// Appends the term with which a row's scores start, and then a multiple of each column.
#[inline]
fn append_terms(formula: Formula, placed: &[f64], multiple: f32, terms: &mut Vec<f32>) {
    terms.push(if formula == Formula::Products { aview1(placed).dot(&aview1(placed)) as f32 } else { 0.0 });
    terms.extend(placed.iter().map(|&value| multiple * value as f32));
}

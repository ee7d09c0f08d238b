//! Scoring every point roughly, in `f32`, and keeping those that the rounding bound cannot rule out.

use ndarray::aview1;
use pulp::Arch;

use super::bound::{Formula, LARGEST_COORDINATE, MOST_COLUMNS, Margin};
use super::kernel::Sweep;
use super::tiles::{TILE, Tiles};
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
    tiles: Tiles,
}

impl Screen {
    pub(super) fn can_hold(points: usize, width: usize) -> bool {
        points < u32::MAX as usize - TILE && width <= MOST_COLUMNS
    }

    pub(super) fn new(x: &Features<'_>, rows: &[usize], metric: &Metric) -> Self {
        let (formula, frame) = (Formula::new(metric.distance), Frame::new(x, rows, metric));
        let mut placed = vec![0.0; x.width];
        let tiles = Tiles::new(formula, rows.len(), 1 + x.width, |point, terms| {
            if let Some(&later) = rows.get(point + 8) {
                prefetch(x.row(later));
            }
            frame.place(x.row(rows[point]), &mut placed);
            write_terms(formula, &placed, 1.0, terms);
        });
        Self { formula, frame, points: rows.len(), tiles }
    }

    pub(super) fn search(&self, arch: Arch, queries: &[Query<'_>], k: usize, visit: Visit<'_>) {
        let Self { formula, ref frame, points, ref tiles } = *self;
        let multiple = if formula == Formula::Products { -2.0 } else { 1.0 };
        let mut placed = vec![0.0; frame.centre.len()];
        for (block, queries) in queries.chunks(BLOCK).enumerate() {
            let mut terms = vec![0.0; queries.len() * (1 + placed.len())];
            let rows = queries.iter().zip(terms.chunks_exact_mut(1 + placed.len()));
            let prepare = |(query, terms): (&Query<'_>, &mut [f32])| {
                frame.place(query.row, &mut placed);
                write_terms(formula, &placed, multiple, terms);
                formula.margin(&placed, query.stretch)
            };
            let margins: Vec<Margin> = rows.map(prepare).collect();
            let visit = &mut |position, shortlist: &[usize]| visit(block * BLOCK + position, shortlist);
            arch.dispatch(Sweep { formula, tiles, points, terms: &terms, margins: &margins, k, visit });
        }
    }
}

/// Writes the term with which a row's scores start, and then a multiple of each column.
#[inline]
fn write_terms(formula: Formula, placed: &[f64], multiple: f32, terms: &mut [f32]) {
    terms[0] = if formula == Formula::Products { aview1(placed).dot(&aview1(placed)) as f32 } else { 0.0 };
    terms[1..].iter_mut().zip(placed).for_each(|(term, &value)| *term = multiple * value as f32);
}

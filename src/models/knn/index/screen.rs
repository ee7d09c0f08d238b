//! Scoring every point roughly, and keeping those that the rounding bound cannot rule out.

use ndarray::aview1;
use pulp::Arch;

use super::bound::{Formula, LARGEST_COORDINATE, MOST_COLUMNS, Margin};
use super::integers::{self, RADIUS};
use super::kernel::Sweep;
use super::query::{BLOCK, Query, Visit};
use super::tiles::{TILE, Tiles};
use crate::models::knn::distance::Metric;
use crate::models::knn::training::{Features, Sample};
use crate::models::prefetch::prefetch;
use crate::stats::binary_unit;

/// Within these, the rounding of a subnormal difference is less than the bound allows for underflow,
/// and a difference that overflows would have been clamped anyway.
const UNIT_RANGE: [f64; 2] = [f64::MIN_POSITIVE * (1u64 << 60) as f64, f64::MAX / LARGEST_COORDINATE];

/// A formula is fit for the data if its margin is under this share of the squared distance between
/// any two sampled rows. Both are estimates for 30 normal columns, where the count of rows within `d` grows as
/// about `d²⁰`: a shortlist then costs as much more as the formula saves.
const MOST_BLUR_OF_INTEGERS: f64 = 0.02;
const MOST_BLUR_OF_PRODUCTS: f64 = 0.25;

/// Places rows round 0 at a distance near 1, where `f32` keeps the most of their digits. Medians
/// keep outliers from moving it.
#[derive(Debug, Clone)]
struct Frame {
    centre: Vec<f64>,
    factors: Vec<f64>,
    per_unit: f64,
}

impl Frame {
    fn new(sample: &Sample<'_>, metric: &Metric) -> Self {
        let centre = sample.median_row();
        let spread = sample.median(|row| metric.largest_gap(row, &centre));
        let unit = binary_unit((2.0 * spread).clamp(UNIT_RANGE[0], UNIT_RANGE[1]));
        Self { centre, factors: metric.factors.clone(), per_unit: 1.0 / unit }
    }

    /// The same centre, in the unit that puts the farthest row at the integers' radius.
    fn for_integers(&self, x: &Features<'_>, metric: &Metric) -> Option<Self> {
        let radius = (0..x.rows).map(|row| metric.between(x.row(row), &self.centre)).fold(0.0, f64::max);
        (UNIT_RANGE[0]..UNIT_RANGE[1]).contains(&radius).then(|| Self { per_unit: RADIUS / radius, ..self.clone() })
    }

    /// Whether the margin of a Euclidean `formula` exceeds this `share` of the squared distance between
    /// two sampled rows, as in a cluster far from the centre. Shortlists would hold much of the cluster.
    fn blurs(&self, formula: Formula, share: f64, sample: &Sample<'_>, metric: &Metric) -> bool {
        let (rows, mut placed) = (sample.rows(), vec![0.0; self.centre.len()]);
        (1..rows.len()).any(|index| {
            self.place(rows[index], &mut placed);
            let least = (f64::from(formula.margin(&placed, 1.0).offset) / share).sqrt() / self.per_unit;
            rows[..index].iter().any(|other| metric.between(rows[index], other) < least)
        })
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
    pub(super) formula: Formula,
    frame: Frame,
    points: usize,
    tiles: Tiles,
}

impl Screen {
    pub(super) fn can_hold(points: usize, width: usize) -> bool {
        points < u32::MAX as usize - TILE && width <= MOST_COLUMNS
    }

    pub(super) fn new(x: &Features<'_>, rows: &[usize], metric: &Metric, tries_integers: bool) -> Self {
        let (formula, sample) = (Formula::new(metric.distance), x.sample(rows));
        let frame = Frame::new(&sample, metric);
        let grid = (formula == Formula::Products && tries_integers).then(|| frame.for_integers(x, metric)).flatten();
        let (formula, frame) = match grid {
            Some(grid) if !grid.blurs(Formula::Integers, MOST_BLUR_OF_INTEGERS, &sample, metric) => {
                (Formula::Integers, grid)
            }
            _ if formula == Formula::Products && frame.blurs(formula, MOST_BLUR_OF_PRODUCTS, &sample, metric) => {
                (Formula::SumOfSquares, frame)
            }
            _ => (formula, frame),
        };
        let mut placed = vec![0.0; x.width];
        let tiles = Tiles::new(formula, rows.len(), term_count(formula, x.width), |point, terms| {
            // How far ahead to fetch is a choice, not tuned.
            if let Some(&later) = rows.get(point + 8) {
                prefetch(x.row(later));
            }
            frame.place(x.row(rows[point]), &mut placed);
            write_terms(formula, &placed, false, terms);
        });
        Self { formula, frame, points: rows.len(), tiles }
    }

    pub(super) fn search(&self, arch: Arch, queries: &[Query<'_>], k: usize, visit: Visit<'_>) {
        let Self { formula, ref frame, points, ref tiles } = *self;
        let count = term_count(formula, frame.centre.len());
        let mut placed = vec![0.0; frame.centre.len()];
        for (block, queries) in queries.chunks(BLOCK).enumerate() {
            let mut terms = vec![0.0; queries.len() * count];
            let rows = queries.iter().zip(terms.chunks_exact_mut(count));
            let prepare = |(query, terms): (&Query<'_>, &mut [f32])| {
                frame.place(query.row, &mut placed);
                write_terms(formula, &placed, true, terms);
                formula.margin(&placed, query.stretch)
            };
            let margins: Vec<Margin> = rows.map(prepare).collect();
            let visit = &mut |position, shortlist: &[usize]| visit(block * BLOCK + position, shortlist);
            arch.dispatch(Sweep { formula, tiles, points, terms: &terms, margins: &margins, k, visit });
        }
    }
}

fn term_count(formula: Formula, width: usize) -> usize {
    1 + if formula == Formula::Integers { width.div_ceil(2) } else { width }
}

/// Writes the term with which a row's scores start, and then a multiple of each column.
#[inline]
fn write_terms(formula: Formula, placed: &[f64], is_query: bool, terms: &mut [f32]) {
    let multiple;
    (terms[0], multiple) = match formula {
        Formula::Integers => return integers::write_terms(placed, if is_query { -1.0 } else { 1.0 }, terms),
        Formula::Products => (aview1(placed).dot(&aview1(placed)) as f32, if is_query { -2.0 } else { 1.0 }),
        _ => (0.0, 1.0),
    };
    terms[1..].iter_mut().zip(placed).for_each(|(term, &value)| *term = multiple * value as f32);
}

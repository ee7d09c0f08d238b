//! One split's view of the training rows: its scale, and the rows that it holds out.

use super::distance::Metric;
use super::points::{Points, Remainder, Vote};

/// One split's scaler.
pub(super) struct Scale {
    pub(super) means: Vec<f64>,
    pub(super) factors: Vec<f64>,
    /// The largest ratio of a factor to that of the index, over the smallest.
    pub(super) distortion: f64,
}

pub(super) fn scaled(row: &[f64], means: &[f64], factors: &[f64]) -> impl Iterator<Item = f64> {
    row.iter().zip(means).zip(factors).map(|((value, mean), factor)| (value - mean) * factor)
}

/// The training rows as one split sees them.
pub(super) struct Space {
    pub(super) metric: Metric,
    /// The most by which the metric can change the ratio of two of the index's distances.
    pub(super) distortion: f64,
    /// The row that the split's scaler maps to zeros.
    pub(super) origin: Vec<f64>,
    /// Whether the answers must be those after a real scaler.
    pub(super) stands_for_scaler: bool,
    /// The points that have lost rows, ascending.
    pub(super) remainders: Vec<Remainder>,
}

impl Space {
    /// With every row, and no scaler.
    pub(super) fn whole(metric: Metric) -> Self {
        let origin = vec![0.0; metric.factors.len()];
        Self { metric, distortion: 1.0, origin, stands_for_scaler: false, remainders: Vec::new() }
    }

    #[inline]
    pub(super) fn voters<'a>(&'a self, points: &'a Points, point: usize) -> (usize, &'a [Vote]) {
        match self.remainders.binary_search_by_key(&point, |remainder| remainder.point) {
            Ok(index) => (self.remainders[index].rows, &self.remainders[index].votes),
            Err(_) => points.voters(point),
        }
    }
}

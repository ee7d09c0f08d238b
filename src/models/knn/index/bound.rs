//! How far a screen's `f32` score can be from the truth.
//!
//! A score stands for `d^p`, where `d` is the distance between a query `q` and a point, both
//! centred and rescaled. Each formula has `low d^p - slack <= score <= high d^p + slack`. So if `k`
//! points score at most `t`, every point within `stretch` times the `k`-th distance scores at most
//! `(t + slack) stretch^p high / low + slack`.
//!
//! The point's own size is at most `|q| + d`, so the bounds depend on the query alone, and an
//! outlier among the points widens none of them.

use super::integers::{FARTHEST_QUERY, RADIUS};
use crate::models::knn::Distance;

/// Coordinates are clamped to this, so that no score overflows. Clamping only brings rows nearer,
/// so it keeps the upper bound.
pub(super) const LARGEST_COORDINATE: f64 = (1u64 << 40) as f64;

/// The lower bound holds for scores under this. A clamped point scores more, as does a clamped power.
pub(super) const LARGEST_TRUSTED: f32 = (1u64 << 37) as f32;

/// The widest rows for which the rounding stays a small share of a score: under 1%.
pub(super) const MOST_COLUMNS: usize = 1 << 17;

/// With a larger `p`, powers leave `f32`'s range, and the largest gap is a close bound. Below it,
/// powers were 8 times as quick at `p` = 3.
const LARGEST_POWER: f64 = 16.0;

/// The most by which one `f32` operation changes a value, as a share of it.
const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;

/// More than a term can lose by underflow, or gain by being clamped.
const UNDERFLOW: f64 = 1.0 / (1u128 << 99) as f64;

/// Reading a float's bits as its base-2 logarithm, or the reverse, errs by less than this: the
/// largest gap between `log2(1 + x)` and `x` on [0, 1] is 0.0861.
const LOGARITHM_ERROR: f64 = 0.087;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Formula {
    /// `|q|² + |x|² - 2 q·x`.
    Products,
    /// The same, exactly, for rows rounded to a grid.
    Integers,
    /// Twice the work of `Products`, but it tells near rows apart that are far from the centre.
    SumOfSquares,
    SumOfGaps,
    /// It stands for a Minkowski distance with this `p`, which is up to `width^(1/p)` times as large.
    LargestGap(f64),
    /// The sum of the gaps to this power, each taken roughly.
    Powers(f64),
}

/// A query keeps the points that score at most `t growth + offset`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Margin {
    pub(super) growth: f32,
    pub(super) offset: f32,
}

impl Formula {
    pub(super) fn new(distance: Distance) -> Self {
        match distance {
            Distance::Euclidean => Self::Products,
            Distance::Manhattan => Self::SumOfGaps,
            Distance::Chebyshev => Self::LargestGap(f64::INFINITY),
            Distance::Minkowski(p) if p > LARGEST_POWER => Self::LargestGap(p),
            Distance::Minkowski(p) => Self::Powers(p),
        }
    }

    /// `query` is centred and rescaled.
    pub(super) fn margin(self, query: &[f64], stretch: f64) -> Margin {
        let (width, size) = (query.len() as f64, query.iter().map(|value| value.abs()).sum::<f64>());
        // One rounding a column, and a few for the inputs, the norms and the margin itself.
        let error = 1.01 * (width + 8.0) * ROUNDING;
        let ratio = |error: f64| (1.0 + error) / (1.0 - error);
        // Rounding the inputs moves a distance by up to this, and by a share of itself.
        let shift = 3.0 * ROUNDING * size;
        let square: f64 = query.iter().map(|value| value * value).sum();
        // For any share a, (d ± s)² is within a d² + (1 + 1/a) s² of d².
        let squared = |shift: f64, share: f64| {
            (ratio(error) * ratio(share) * stretch * stretch, 1.01 * (1.0 + 1.0 / share) * shift * shift)
        };
        let (growth, slack) = match self {
            // The terms' sizes sum to at most (|q| + |x|)², which is at most 8 |q|² + 2 d².
            Self::Products => (ratio(2.0 * error) * stretch * stretch, 8.0 * error * square),
            // By estimate, this share lengthens a shortlist by half, and serves clusters up to a million deviations apart.
            Self::SumOfSquares => squared(2.01 * ROUNDING * square.sqrt(), 0.025),
            Self::Integers if square > FARTHEST_QUERY * FARTHEST_QUERY => return Margin::EVERYTHING,
            // A gap is off by a step at most, whose square is 1/2, and halving the norms loses 1.
            // The share is the best for a neighbour at half the radius.
            Self::Integers => squared((0.5 * width + 1.0).sqrt(), (2.0 * width).sqrt() / RADIUS),
            Self::SumOfGaps => (ratio(error) * stretch, shift),
            Self::LargestGap(p) => (ratio(error) * stretch * width.powf(1.0 / p), shift),
            // Either the shift is under 1% of the distance, or both are under 101 shifts.
            Self::Powers(p) => {
                let roughness = (LOGARITHM_ERROR * (p + 1.0)).exp2();
                (ratio(error) * roughness * (ratio(0.011) * stretch).powf(p), 2.0 * (101.0 * shift).powf(p))
            }
        };
        let offset = (slack + width * UNDERFLOW) * (growth + 1.0);
        // A query that is nearly clamped itself could be near a clamped point.
        let is_trusted = size < LARGEST_COORDINATE / 4.0 && growth < f64::from(LARGEST_TRUSTED);
        if is_trusted { Margin { growth: growth as f32, offset: offset as f32 } } else { Margin::EVERYTHING }
    }
}

impl Margin {
    const EVERYTHING: Self = Self { growth: 1.0, offset: f32::INFINITY };
}

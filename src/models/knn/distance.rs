//! The distances, computed from exact differences and safe from overflow and underflow.

use crate::error::{Result, ensure};

/// How far apart two rows are. Columns count in their own units, so scale them first.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[2.0, 2.0], [3.0, 0.0]], ["diagonal", "straight"])?;
/// let nearest = |distance| KnnClassifier::new(1).distance(distance).fit(&data)?.predict(&array![[0.0, 0.0]]);
/// assert_eq!(nearest(Distance::Euclidean)?[0], "diagonal");
/// assert_eq!(nearest(Distance::Manhattan)?[0], "straight");
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Distance {
    /// The root of the sum of squared differences.
    #[default]
    Euclidean,
    /// The sum of absolute differences.
    Manhattan,
    /// The largest absolute difference.
    Chebyshev,
    /// The `p`-th root of the sum of absolute differences to the power `p`, which is at least 1.
    Minkowski(f64),
}

impl Distance {
    pub(super) fn check(self) -> Result<()> {
        if let Self::Minkowski(p) = self {
            ensure!(p >= 1.0, InvalidSetting, "Minkowski's p = {p} gives no distance; use a p of at least 1");
        }
        Ok(())
    }

    /// The same distance under its own name, if it has one.
    pub(super) fn simplified(self) -> Self {
        match self {
            Self::Minkowski(1.0) => Self::Manhattan,
            Self::Minkowski(2.0) => Self::Euclidean,
            Self::Minkowski(f64::INFINITY) => Self::Chebyshev,
            other => other,
        }
    }
}

/// A distance between rows whose columns are multiplied by `factors`.
#[derive(Debug, Clone)]
pub(super) struct Metric {
    pub(super) distance: Distance,
    pub(super) factors: Vec<f64>,
}

/// Below this sum of squares, terms that underflowed could matter.
const SMALLEST_SAFE_SUM: f64 = 1e-280;

impl Metric {
    pub(super) fn new(distance: Distance, factors: Vec<f64>) -> Self {
        Self { distance: distance.simplified(), factors }
    }

    /// Infinite only if the true distance is past `f64::MAX`.
    #[inline(always)]
    pub(super) fn between(&self, a: &[f64], b: &[f64]) -> f64 {
        match self.distance {
            Distance::Euclidean => match self.reduce(a, b, |gap| gap * gap, |sum, term| sum + term) {
                sum @ SMALLEST_SAFE_SUM..f64::INFINITY => sum.sqrt(),
                _ => self.in_units_of_largest_gap(a, b, 2.0),
            },
            Distance::Manhattan => self.reduce(a, b, f64::abs, |sum, term| sum + term),
            Distance::Chebyshev => self.largest_gap(a, b),
            Distance::Minkowski(p) => self.in_units_of_largest_gap(a, b, p),
        }
    }

    /// No distance is less than this.
    #[inline(always)]
    pub(super) fn largest_gap(&self, a: &[f64], b: &[f64]) -> f64 {
        self.reduce(a, b, f64::abs, |largest, gap| if gap > largest { gap } else { largest })
    }

    #[inline(never)]
    fn in_units_of_largest_gap(&self, a: &[f64], b: &[f64], p: f64) -> f64 {
        let unit = self.largest_gap(a, b);
        if unit == 0.0 || unit == f64::INFINITY {
            return unit;
        }
        let power = |gap: f64| match gap.abs() / unit {
            ratio @ (0.0 | 1.0) => ratio,
            ratio if p == 2.0 => ratio * ratio,
            ratio if p == 3.0 => ratio * ratio * ratio,
            ratio => ratio.powf(p),
        };
        unit * self.reduce(a, b, power, |sum, term| sum + term).powf(1.0 / p)
    }

    /// The lanes let it vectorise, and their fixed count gives the same bits on every processor.
    #[inline(always)]
    fn reduce(&self, a: &[f64], b: &[f64], term: impl Fn(f64) -> f64, join: impl Fn(f64, f64) -> f64) -> f64 {
        const LANES: usize = 8;
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
        let (factors, factors_rest) = self.factors.as_chunks::<LANES>();
        let mut total = 0.0;
        for ((a, b), factor) in a_rest.iter().zip(b_rest).zip(factors_rest) {
            total = join(total, term((a - b) * factor));
        }
        if a.is_empty() {
            return total;
        }
        let mut lanes = [0.0; LANES];
        for ((a, b), factors) in a.iter().zip(b).zip(factors) {
            for lane in 0..LANES {
                lanes[lane] = join(lanes[lane], term((a[lane] - b[lane]) * factors[lane]));
            }
        }
        lanes.into_iter().fold(total, join)
    }
}

//! The distances, computed from exact differences and safe from overflow and underflow.

use std::ops::Add;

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

/// The differences between two rows, column by column.
pub(super) trait Gaps: Copy {
    /// Joins the `term` of each gap. Gaps of 0 may be left out.
    fn reduce(self, term: impl Fn(f64) -> f64, join: impl Fn(f64, f64) -> f64) -> f64;

    #[inline(always)]
    fn largest(self) -> f64 {
        self.reduce(f64::abs, |largest, gap| if gap > largest { gap } else { largest })
    }
}

/// Below this sum of squares, terms that underflowed could matter. It is 28 digits above where they start to.
const SMALLEST_SAFE_SUM: f64 = 1e-280;

/// A distance between rows whose columns are multiplied by `factors`.
#[derive(Debug, Clone)]
pub(super) struct Metric {
    pub(super) distance: Distance,
    pub(super) factors: Vec<f64>,
}

impl Metric {
    pub(super) fn new(distance: Distance, factors: Vec<f64>) -> Self {
        Self { distance: distance.simplified(), factors }
    }

    pub(super) fn unscaled(distance: Distance, width: usize) -> Self {
        Self::new(distance, vec![1.0; width])
    }

    #[inline(always)]
    pub(super) fn between(&self, a: &[f64], b: &[f64]) -> f64 {
        self.norm(DenseGaps { a, b, factors: &self.factors })
    }

    /// No distance is less than this.
    #[inline(always)]
    pub(super) fn largest_gap(&self, a: &[f64], b: &[f64]) -> f64 {
        DenseGaps { a, b, factors: &self.factors }.largest()
    }

    /// Infinite only if the true distance is past `f64::MAX`.
    #[inline(always)]
    pub(super) fn norm(&self, gaps: impl Gaps) -> f64 {
        match self.distance {
            Distance::Euclidean => match gaps.reduce(|gap| gap * gap, f64::add) {
                sum @ SMALLEST_SAFE_SUM..f64::INFINITY => sum.sqrt(),
                _ => in_units_of_the_largest(gaps, 2.0),
            },
            Distance::Manhattan => gaps.reduce(f64::abs, f64::add),
            Distance::Chebyshev => gaps.largest(),
            Distance::Minkowski(p) => in_units_of_the_largest(gaps, p),
        }
    }
}

#[inline(never)]
fn in_units_of_the_largest(gaps: impl Gaps, p: f64) -> f64 {
    let unit = gaps.largest();
    if unit == 0.0 || unit == f64::INFINITY {
        return unit;
    }
    let ratio = |gap: f64| gap.abs() / unit;
    unit * match p {
        2.0 => gaps.reduce(|gap| ratio(gap) * ratio(gap), f64::add).sqrt(),
        3.0 => gaps.reduce(|gap| ratio(gap) * ratio(gap) * ratio(gap), f64::add).cbrt(),
        _ => gaps.reduce(|gap| if gap == 0.0 { 0.0 } else { ratio(gap).powf(p) }, f64::add).powf(1.0 / p),
    }
}

#[derive(Clone, Copy)]
struct DenseGaps<'a> {
    a: &'a [f64],
    b: &'a [f64],
    factors: &'a [f64],
}

impl Gaps for DenseGaps<'_> {
    /// The lanes let it vectorise, and their fixed count gives the same bits on every processor.
    #[inline(always)]
    fn reduce(self, term: impl Fn(f64) -> f64, join: impl Fn(f64, f64) -> f64) -> f64 {
        const LANES: usize = 8;
        let ((a, a_rest), (b, b_rest)) = (self.a.as_chunks::<LANES>(), self.b.as_chunks::<LANES>());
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
        let half: [f64; 4] = std::array::from_fn(|lane| join(lanes[lane], lanes[lane + 4]));
        join(total, join(join(half[0], half[2]), join(half[1], half[3])))
    }
}

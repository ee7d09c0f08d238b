//! Learning what fills a column's gaps.

use super::moments::weighted_mean;
use super::quantile::{sorted_pairs, weighted_median};
use crate::data::Fill;

impl Fill {
    /// From `(value, weight)` pairs. Where there are none to learn from, it is 0.
    pub(crate) fn learn(self, pairs: Vec<(f64, f64)>) -> f64 {
        let learned = match self {
            Self::Constant(value) => Some(value),
            Self::Median => weighted_median(pairs),
            Self::Mean => {
                let (values, weights): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
                (!values.is_empty()).then(|| weighted_mean(&values, &weights))
            }
            Self::MostFrequent => {
                let pairs = sorted_pairs(pairs);
                let runs = pairs.chunk_by(|a, b| a.0 == b.0);
                heaviest(runs.map(|run| (run[0].0, run.iter().map(|&(_, weight)| weight).sum())))
            }
        };
        learned.unwrap_or(0.0)
    }
}

/// The first of the items with the most weight.
pub(crate) fn heaviest<T>(items: impl Iterator<Item = (T, f64)>) -> Option<T> {
    items.reduce(|best, item| if item.1 > best.1 { item } else { best }).map(|(item, _)| item)
}

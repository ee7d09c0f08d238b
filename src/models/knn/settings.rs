//! The settings that the classifier and the regressor share.

use super::distance::Distance;
use crate::error::{Result, ensure};
use crate::text::counted;

/// How much each neighbour's vote counts. A row's own weight multiplies it.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[0.0], [3.0]], [0.0, 6.0])?;
/// let at_one = |weighting| KnnRegressor::new(2).weighting(weighting).fit(&data)?.predict(&array![[1.0]]);
/// assert_eq!(at_one(Weighting::Uniform)?[0], 3.0);
/// assert_eq!(at_one(Weighting::Distance)?[0], 2.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Weighting {
    /// Every neighbour counts the same.
    #[default]
    Uniform,
    /// A neighbour counts as one over its distance. If some are at distance 0, only they count.
    Distance,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Settings {
    pub(super) k: usize,
    pub(super) weighting: Weighting,
    pub(super) distance: Distance,
}

impl Settings {
    pub(super) fn new(k: usize) -> Self {
        Self { k, weighting: Weighting::default(), distance: Distance::default() }
    }

    /// `rows` counts the training rows of positive weight.
    pub(super) fn check(&self, rows: usize) -> Result<()> {
        let k = self.k;
        ensure!(k > 0, InvalidSetting, "k = 0 leaves no neighbour to vote; use at least 1");
        ensure!(
            k <= rows,
            InvalidSetting,
            "k = {k} exceeds the {}; lower `k` or use more folds",
            counted(rows, "training row")
        );
        self.distance.check()
    }

    pub(super) fn shares_search_with(&self, other: &Self) -> bool {
        self.distance.simplified() == other.distance.simplified()
    }
}

//! Mistakes that differ in price.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use super::ConfusionMatrix;
use crate::data::Label;
use crate::error::{Result, ensure, error};
use crate::metrics::scorer::score_on_slices;
use crate::metrics::sum::RunningSum;
use crate::metrics::{Goal, Scorer, TestSides};

/// The mean cost of a row, given the cost of predicting each class as each other.
///
/// ```
/// # use foldwise::prelude::*;
/// // A missed fraud costs 50, and a false alarm 2.
/// let cost = CostMatrix::new(["fraud", "fair"], [[0.0, 50.0], [2.0, 0.0]]);
/// assert_eq!(cost.compute(&["fraud", "fair"], &["fair", "fair"])?, 25.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct CostMatrix<C> {
    classes: Vec<C>,
    costs: Vec<Vec<f64>>,
}

impl<C: Debug> CostMatrix<C> {
    /// `costs` has one row a true class and one column a predicted class, both in the order of
    /// `classes`. A gain is a negative cost. Scoring a class that is not listed is an error.
    pub fn new(classes: impl IntoIterator<Item = C>, costs: impl IntoIterator<Item: IntoIterator<Item = f64>>) -> Self {
        Self { classes: classes.into_iter().collect(), costs: costs.into_iter().map(Vec::from_iter).collect() }
    }

    fn ensure_valid(&self) -> Result<()> {
        let (classes, rows) = (self.classes.len(), self.costs.len());
        let columns = self.costs.iter().map(Vec::len).find(|&columns| columns != classes).unwrap_or(classes);
        ensure!(
            rows == classes && columns == classes,
            InvalidSetting,
            "the costs are {rows} by {columns} but the classes number {classes}; give a row and a column for each"
        );
        let not_finite = self.costs.iter().flatten().find(|cost| !cost.is_finite());
        not_finite.map_or(Ok(()), |cost| Err(error!(InvalidSetting, "a cost is {cost}; it must be a finite number")))
    }

    fn position<Y: Label + PartialEq<C>>(&self, class: &Y) -> Result<usize> {
        let mut matches = (0..self.classes.len()).filter(|&position| *class == self.classes[position]);
        match (matches.next(), matches.next()) {
            (Some(position), None) => Ok(position),
            (Some(_), Some(_)) => Err(error!(InvalidSetting, "class {class:?} is listed twice; list each class once")),
            (None, _) => Err(error!(InvalidSetting, "class {class:?} has no costs; add it to {:?}", self.classes)),
        }
    }

    fn on_slices<Y: Label + PartialEq<C>>(&self, truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<f64> {
        self.ensure_valid()?;
        let matrix = ConfusionMatrix::checked(truth, predicted, weights)?;
        let positions: Vec<usize> = matrix.classes().iter().map(|class| self.position(class)).collect::<Result<_>>()?;
        let (total, cells) = (matrix.total(), matrix.cells.values.iter());
        Ok(RunningSum::of(cells.map(|(&(y, p), count)| count / total * self.costs[positions[y]][positions[p]])))
    }
}

impl<Y: Label + PartialEq<C>, C: Debug + Send + Sync> Scorer<Y> for CostMatrix<C> {
    fn name(&self) -> String {
        format!("cost {:?} of {:?}", self.costs, self.classes)
    }

    fn goal(&self) -> Goal {
        Goal::Minimize
    }

    fn range(&self) -> RangeInclusive<f64> {
        let costs = || self.costs.iter().flatten().copied();
        costs().reduce(f64::min).unwrap_or(f64::NEG_INFINITY)..=costs().reduce(f64::max).unwrap_or(f64::INFINITY)
    }

    fn holds_on(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
        sides.suit_a_mean()
    }

    score_on_slices!();
}

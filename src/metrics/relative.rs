//! Scorers that judge held-out rows against their fold's training targets.

use crate::data::{Dataset, Predictions};
use crate::error::Result;

/// How a scorer uses the training targets, as [`Mase`](super::Mase) does for its scale.
/// [`Scorer::relative`](super::Scorer::relative) hands it over.
///
/// It works in two steps, so that the rows of several folds can be scored together, each against its own fold.
///
/// ```
/// # use foldwise::prelude::*;
/// /// The share of the squared error of the training mean that a model saves.
/// struct Skill;
///
/// impl RelativeScorer<f64> for Skill {
///     fn references(&self, data: &Dataset<Vec<()>, f64>, train: &[usize], test: &[usize]) -> Result<Vec<f64>> {
///         Ok(vec![MeanBaseline.fit(&data.select(train)?)?.mean(); test.len()])
///     }
///     fn score_against(&self, rows: &Referenced<'_, f64>) -> Result<f64> {
///         let of_the_mean = Mse.score(rows.truth, &rows.references.to_vec().into(), rows.weights)?;
///         Ok(1.0 - Mse.score(rows.truth, rows.predicted, rows.weights)? / of_the_mean)
///     }
/// }
///
/// impl Scorer<f64> for Skill {
///     fn name(&self) -> String {
///         "skill".into()
///     }
///     fn goal(&self) -> Goal {
///         Goal::Maximize
///     }
///     fn relative(&self) -> Option<&dyn RelativeScorer<f64>> {
///         Some(self)
///     }
///     fn score(&self, _: &[f64], _: &Predictions<f64>, _: Option<&[f64]>) -> Result<f64> {
///         Err(Error::new(ErrorKind::Unsupported, "skill needs the training targets"))
///     }
/// }
///
/// let data = foldwise::datasets::diabetes();
/// assert_eq!(cross_val_score(&MeanBaseline, &data, KFold::new(5), Skill)?.mean(), 0.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
pub trait RelativeScorer<Y> {
    /// One number for each of a split's `test` rows, from its `train` rows. Both are positions in
    /// `data`. The answer is kept, under the scorer's name, for every candidate and later question.
    ///
    /// # Errors
    /// If the data does not suit the scorer.
    fn references(&self, data: &Dataset<Vec<()>, Y>, train: &[usize], test: &[usize]) -> Result<Vec<f64>>;

    /// The score of these rows, which takes the place of [`Scorer::score`](super::Scorer::score).
    ///
    /// # Errors
    /// If the score is undefined on them.
    fn score_against(&self, rows: &Referenced<'_, Y>) -> Result<f64>;
}

/// Held-out rows, each with the number that a [`RelativeScorer`] drew from its fold's training rows.
#[derive(Debug)]
#[non_exhaustive]
pub struct Referenced<'a, Y> {
    /// Each row's target.
    pub truth: &'a [Y],
    /// What was predicted for the rows.
    pub predicted: &'a Predictions<Y>,
    /// Each row's weight, if the data has weights.
    pub weights: Option<&'a [f64]>,
    /// Each row's group, if the data has groups.
    pub groups: Option<&'a [usize]>,
    /// Each row's number from [`RelativeScorer::references`].
    pub references: &'a [f64],
}

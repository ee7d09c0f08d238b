//! Building a pipeline.

use crate::order::listed;

/// Steps in a row, each learned from the training rows alone, anew in every fold.
///
/// It is an estimator if its last step is one, and a transformer otherwise. In a search, each
/// distinct run of leading steps is fitted once a fold.
///
/// Its type lists the steps: `Pipeline<StandardScaler, Pipeline<Ridge>>`.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::diabetes();
/// let model = Pipeline::new(StandardScaler::new()).then(Pca::new(3)).then(Ridge::new(1.0));
/// assert!(cross_val_score(&model, &data, KFold::new(5), R2)?.mean() > 0.0);
///
/// let fitted = model.fit(&data)?;
/// assert_eq!(fitted.feature_names().unwrap(), ["pc1", "pc2", "pc3"]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Pipeline<Step, Rest = End> {
    pub(super) step: Step,
    pub(super) rest: Rest,
    /// Counted from 1, for errors.
    pub(super) number: usize,
}

/// What follows the last step of a [`Pipeline`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct End;

impl<Step> Pipeline<Step> {
    /// A pipeline of one step.
    pub fn new(step: Step) -> Self {
        End.append(step, 1)
    }
}

impl<Step, Rest> Pipeline<Step, Rest> {
    /// Adds a step, or the final estimator.
    pub fn then<Next>(self, next: Next) -> Pipeline<Step, Rest::Output>
    where
        Rest: Append<Next>,
    {
        Pipeline { step: self.step, rest: self.rest.append(next, self.number + 1), number: self.number }
    }
}

/// Steps nest to the right, so that any leading step can hand the rest its output.
pub trait Append<Next> {
    /// These steps, and then `Next`.
    type Output;

    /// `number` is that of `self`'s first step.
    fn append(self, next: Next, number: usize) -> Self::Output;
}

impl<Next> Append<Next> for End {
    type Output = Pipeline<Next>;

    fn append(self, step: Next, number: usize) -> Pipeline<Next> {
        Pipeline { step, rest: End, number }
    }
}

impl<Step, Rest: Append<Next>, Next> Append<Next> for Pipeline<Step, Rest> {
    type Output = Pipeline<Step, Rest::Output>;

    fn append(self, next: Next, _number: usize) -> Self::Output {
        self.then(next)
    }
}

pub(super) fn first_steps<'a, Step, Rest>(all: &[&'a Pipeline<Step, Rest>]) -> Vec<&'a Step> {
    listed(all.len(), &|index| &all[index].step)
}

pub(super) fn rests<'a, Step, Rest>(all: &[&'a Pipeline<Step, Rest>], members: &[usize]) -> Vec<&'a Rest> {
    listed(members.len(), &|member| &all[members[member]].rest)
}

//! An estimator from two closures.

use std::fmt;
use std::sync::Arc;

use ndarray::Array1;

use super::declared::{Declared, clone_and_debug, declared_methods};
use crate::data::{Dataset, DecisionScores, Predictions, Probabilities};
use crate::error::Result;
use crate::estimator::{Estimator, Model};

type Fit<'a, X, Y, M> = Arc<dyn Fn(&Dataset<X, Y>) -> Result<M> + Send + Sync + 'a>;
type Predict<'a, X, M, Output> = Arc<dyn Fn(&M, &X) -> Result<Output> + Send + Sync + 'a>;

/// An estimator from a closure that fits and a closure that predicts. The first returns whatever
/// it learned, and the second receives that. Only the training set's type has to be written.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::Array1;
///
/// let largest = FnEstimator::new(
///     |train: &Dataset<Vec<char>, f64>| Ok(train.y().iter().copied().fold(f64::MIN, f64::max)),
///     |&largest, x| Ok(Array1::from_elem(x.len(), largest)),
/// );
/// let data = Dataset::new(vec!['a', 'b', 'c'], [1.0, 2.0, 6.0])?;
/// assert_eq!(cross_val_score(&largest, &data, LeaveOneOut::new(), Mae)?.values(), [5.0, 4.0, 4.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
pub struct FnEstimator<'a, X, Y, M> {
    declared: Declared,
    fit: Fit<'a, X, Y, M>,
    predict: Predict<'a, X, M, Array1<Y>>,
    probabilities: Option<Predict<'a, X, M, Probabilities<Y>>>,
    decision_scores: Option<Predict<'a, X, M, DecisionScores<Y>>>,
}

clone_and_debug!(['a, X, Y, M] FnEstimator<'a, X, Y, M> { fit, predict, probabilities, decision_scores });

impl<'a, X, Y, M> FnEstimator<'a, X, Y, M> {
    /// The closures stand for [`Estimator::fit`] and [`Model::predict`].
    pub fn new(
        fit: impl Fn(&Dataset<X, Y>) -> Result<M> + Send + Sync + 'a,
        predict: impl Fn(&M, &X) -> Result<Array1<Y>> + Send + Sync + 'a,
    ) -> Self {
        Self {
            declared: Declared::new("FnEstimator".to_owned()),
            fit: Arc::new(fit),
            predict: Arc::new(predict),
            probabilities: None,
            decision_scores: None,
        }
    }

    /// Adds a closure that stands for [`Model::predict_proba`].
    #[must_use]
    pub fn probabilities(self, predict: impl Fn(&M, &X) -> Result<Probabilities<Y>> + Send + Sync + 'a) -> Self {
        Self { probabilities: Some(Arc::new(predict)), ..self }
    }

    /// Adds a closure that stands for [`Model::decision_scores`].
    #[must_use]
    pub fn decision_scores(self, predict: impl Fn(&M, &X) -> Result<DecisionScores<Y>> + Send + Sync + 'a) -> Self {
        Self { decision_scores: Some(Arc::new(predict)), ..self }
    }

    /// Declares that the fit honours [`Dataset::weights`]. Otherwise weighted data is refused.
    #[must_use]
    pub fn using_weights(mut self) -> Self {
        self.declared.uses_weights = true;
        self
    }

    declared_methods!(setters);
}

impl<'a, X, Y, M> Estimator<X, Y> for FnEstimator<'a, X, Y, M> {
    type Model = FnModel<'a, X, Y, M>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        Ok(FnModel { learned: (self.fit)(train)?, closures: self.clone() })
    }

    declared_methods!(getters);
}

/// A fitted [`FnEstimator`].
pub struct FnModel<'a, X, Y, M> {
    learned: M,
    closures: FnEstimator<'a, X, Y, M>,
}

impl<X, Y, M> FnModel<'_, X, Y, M> {
    /// What the fit closure returned.
    pub fn inner(&self) -> &M {
        &self.learned
    }
}

impl<X, Y, M> Model<X, Y> for FnModel<'_, X, Y, M> {
    fn predict(&self, x: &X) -> Result<Array1<Y>> {
        (self.closures.predict)(&self.learned, x)
    }

    fn predict_proba(&self, x: &X) -> Result<Probabilities<Y>> {
        self.closures.probabilities.as_ref().ok_or_else(Predictions::<Y>::no_probabilities)?(&self.learned, x)
    }

    fn decision_scores(&self, x: &X) -> Result<DecisionScores<Y>> {
        self.closures.decision_scores.as_ref().ok_or_else(Predictions::<Y>::no_decision_scores)?(&self.learned, x)
    }
}

impl<X, Y, M: fmt::Debug> fmt::Debug for FnModel<'_, X, Y, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FnModel").field(&self.learned).finish()
    }
}

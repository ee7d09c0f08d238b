//! Predicting a class from the nearest rows.

use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::estimator::knn_estimator;
use super::fitted::Fitted;
use super::questions::Answers;
use super::settings::Settings;
use super::task::Task;
use super::training::Targets;
use crate::data::{Coded, Label, Predictions, Probabilities, Real, Wants};
use crate::error::Result;
use crate::estimator::Model;

/// Predicts the class that wins the vote of the `k` nearest training rows, and the classes' shares
/// of that vote as probabilities. The search is exact.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[1.0], [2.0], [4.0], [9.0]], ["low", "low", "high", "high"])?;
/// let model = KnnClassifier::new(3).fit(&data)?;
/// assert_eq!(model.predict(&array![[3.5]])?[0], "low");
/// assert_eq!(model.predict_proba(&array![[3.5]])?.of(&"high")[0], 1.0 / 3.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Ties
///
/// No result depends on the order of the rows.
///
/// - Rows that are tied for the last places share those places' votes equally.
/// - A tied vote goes to the class with more weight among the nearest rows, then among the next
///   nearest, and so on. Only in a perfect tie does the smallest label win.
/// - Distances that differ only by rounding are tied. A distance `d` ties with those up to
///   `1e-11 d + min(4 ε (s + d), √ε d)` above it, where `ε` is the epsilon of the features' float
///   type and `s` is the query's distance from a row of zeros.
///
/// # Weights
///
/// A row's weight multiplies its vote. `k` counts rows, whatever their weight; a row of weight 0
/// is dropped.
///
/// # Shared work
///
/// In a search, one neighbour search serves every `k` and weighting of a distance. Leave-one-out
/// takes one search in all, and k-fold copies no fold of large data. Both hold also after a
/// `StandardScaler` on `f64` features.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "KNeighborsClassifier")]
pub struct KnnClassifier(Settings);

knn_estimator!(KnnClassifier, Label, KnnClassifierModel, Classes<Y>);

/// A fitted [`KnnClassifier`]. It holds a copy of the training rows.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let model = KnnClassifier::new(1).fit(&Dataset::new(array![[0.0], [1.0]], ["on", "off"])?)?;
/// assert_eq!(model.classes(), ["off", "on"]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct KnnClassifierModel<Y>(pub(super) Fitted<Classes<Y>>);

impl<Y> KnnClassifierModel<Y> {
    /// The classes that training saw, in ascending order.
    pub fn classes(&self) -> &[Y] {
        &self.0.task.0
    }
}

impl<F: Real, Y: Label> Model<Array2<F>, Y> for KnnClassifierModel<Y> {
    fn predict(&self, x: &Array2<F>) -> Result<Array1<Y>> {
        Ok(self.0.predict(x, Wants::LABELS)?.labels()?.to_vec().into())
    }

    fn predict_proba(&self, x: &Array2<F>) -> Result<Probabilities<Y>> {
        self.0.predict(x, Wants::PROBABILITIES)?.probabilities().cloned()
    }

    fn predict_all(&self, x: &Array2<F>, wants: Wants) -> Result<Predictions<Y>> {
        self.0.predict(x, wants)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.0.input_names.as_deref()
    }
}

/// Ascending.
#[derive(Clone, PartialEq)]
pub(super) struct Classes<Y>(Arc<[Y]>);

impl<Y: Label> Task<Y> for Classes<Y> {
    fn encode(y: &[Y]) -> Result<(Self, Targets)> {
        let Coded { distinct, codes } = Coded::new(y);
        let count = distinct.len();
        Ok((Self(distinct.into()), Targets::Classes { codes, count }))
    }

    fn decode(&self, answers: Answers<'_>, wants: Wants) -> Predictions<Y> {
        let labels = wants.labels.then(|| answers.iter().map(|code| self.0[code as usize].clone()).collect());
        let probabilities =
            wants.probabilities.then(|| Probabilities::trusted(self.0.clone(), answers.probabilities()));
        Predictions::new(labels, probabilities, None)
    }
}

//! The estimator.

use std::fmt::Display;

use foldwise::data::{Predictions, RowKeys, Target, Wants};
use foldwise::estimator::Grow;
use foldwise::{Dataset, Estimator, Result};

use crate::parameters::Parameters;
use crate::{Boosting, Classification, Features, LightGbmModel, Regression, Task};

/// Gradient-boosted trees, for an `Array2` or a `Table`, with weights and gaps.
///
/// It [grows](Grow): a search over the count of rounds boosts once a fold, and `EarlyStopping` can choose the
/// count. Each fold is binned once, from its training rows alone, for all candidates that bin alike. A fit has
/// one thread, as the folds run side by side, and draws from the data's seed unless `seed` is set.
///
/// ```
/// use foldwise::prelude::*;
/// use foldwise_lightgbm::LightGbm;
///
/// let build = |&rounds: &usize| LightGbm::regressor(rounds).leaves(4).learning_rate(0.05).set("lambda_l2", 1.0);
/// let tuned = GridSearch::new([10, 100], build, KFold::new(5), Rmse).fit(&foldwise::datasets::diabetes())?;
/// assert_eq!(*tuned.best_params(), 100);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
#[doc(alias = "LGBMRegressor", alias = "LGBMClassifier")]
pub struct LightGbm<T> {
    rounds: usize,
    parameters: Parameters,
    task: T,
}

impl LightGbm<Regression> {
    /// So many rounds for a number, by squared error unless `objective` is [set](Self::set).
    pub fn regressor(rounds: usize) -> Self {
        Self { rounds, parameters: Parameters::default(), task: Regression }
    }
}

impl LightGbm<Classification> {
    /// So many rounds for two or more classes, by log loss.
    pub fn classifier(rounds: usize) -> Self {
        Self { rounds, parameters: Parameters::default(), task: Classification }
    }
}

impl<T> LightGbm<T> {
    /// The most leaves of a tree, `num_leaves`. The default is 31.
    pub fn leaves(self, leaves: usize) -> Self {
        self.set("num_leaves", leaves)
    }

    /// The factor on each tree. The default is 0.1.
    pub fn learning_rate(self, rate: f64) -> Self {
        self.set("learning_rate", rate)
    }

    /// The fewest rows of a leaf, `min_data_in_leaf`. The default is 20.
    pub fn min_leaf_rows(self, rows: usize) -> Self {
        self.set("min_data_in_leaf", rows)
    }

    /// Sets a [parameter](https://lightgbm.readthedocs.io/en/latest/Parameters.html) by any of its names. A list
    /// has only commas between its items.
    ///
    /// The fit refuses a name that LightGBM lacks, a value out of range, and a parameter that would have no
    /// effect here, such as those for files, metrics and stopping. `num_threads` and `verbosity` are ignored.
    #[doc(alias = "param", alias = "parameter")]
    pub fn set(mut self, name: &str, value: impl Display) -> Self {
        self.parameters.set(name, value);
        self
    }
}

impl<X: Features, Y: Target, T: Task<Y>> Grow<X, Y> for LightGbm<T> {
    type Progress = Boosting;
    const CAN_REWIND: bool = true;

    fn rounds(&self) -> usize {
        self.rounds
    }

    fn with_rounds(&self, rounds: usize) -> Self {
        Self { rounds, ..self.clone() }
    }

    fn grows_like(&self, other: &Self) -> bool {
        self.parameters == other.parameters
    }

    fn starts_like(&self, other: &Self) -> bool {
        self.parameters.for_binning() == other.parameters.for_binning()
    }

    fn start(&self, train: &Dataset<X, Y>) -> Result<Boosting> {
        Boosting::new::<X, Y, T>(self.parameters.clone(), train)
    }

    fn grow(&self, boosting: &mut Boosting, _train: &Dataset<X, Y>) -> Result<()> {
        boosting.boost()
    }

    fn model(&self, boosting: &Boosting, train: &Dataset<X, Y>) -> Result<Self::Model> {
        match boosting.text_after(self.rounds)? {
            Some(text) => LightGbmModel::new(text, boosting.schema.clone(), boosting.classes(train)),
            None => self.fit(train),
        }
    }

    fn bytes(&self, boosting: &Boosting) -> usize {
        boosting.bytes()
    }

    fn predict_watched(
        &self,
        boosting: &mut Boosting,
        train: &Dataset<X, Y>,
        watched: &X,
        _keys: RowKeys<'_>,
        wants: Wants,
    ) -> Result<Predictions<Y>> {
        T::predictions(boosting.watched_scores(watched)?, boosting.link, &boosting.classes(train), wants)
    }
}

impl<X: Features, Y: Target, T: Task<Y>> Estimator<X, Y> for LightGbm<T> {
    type Model = LightGbmModel<Y, T>;

    foldwise::fit_by_growing!(X, Y);

    fn uses_weights(&self) -> bool {
        true
    }
}

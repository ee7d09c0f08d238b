//! One model for each of several targets.

use std::marker::PhantomData;

use ndarray::Array1;

use super::declarations::declare_as_members;
use crate::data::{Dataset, Predictions, RowKeys, Rows, Wants};
use crate::error::{Error, Result, ensure, error};
use crate::estimator::tools::fit_checked;
use crate::estimator::{Estimator, Model};

/// Fits an estimator once for each entry of a target that is an array or a `Vec`: several numbers, or one `bool`
/// for each of several labels.
///
/// ```
/// # use foldwise::prelude::*;
/// let iris = foldwise::datasets::iris();
/// let tags = iris.with_y(iris.y().iter().map(|&species| [species != "setosa", species != "virginica"]))?;
/// let scores = cross_val_score(&PerTarget::new(KnnClassifier::new(5)), &tags, KFold::new(5), F1::micro_average())?;
/// assert!(scores.mean() > 0.95);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "MultiOutputRegressor", alias = "MultiOutputClassifier", alias = "BinaryRelevance")]
pub struct PerTarget<E>(pub(super) E);

impl<E> PerTarget<E> {
    /// With this estimator for every target.
    pub fn new(estimator: E) -> Self {
        Self(estimator)
    }
}

fn in_target(target: usize) -> impl Fn(Error) -> Error {
    move |error| error.at(format!("target {target}"))
}

impl<X: Rows, Y: Clone, All, E: Estimator<X, Y>> Estimator<X, All> for PerTarget<E>
where
    All: IntoIterator<Item = Y> + AsRef<[Y]> + TryFrom<Vec<Y>>,
{
    type Model = PerTargetModel<E::Model, All>;

    fn fit(&self, train: &Dataset<X, All>) -> Result<Self::Model> {
        let y: Vec<&[Y]> = train.y().iter().map(All::as_ref).collect();
        let count = y[0].len();
        ensure!(count > 0, InvalidData, "the target is empty; give at least one value a row");
        if let Some(row) = y.iter().position(|all| all.len() != count) {
            let found = y[row].len();
            return Err(
                error!(InvalidData, "there are {found} targets, not {count}; give every row as many").in_row(row)
            );
        }
        let fit = |target: usize| {
            let mut context = train.context().clone();
            context.file_suffix.push(("target", target));
            let train = train.with_y(y.iter().map(|all| all[target].clone()))?.with_context(context);
            fit_checked(&self.0, &train).map_err(in_target(target))
        };
        (0..count).map(fit).collect::<Result<_>>().map(PerTargetModel::new)
    }

    declare_as_members!(|this| [&this.0].into_iter());
}

/// A fitted [`PerTarget`], which predicts an `All` for each row.
#[derive(Debug, Clone, PartialEq)]
pub struct PerTargetModel<M, All>(pub(super) Vec<M>, PhantomData<fn() -> All>);

impl<M, All> PerTargetModel<M, All> {
    pub(super) fn new(models: Vec<M>) -> Self {
        Self(models, PhantomData)
    }

    /// Each target's model, which can give that target's probabilities.
    pub fn models(&self) -> &[M] {
        &self.0
    }
}

impl<M, All> PerTargetModel<M, All> {
    /// Puts together what `predict` gives for each target's model.
    fn joined<Y>(&self, count: usize, predict: impl Fn(&M) -> Result<Vec<Y>>) -> Result<Array1<All>>
    where
        All: TryFrom<Vec<Y>>,
    {
        let mut rows: Vec<Vec<Y>> = (0..count).map(|_| Vec::with_capacity(self.0.len())).collect();
        for (target, model) in self.0.iter().enumerate() {
            let predicted = predict(model).map_err(in_target(target))?;
            let found = predicted.len();
            ensure!(
                found == count,
                InvalidOutput,
                "target {target} has {found} predictions for {count} rows; give one a row"
            );
            rows.iter_mut().zip(predicted).for_each(|(row, value)| row.push(value));
        }
        let unlike = |_| error!(InvalidData, "the model has {} targets; ask for as many", self.0.len());
        rows.into_iter().map(|row| All::try_from(row).map_err(unlike)).collect()
    }
}

impl<X: Rows, Y: Clone, All: IntoIterator<Item = Y> + TryFrom<Vec<Y>>, M: Model<X, Y>> Model<X, All>
    for PerTargetModel<M, All>
{
    fn predict(&self, x: &X) -> Result<Array1<All>> {
        self.joined(x.n_rows(), |model| Ok(model.predict(x)?.to_vec()))
    }

    fn predict_rows(&self, x: &X, keys: RowKeys<'_>, wants: Wants) -> Result<Predictions<All>> {
        let labels = || self.joined(x.n_rows(), |model| Ok(keys.ask(model, x, Wants::LABELS)?.labels()?.to_vec()));
        Ok(Predictions::new(wants.labels.then(labels).transpose()?, None, None))
    }

    fn input_names(&self) -> Option<&[String]> {
        self.0[0].input_names()
    }
}

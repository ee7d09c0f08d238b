//! A model that learns from other models' held-out predictions.

use std::marker::PhantomData;

use ndarray::{Array2, Axis, concatenate, s};

use super::Combinable;
use super::members;
use crate::data::{ColumnNames, Dataset, Predictions, RowKeys, Rows, Wants};
use crate::error::{Result, ensure};
use crate::estimator::tools::fit_checked;
use crate::estimator::{Estimator, Model, predict_all_by_rows};
use crate::evaluate::HeldOut;
use crate::split::Splitter;

const HEAD: &str = "head";

/// Trains a head on several members' held-out predictions, and refits the members on all the rows.
///
/// The head's features are each member's numbers, or else its probabilities, decision scores or labels, whichever
/// it has first. Of two classes, only the second has a column. The head gets the rows that were tested, with their
/// groups, times and weights; a row that was tested several times has the mean of its predictions.
///
/// ```
/// # use foldwise::prelude::*;
/// let members = [KnnClassifier::new(15).boxed(), TreeClassifier::new().max_depth(2).boxed()];
/// let stack = Stack::new(members, LogisticRegression::new(1.0), StratifiedKFold::new(5));
/// assert!(cross_val_score(&stack, &foldwise::datasets::iris(), StratifiedKFold::new(5), Accuracy)?.mean() > 0.9);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "StackingClassifier", alias = "StackingRegressor", alias = "SuperLearner")]
pub struct Stack<E, H, S, Kind> {
    pub(super) members: Vec<E>,
    pub(super) head: H,
    splitter: S,
    kind: PhantomData<fn(Kind)>,
}

impl<E, H, S, Kind> Stack<E, H, S, Kind> {
    /// The head takes an `Array2<f64>`. Unlike members need [`boxed`](Estimator::boxed).
    pub fn new(members: impl IntoIterator<Item = E>, head: H, splitter: S) -> Self {
        Self { members: members.into_iter().collect(), head, splitter, kind: PhantomData }
    }
}

/// The members' matrices side by side. Of two classes, one's column says all that the other's does.
fn side_by_side(matrices: impl Iterator<Item = Result<Array2<f64>>>, classes: usize) -> Result<Array2<f64>> {
    let placed = matrices.enumerate().map(|(member, matrix)| matrix.map_err(|error| error.at(members::place(member))));
    let matrices = placed.collect::<Result<Vec<_>>>()?;
    let views: Vec<_> = matrices.iter().map(|matrix| matrix.slice(s![.., usize::from(classes == 2)..])).collect();
    Ok(concatenate(Axis(1), &views).expect("the members predict the same rows").as_standard_layout().into_owned())
}

/// The rows that were tested, with the members' held-out predictions for features.
fn for_head<X: Rows, Y: Combinable<Kind>, Kind>(
    train: &Dataset<X, Y>,
    held_out: &[HeldOut<Y>],
    classes: &[Y],
) -> Result<Dataset<Array2<f64>, Y>> {
    for (member, held_out) in held_out.iter().enumerate() {
        ensure!(
            held_out.fold_predictions().windows(2).all(|pair| pair[0].holds() == pair[1].holds()),
            InvalidOutput,
            "{} gives other kinds of prediction in some folds than in others; use one kind of classifier",
            members::place(member)
        );
    }
    let splits = held_out[0].splits();
    let mut tests = vec![0.0; train.len()];
    splits.iter().flat_map(|split| split.test()).for_each(|&row| tests[row] += 1.0);
    let mut means = None;
    for (fold, split) in splits.iter().enumerate() {
        let matrices = held_out.iter().map(|member| Y::to_matrix(&member.fold_predictions()[fold], classes, true));
        let features = side_by_side(matrices, classes.len())?;
        let means = means.get_or_insert_with(|| Array2::zeros((train.len(), features.ncols())));
        for (&row, values) in split.test().iter().zip(features.rows()) {
            means.row_mut(row).scaled_add(1.0 / tests[row], &values);
        }
    }
    let tested: Vec<usize> = (0..train.len()).filter(|&row| tests[row] > 0.0).collect();
    train.with_features(means.expect("checked splits are not empty"))?.select(&tested)
}

impl<X: Rows, Y: Combinable<Kind>, E: Estimator<X, Y>, H, HeadModel, S: Splitter<X, Y>, Kind> Estimator<X, Y>
    for Stack<E, H, S, Kind>
where
    H: Estimator<Array2<f64>, Y, Model = HeadModel>,
    HeadModel: Model<Array2<f64>, Y>,
{
    type Model = StackModel<E::Model, HeadModel, Y, Kind>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let held_out = members::hold_out(&self.members, train, &self.splitter)?;
        let (classes, train) = (Y::classes(train), train.under(held_out[0].splits()));
        let head = fit_checked(&self.head, &for_head(&train, &held_out, &classes)?).map_err(|error| error.at(HEAD))?;
        let models =
            self.members.iter().enumerate().map(|(member, estimator)| members::refit(member, estimator, &train));
        let models = models.collect::<Result<_>>()?;
        Ok(StackModel { models, head, classes, input_names: train.column_names().cloned(), kind: PhantomData })
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.head.is_deterministic() && self.members.iter().all(E::is_deterministic)
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.members.iter().find_map(E::max_concurrent_fits).or(self.head.max_concurrent_fits()).map(|_| 1)
    }
}

/// A fitted [`Stack`].
#[derive(Debug, Clone, PartialEq)]
pub struct StackModel<M, H, Y, Kind> {
    pub(super) models: Vec<M>,
    pub(super) head: H,
    pub(super) classes: Vec<Y>,
    pub(super) input_names: Option<ColumnNames>,
    pub(super) kind: PhantomData<fn(Kind)>,
}

impl<M, H, Y: Combinable<Kind>, Kind> StackModel<M, H, Y, Kind> {
    /// The members, refitted on all the rows.
    pub fn models(&self) -> &[M] {
        &self.models
    }

    /// The fitted head.
    pub fn head(&self) -> &H {
        &self.head
    }
}

impl<X: Rows, Y: Combinable<Kind>, M: Model<X, Y>, H: Model<Array2<f64>, Y>, Kind> Model<X, Y>
    for StackModel<M, H, Y, Kind>
{
    crate::predict_by_predict_all!(X, Y);
    predict_all_by_rows!(Y);

    fn predict_rows(&self, x: &X, keys: RowKeys<'_>, wants: Wants) -> Result<Predictions<Y>> {
        let matrices = self.models.iter().map(|model| members::predict(model, x, keys, &self.classes, true));
        let features = side_by_side(matrices, self.classes.len())?;
        keys.ask(&self.head, &features, wants).map_err(|error| error.name_column(None).at(HEAD))
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}

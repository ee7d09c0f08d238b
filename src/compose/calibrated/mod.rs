//! Making a classifier's probabilities come true as often as they say.

mod curve;

pub(super) use curve::Curve;
use ndarray::{Array2, ArrayView2};

use super::Combinable;
use super::declarations::declare_as_members;
use crate::data::{Dataset, Label, Predictions, RowKeys, Rows, Wants};
use crate::error::{Result, ensure};
use crate::estimator::tools::fit_checked;
use crate::estimator::{Estimator, Model, forward_model, predict_all_by_rows};
use crate::evaluate::{CrossValidation, HeldOut};
use crate::preprocess::ForClassification;
use crate::split::Splitter;
use crate::stats::Case;

/// Wraps a classifier, and turns its outputs into probabilities that can be believed.
///
/// It cross-validates the classifier, learns a curve from the held-out outputs, and refits on all the rows. The
/// outputs are decision scores, or probabilities if there are none. With more than two classes each has a curve
/// against the rest, and the results are scaled to sum to 1. The predicted class is the most probable one.
///
/// ```
/// # use foldwise::prelude::*;
/// let (data, folds) = (foldwise::datasets::breast_cancer(), StratifiedKFold::new(5));
/// let calibrated = Calibrated::sigmoid(KnnClassifier::new(3), folds);
/// let before = cross_val_score(&KnnClassifier::new(3), &data, folds, LogLoss)?;
/// assert!(cross_val_score(&calibrated, &data, folds, LogLoss)?.mean() < before.mean() / 2.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "CalibratedClassifierCV")]
pub struct Calibrated<E, S> {
    pub(super) classifier: E,
    splitter: S,
    is_isotonic: bool,
}

impl<E, S> Calibrated<E, S> {
    /// With Platt's logistic curve, which has two parameters, and so suits few rows.
    pub fn sigmoid(classifier: E, splitter: S) -> Self {
        Self { classifier, splitter, is_isotonic: false }
    }

    /// With any curve that rises. It needs about a thousand rows, and can give probabilities of exactly 0 and 1.
    pub fn isotonic(classifier: E, splitter: S) -> Self {
        Self { classifier, splitter, is_isotonic: true }
    }
}

/// The classes that a model knows, and its outputs for them.
fn outputs<Y>(predicted: &Predictions<Y>, on_scores: bool) -> Result<(&[Y], ArrayView2<'_, f64>)> {
    match on_scores {
        true => predicted.decision_scores().map(|table| (table.classes(), table.values())),
        false => predicted.probabilities().map(|table| (table.classes(), table.values())),
    }
}

/// One class's held-out outputs, from the folds that trained on it. A row that is tested twice counts half each time.
fn cases_of<X, Y: Label>(
    class: &Y,
    train: &Dataset<X, Y>,
    held_out: &HeldOut<Y>,
    on_scores: bool,
) -> Result<Vec<Case>> {
    let mut tests = vec![0.0; train.len()];
    held_out.splits().iter().flat_map(|split| split.test()).for_each(|&row| tests[row] += 1.0);
    let (y, mut cases) = (train.y(), Vec::new());
    for (split, predicted) in held_out.splits().iter().zip(held_out.fold_predictions()) {
        let (known, values) = outputs(predicted, on_scores)?;
        let Ok(column) = known.binary_search(class) else { continue };
        let case = |(&row, &x): (&usize, &f64)| Case {
            x,
            y: f64::from(y[row] == *class),
            weight: train.weight_of(row) / tests[row],
        };
        cases.extend(split.test().iter().zip(values.column(column)).map(case).filter(|case| case.weight > 0.0));
    }
    Ok(cases)
}

impl<X: Rows, Y: Label, E: Estimator<X, Y>, S: Splitter<X, Y>> Estimator<X, Y> for Calibrated<E, S> {
    type Model = CalibratedModel<E::Model, Y>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let classes = <Y as Combinable<ForClassification>>::classes(train);
        ensure!(classes.len() > 1, InvalidData, "calibration needs rows of two classes or more; use stratified splits");
        let held_out = CrossValidation::new(&self.splitter).in_full().run(&self.classifier, train)?;
        let holds = held_out.fold_predictions().iter().map(Predictions::holds);
        let on_scores = holds.clone().all(|holds| holds.decision_scores);
        ensure!(
            on_scores || holds.clone().all(|holds| holds.probabilities),
            Unsupported,
            "the model gives nothing to calibrate; implement `predict_proba` or `decision_scores`"
        );
        let curve = |class: &Y| {
            let cases = cases_of(class, train, &held_out, on_scores)?;
            let is_two_sided = cases.iter().any(|case| case.y != cases[0].y);
            ensure!(
                is_two_sided || classes.len() > 2,
                InvalidSplit,
                "the held-out rows do not hold both classes; use `StratifiedKFold`, or gather more rows of each"
            );
            // No fold says what a class's outputs mean if it is too rare to be both trained on and tested.
            if !is_two_sided {
                let rows = train.y().iter().enumerate().map(|(row, y)| (y == class, train.weight_of(row)));
                let own: f64 = rows.clone().filter(|row| row.0).map(|row| row.1).sum();
                return Ok(Curve::Knots(vec![[0.0, own / rows.map(|row| row.1).sum::<f64>()]]));
            }
            Ok(if self.is_isotonic { Curve::isotonic(cases) } else { Curve::sigmoid(cases) })
        };
        let curves = classes[usize::from(classes.len() == 2)..].iter().map(curve).collect::<Result<_>>()?;
        let model =
            fit_checked(&self.classifier, &train.under(held_out.splits())).map_err(|error| error.at("refit"))?;
        Ok(CalibratedModel { model, classes, curves, on_scores })
    }

    declare_as_members!(|this| [&this.classifier].into_iter());
}

/// A fitted [`Calibrated`].
#[derive(Debug, Clone, PartialEq)]
pub struct CalibratedModel<M, Y> {
    pub(super) model: M,
    /// Ascending.
    pub(super) classes: Vec<Y>,
    /// One for each class, but for the first of two.
    pub(super) curves: Vec<Curve>,
    pub(super) on_scores: bool,
}

impl<M, Y> CalibratedModel<M, Y> {
    /// The classifier, refitted on all the rows.
    pub fn model(&self) -> &M {
        &self.model
    }
}

impl<X, Y: Label, M: Model<X, Y>> Model<X, Y> for CalibratedModel<M, Y> {
    predict_all_by_rows!(Y);

    fn predict_rows(&self, x: &X, keys: RowKeys<'_>, wants: Wants) -> Result<Predictions<Y>> {
        let raw =
            keys.ask(&self.model, x, if self.on_scores { Wants::DECISION_SCORES } else { Wants::PROBABILITIES })?;
        let (known, values) = outputs(&raw, self.on_scores)?;
        let first = self.classes.len() - self.curves.len();
        let mut table = Array2::zeros((values.nrows(), self.classes.len()));
        for (class, curve) in (first..).zip(&self.curves) {
            if let Ok(column) = known.binary_search(&self.classes[class]) {
                table.column_mut(class).assign(&values.column(column).mapv(|output| curve.probability(output)));
            }
        }
        if first == 1 {
            table.rows_mut().into_iter().for_each(|mut row| row[0] = 1.0 - row[1]);
        }
        <Y as Combinable<ForClassification>>::from_matrix(table, &self.classes, wants)
    }

    crate::predict_by_predict_all!(X, Y);
    forward_model!(names of |this| this.model);
}

//! What differs between numbers and classes: the labels that LightGBM gets, and what its scores mean.

use std::collections::BTreeMap;

use foldwise::Result;
use foldwise::data::{DecisionScores, Label, Predictions, Probabilities, Real, Target, Wants};
use foldwise::ndarray::{Array1, Array2, Axis, concatenate};

use crate::link::{Link, shares};
use crate::parameters::Parameters;
use crate::{ensure, error};

/// Marks a [`LightGbm`](crate::LightGbm) that predicts a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Regression;

/// Marks a [`LightGbm`](crate::LightGbm) that predicts a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Classification;

/// [`Regression`] of `f32` or `f64`, or [`Classification`] of any label.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not suit targets of type `{Y}`",
    note = "`LightGbm::classifier` takes class labels, and `LightGbm::regressor` takes `f32` or `f64`"
)]
pub trait Task<Y: Target>: Copy + Send + Sync {
    /// Each row's label, and a row of each class in their order. It settles the objective.
    #[doc(hidden)]
    fn labels(y: &[Y], parameters: &mut Parameters) -> Result<(Vec<f32>, Vec<usize>)>;

    #[doc(hidden)]
    fn predictions(scores: Array2<f64>, link: Link, classes: &[Y], wants: Wants) -> Result<Predictions<Y>>;

    /// Whether a model of these classes may have so many scores a row.
    #[doc(hidden)]
    fn suits(classes: &[Y], outputs: usize) -> bool;
}

const ANY_NUMBER: [&str; 17] = [
    "regression",
    "regression_l2",
    "l2",
    "mean_squared_error",
    "mse",
    "l2_root",
    "root_mean_squared_error",
    "rmse",
    "regression_l1",
    "l1",
    "mean_absolute_error",
    "mae",
    "huber",
    "fair",
    "quantile",
    "mape",
    "mean_absolute_percentage_error",
];
const NOT_NEGATIVE: [&str; 3] = ["poisson", "gamma", "tweedie"];
const SHARES: [&str; 4] = ["cross_entropy", "xentropy", "cross_entropy_lambda", "xentlambda"];
const TWO_CLASSES: [&str; 3] = ["binary", "cross_entropy", "xentropy"];
const ANY_CLASSES: [&str; 6] = ["multiclass", "softmax", "multiclassova", "multiclass_ova", "ova", "ovr"];

fn ensure_objective(parameters: &Parameters, allowed: &[&str], task: &str) -> Result<()> {
    let (objective, options) = (parameters.get("objective").unwrap_or_default(), allowed.join(", "));
    ensure!(
        allowed.contains(&objective),
        InvalidSetting,
        "{objective:?} is no objective for {task}; use one of {options}"
    );
    Ok(())
}

impl<Y: Real> Task<Y> for Regression {
    fn labels(y: &[Y], parameters: &mut Parameters) -> Result<(Vec<f32>, Vec<usize>)> {
        /// LightGBM clamps labels to this size.
        const LARGEST: f64 = 1e38;
        parameters.set_default("objective", "regression");
        ensure_objective(parameters, &[&ANY_NUMBER[..], &NOT_NEGATIVE, &SHARES].concat(), "numbers")?;
        let is_amount = parameters.is("objective", &NOT_NEGATIVE);
        let allowed = match parameters.is("objective", &SHARES) {
            true => 0.0..=1.0,
            false => (if is_amount { 0.0 } else { -LARGEST })..=LARGEST,
        };
        let y = Array1::from_iter(y.iter().map(|value| value.widen()));
        if let Some(row) = y.iter().position(|value| !allowed.contains(value)) {
            return Err(
                error!(InvalidData, "the target is {:?}; the objective needs one in {allowed:?}", y[row]).in_row(row)
            );
        }
        let labels: Vec<f32> = y.iter().map(|&value| value as f32).collect();
        ensure!(
            !is_amount || labels.iter().any(|&it| it > 0.0),
            InvalidData,
            "every target is 0; use another objective"
        );

        // LightGBM holds targets as `f32`, in which a large offset leaves nothing of their differences.
        let spread = y.fold(f64::MIN, |most, &it| it.max(most)) - y.fold(f64::MAX, |least, &it| it.min(least));
        let rounding = y.iter().zip(&labels).fold(0.0, |most, (&it, &label)| (it - f64::from(label)).abs().max(most));
        ensure!(
            spread == 0.0 || rounding <= spread / 100.0,
            InvalidData,
            "the targets span {spread:e}, and LightGBM would round them by {rounding:e}; shift or scale them with \
             `TransformedTarget`"
        );
        Ok((labels, Vec::new()))
    }

    fn predictions(scores: Array2<f64>, link: Link, _classes: &[Y], wants: Wants) -> Result<Predictions<Y>> {
        let values: Array1<Y> = link.apply(&scores).into_iter().map(Y::narrow).collect();
        if let Some(row) = values.iter().position(|value| !value.is_finite()) {
            return Err(error!(NotConverged, "the prediction is {}; lower the learning rate", values[row]).in_row(row));
        }
        Ok(Predictions::new(wants.labels.then_some(values), None, None))
    }

    fn suits(classes: &[Y], outputs: usize) -> bool {
        classes.is_empty() && outputs == 1
    }
}

impl<Y: Label> Task<Y> for Classification {
    fn labels(y: &[Y], parameters: &mut Parameters) -> Result<(Vec<f32>, Vec<usize>)> {
        let rows: Vec<usize> = BTreeMap::from_iter(y.iter().zip(0..)).into_values().collect();
        let (count, task) = (rows.len(), format!("{} classes", rows.len()));
        parameters.set_default("objective", if count > 2 { "multiclass" } else { "binary" });
        ensure_objective(parameters, &[if count > 2 { &[][..] } else { &TWO_CLASSES }, &ANY_CLASSES].concat(), &task)?;
        if count == 1 {
            parameters.set("objective", "binary");
        } else if parameters.is("objective", &ANY_CLASSES) {
            parameters.set("num_class", count);
        }
        Ok((y.iter().map(|label| rows.partition_point(|&row| y[row] < *label) as f32).collect(), rows))
    }

    fn predictions(mut scores: Array2<f64>, link: Link, classes: &[Y], wants: Wants) -> Result<Predictions<Y>> {
        if scores.ncols() < classes.len() {
            scores = concatenate![Axis(1), -&scores, scores];
        }
        let amounts = if classes.len() == 1 { Array2::ones(scores.dim()) } else { link.apply(&scores) };
        let probabilities = Probabilities::new(classes.to_vec(), shares(amounts))?;
        let labels = wants.labels.then(|| probabilities.most_probable());
        // With more classes, a raw score alone does not rank the rows as the probability does.
        let has_scores = wants.decision_scores && classes.len() == 2;
        let margins = has_scores.then(|| {
            let margins = (&scores.column(1) - &scores.column(0)) / 2.0;
            DecisionScores::binary(classes[0].clone(), classes[1].clone(), margins)
        });
        Ok(Predictions::new(labels, wants.probabilities.then_some(probabilities), margins.transpose()?))
    }

    fn suits(classes: &[Y], outputs: usize) -> bool {
        classes.is_sorted_by(|class, next| class < next)
            && (classes.len() == outputs || (classes.len(), outputs) == (2, 1))
    }
}

//! The metrics and pictures that suit each kind of target.

use super::Block;
use crate::check::InspectTarget;
use crate::data::{Label, Real};
use crate::error::Result;
use crate::evaluate::{HeldOut, Verdict};
use crate::metrics::{
    Accuracy, BalancedAccuracy, Brier, CalibrationBins, CalibrationCurve, ConfusionMatrix, F1, LogLoss, Mae, Quantity,
    R2, Rmse, RocAuc, RocCurve, Scorer, is_multi_label,
};
use crate::plot::{self, Outcomes};
use crate::preprocess::{ForClassification, ForRegression};
use crate::text::unquoted;

/// Parts of a page, which only this crate makes.
#[derive(Default)]
pub struct Blocks(pub(super) Vec<Block>);

/// A target that a report can be about: a class label, a number, or an array of numbers. The compiler infers `Kind`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a class label, `f32`, `f64` or an array of floats")]
pub trait Reportable<Kind>: InspectTarget<Kind> {
    #[doc(hidden)]
    fn usual_scorers(verdict: &Verdict<Self>) -> Vec<Box<dyn Scorer<Self> + '_>>;

    #[doc(hidden)]
    fn of_held_out(_model: &str, _held_out: &HeldOut<Self>) -> Blocks {
        Blocks::default()
    }

    #[doc(hidden)]
    fn of_verdict(_verdict: &Verdict<Self>) -> Blocks {
        Blocks::default()
    }
}

/// Of two classes, the one that curves are drawn for.
fn rarer<Y: Label>(matrix: &ConfusionMatrix<Y>) -> Option<&Y> {
    let [first, second] = matrix.classes() else { return None };
    Some(if matrix.of(first).support() < matrix.of(second).support() { first } else { second })
}

type Curves<'a, Y> = &'a dyn Fn(&Y, CalibrationBins) -> (Result<Vec<RocCurve>>, Result<CalibrationCurve>);

/// Curves that the model or the rows do not allow are left out.
fn of_classes<Y: Label>(model: &str, matrix: &ConfusionMatrix<Y>, rows: usize, curves: Curves<'_, Y>) -> Blocks {
    // A bin's share is then known to about 0.1.
    const ROWS_A_BIN: usize = 25;
    let mut blocks =
        vec![Block::Table(matrix.report().text_table()), Block::drawn("the classes", plot::confusion_matrix(matrix))];
    if let Some(class) = rarer(matrix) {
        let name = format!("{} by {model}", unquoted(&format!("{class:?}")));
        let (roc, calibration) = curves(class, CalibrationBins::Quantile((rows / ROWS_A_BIN).clamp(2, 10)));
        blocks.extend(roc.map(|curves| Block::drawn("the ROC curve", plot::roc([(&name, &curves)]))));
        blocks.extend(calibration.map(|curve| Block::drawn("the calibration", plot::calibration([(&name, &curve)]))));
    }
    Blocks(blocks)
}

impl<Y: Label> Reportable<ForClassification> for Y {
    fn usual_scorers(verdict: &Verdict<Y>) -> Vec<Box<dyn Scorer<Y> + '_>> {
        if is_multi_label(verdict.truth()) {
            return vec![Box::new(Accuracy), Box::new(F1::micro_average()), Box::new(F1::macro_average())];
        }
        let mut scorers: Vec<Box<dyn Scorer<Y> + '_>> = vec![Box::new(Accuracy), Box::new(BalancedAccuracy)];
        let holds = verdict.all_predictions().holds();
        if let Some(class) = rarer(&verdict.confusion_matrix()).filter(|_| holds.probabilities || holds.decision_scores)
        {
            scorers.push(Box::new(RocAuc::of(class.clone())));
        }
        if holds.probabilities {
            scorers.extend([Box::new(LogLoss) as Box<dyn Scorer<Y>>, Box::new(Brier)]);
        }
        scorers
    }

    fn of_held_out(model: &str, held_out: &HeldOut<Y>) -> Blocks {
        of_classes(model, &held_out.confusion_matrix(), held_out.truth().len(), &|class, bins| {
            (held_out.roc_curves(class), held_out.calibration_curve(class, bins))
        })
    }

    fn of_verdict(verdict: &Verdict<Y>) -> Blocks {
        of_classes("the tested model", &verdict.confusion_matrix(), verdict.truth().len(), &|class, bins| {
            (verdict.roc_curve(class).map(|curve| vec![curve]), verdict.calibration_curve(class, bins))
        })
    }
}

fn errors<'a, Y: Quantity + 'a>() -> Vec<Box<dyn Scorer<Y> + 'a>> {
    vec![Box::new(Rmse), Box::new(Mae), Box::new(R2)]
}

fn of_numbers(outcomes: Outcomes) -> Blocks {
    let against_truth = Block::drawn("the predictions", plot::predicted_vs_actual(outcomes.clone()));
    Blocks(vec![against_truth, Block::drawn("the residuals", plot::residuals(outcomes))])
}

impl<Y: Real> Reportable<ForRegression> for Y {
    fn usual_scorers(_: &Verdict<Y>) -> Vec<Box<dyn Scorer<Y> + '_>> {
        errors()
    }

    fn of_held_out(_: &str, held_out: &HeldOut<Y>) -> Blocks {
        of_numbers(held_out.into())
    }

    fn of_verdict(verdict: &Verdict<Y>) -> Blocks {
        of_numbers(verdict.into())
    }
}

impl<F: Real, const N: usize> Reportable<[ForRegression; N]> for [F; N] {
    fn usual_scorers(_: &Verdict<Self>) -> Vec<Box<dyn Scorer<Self> + '_>> {
        errors()
    }
}

//! The checks of estimators.

use std::any::Any;
use std::fmt::Debug;

use ndarray::Array2;

use super::checker::place;
use super::probe::{Fitted, Probe};
use super::report::Outcome;
use super::shortcuts::Shortcuts;
use super::snapshot::{F32_TOLERANCE, ReadTargets, Snapshot};
use super::trials::Schemes;
use super::{Check, CheckReport, Checker, growth};
use crate::data::{Dataset, Predictions, Rows, Target, Wants};
use crate::error::Result;
use crate::estimator::{Estimator, Fold, Model, Until, fit_checked, offer_folds, partition};
use crate::order::pick;

pub(super) fn check<X: Rows + 'static, Y: Target + PartialEq + Debug, E: Estimator<X, Y>>(
    checker: &Checker,
    all: &[&E],
    data: &Dataset<X, Y>,
    read: ReadTargets<Y>,
) -> Result<CheckReport> {
    let schemes = Schemes::of(data)?;
    let (train, test) = schemes.one_fold(data);
    let places: Vec<String> = all.iter().enumerate().map(|(index, one)| place(one.name(), index, all.len())).collect();
    let mut report = CheckReport::new();
    for (&estimator, place) in all.iter().zip(&places) {
        let fit = |train: &Dataset<X, Y>| -> Result<Fitted<'_, X>> {
            let model = fit_checked(estimator, train)?;
            Ok(Box::new(move |x| Ok(Snapshot::of_predictions(&model.predict_all(x, Wants::ALL)?, Wants::ALL, read))))
        };
        let (uses_weights, is_deterministic) = (estimator.uses_weights(), estimator.is_deterministic());
        let tolerance = checker.tolerance;
        let probe = Probe { fit: &fit, train: &train, test: &test, uses_weights, is_deterministic, tolerance };
        let every_way = || every_way(&fit_checked(estimator, &train)?, &test, read, tolerance);
        probe.run(checker, &mut report, &every_way).map_err(|error| error.at(place))?;

        let Some(rounds) = estimator.round_count() else { continue };
        let fit = |until: Option<Until<'_, X, Y>>| {
            let model = until.map_or_else(|| fit_checked(estimator, &train), |until| until.fit(estimator, &train));
            model?.predict_all(&test, Wants::ALL)
        };
        let growth = || match is_deterministic {
            true => growth::check(&fit, rounds, &test, read, tolerance),
            false => Ok(Outcome::NOT_DETERMINISTIC),
        };
        checker.run(&mut report, Check::Growth, growth).map_err(|error| error.at(place))?;
    }

    let groups = partition(all, E::shares_work_with);
    let across_candidates = |train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>| {
        for group in &groups {
            fold.among(group, |fold| E::across_candidates(&pick(all, group), train, test, fold));
        }
    };
    let shortcuts = Shortcuts {
        plain: &|candidate, train, test| fit_checked(all[candidate], train)?.predict_all(test, Wants::ALL),
        across_candidates: &across_candidates,
        across_folds: &|data, scaling, folds| offer_folds(all, data, scaling, folds),
        places: &places,
        uses_weights: all.iter().all(|estimator| estimator.uses_weights()),
        is_deterministic: all.iter().all(|estimator| estimator.is_deterministic()),
        read,
        // A shortcut may leave out the rounding of `f32` features between steps.
        tolerance: match (data.x() as &dyn Any).is::<Array2<f32>>() && checker.tolerance > 0.0 {
            true => checker.tolerance.max(F32_TOLERANCE),
            false => checker.tolerance,
        },
    };
    shortcuts.run(checker, &mut report, data, &schemes)?;
    Ok(report)
}

/// The fold loop calls `predict_all`, and users call the other methods.
fn every_way<X, Y: Debug>(model: &dyn Model<X, Y>, x: &X, read: ReadTargets<Y>, tolerance: f64) -> Result<()> {
    let together = |wants| model.predict_all(x, wants).map(|all| Snapshot::of_predictions(&all, wants, read));
    let all = together(Wants::ALL)?;
    if let Some(value) = all.first_non_finite() {
        return Err(Check::Output.failure(format!("it predicts {value}; give a finite number, or an error")));
    }
    // Predictions that are drawn at random cannot be compared.
    if together(Wants::ALL)?.difference(&all, tolerance).is_some() {
        return Ok(());
    }
    let apart = Predictions::new(Some(model.predict(x)?), model.predict_proba(x).ok(), model.decision_scores(x).ok());
    for wants in [Wants::ALL, Wants::LABELS, Wants::PROBABILITIES, Wants::DECISION_SCORES] {
        Check::Output.expect_none(
            together(wants)?.difference(&Snapshot::of_predictions(&apart, wants, read), tolerance),
            "in `predict_all`",
            "make it agree with `predict`, `predict_proba` and `decision_scores`",
        )?;
    }
    Ok(())
}

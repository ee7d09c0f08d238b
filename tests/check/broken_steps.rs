use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::{Array2, Axis};
use foldwise::prelude::*;

use crate::common::assert_error;
use crate::numbers;

type Data = Dataset<Array2<f64>, f64>;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    AlwaysTheSame,
    LearnsInDefer,
    DropsPendingScaling,
    ClaimsWeights,
    ServesFirstCandidate,
}

/// Subtracts `factor` times the largest value in training.
#[derive(Clone, Copy)]
struct Shift {
    factor: f64,
    fault: Fault,
}

struct Shifted(f64);

impl Transformer<Array2<f64>, f64> for Shift {
    type Fitted = Shifted;

    fn fit(&self, train: &Data) -> Result<Shifted> {
        let total = if self.fault == Fault::ClaimsWeights { train.x().sum() } else { 0.0 };
        Ok(Shifted(self.factor * train.x().iter().copied().fold(total, f64::max)))
    }

    fn uses_weights(&self) -> bool {
        self.fault == Fault::ClaimsWeights
    }

    fn same_as(&self, other: &Self) -> bool {
        self.factor == other.factor || self.fault == Fault::AlwaysTheSame
    }

    fn shares_work_with(&self, _other: &Self) -> bool {
        true
    }

    fn across_candidates(
        all: &[&Self],
        train: &Data,
        test: &Array2<f64>,
        emit: &mut dyn FnMut(&[usize], Result<(Data, Array2<f64>)>),
    ) {
        let (fitted, output) = all[0].fit_transform(train).unwrap();
        let is_served = |&index: &usize| all[0].same_as(all[index]) || all[0].fault == Fault::ServesFirstCandidate;
        emit(&(0..all.len()).filter(is_served).collect::<Vec<_>>(), fitted.transform(test).map(|test| (output, test)));
    }

    fn defer(&self, data: &Data, pending: Scaling) -> Option<(Data, Scaling)> {
        let defers = match self.fault {
            Fault::LearnsInDefer => pending == Scaling::None,
            fault => fault == Fault::DropsPendingScaling,
        };
        defers.then(|| (self.fit_transform(data).unwrap().1, Scaling::None))
    }
}

impl Transform<Array2<f64>> for Shifted {
    type Output = Array2<f64>;

    fn transform(&self, x: &Array2<f64>) -> Result<Array2<f64>> {
        Ok(x - self.0)
    }
}

fn check(factors: &[f64], fault: Fault) -> Result<CheckReport> {
    Checker::new().transformers(&factors.iter().map(|&factor| Shift { factor, fault }).collect::<Vec<_>>(), &numbers())
}

#[test]
fn a_sound_step_passes_and_the_report_says_what_had_nothing_to_check() -> Result<()> {
    let report = check(&[1.0, 2.0, 1.0], Fault::None)?;
    assert!(report.passed(Check::SameAs) && report.passed(Check::AcrossCandidates));
    assert!(!report.passed(Check::Defer) && !report.passed(Check::Weights));
    Ok(())
}

#[test]
fn each_fault_fails_its_own_check_with_a_remedy() {
    use ErrorKind::{InvalidOutput, Leak};
    assert_error(check(&[1.0, 2.0], Fault::AlwaysTheSame), InvalidOutput, &["check SameAs", "compare every setting"]);
    assert_error(check(&[1.0], Fault::LearnsInDefer), Leak, &["Shift, check Defer", "if the step learns"]);
    assert_error(check(&[0.0], Fault::DropsPendingScaling), Leak, &["check Defer", "while a scaling is pending"]);
    assert_error(check(&[1.0], Fault::ClaimsWeights), InvalidOutput, &["check Weights"]);
    let parts = ["candidate 2 (Shift), check AcrossCandidates"];
    assert_error(check(&[1.0, 2.0], Fault::ServesFirstCandidate), InvalidOutput, &parts);
}

#[test]
fn a_faulty_step_is_caught_inside_a_pipeline_too() {
    let first_column = FnEstimator::new(|_: &Data| Ok(()), |(), x| Ok(x.column(0).to_owned()));
    let model = |factor, fault| Pipeline::new(Shift { factor, fault }).then(first_column.clone());
    let result = Checker::new().estimators(&[1.0, 2.0].map(|factor| model(factor, Fault::AlwaysTheSame)), &numbers());
    assert_error(result, ErrorKind::InvalidOutput, &["check AcrossCandidates", "`same_as`"]);
    let result = check_estimator(&model(1.0, Fault::LearnsInDefer), &numbers());
    assert_error(result, ErrorKind::InvalidOutput, &["check AcrossFolds", "`defer`"]);
}

#[test]
fn a_closure_that_looks_at_other_rows_drops_some_or_wanders_is_caught() {
    let check = |step: FnStep<Array2<f64>, Array2<f64>>| check_transformer(&step, &numbers());
    assert_error(
        check(FnStep::new(|x: &Array2<f64>| x - x.mean_axis(Axis(0)).unwrap())),
        ErrorKind::Leak,
        &["check RowIndependence"],
    );
    assert_error(
        check(FnStep::new(|x: &Array2<f64>| x.select(Axis(0), &[0]))),
        ErrorKind::InvalidOutput,
        &["check Output"],
    );
    let calls = AtomicUsize::new(0);
    let wandering = FnStep::new(move |x: &Array2<f64>| x + calls.fetch_add(1, Relaxed) as f64);
    assert_error(check(wandering), ErrorKind::InvalidOutput, &["check Determinism"]);
}

//! The approximations of the Hessian that suit a problem's shape, and what each costs.

use super::problem::Problem;
use super::sketch::{FACTORS, Factors};

/// The most entries in the matrices of a form that grows with the classes.
const MOST_ENTRIES: f64 = 2e6;

/// A pass over more values than this waits for main memory.
const CACHED_VALUES: f64 = 1e6;

/// A matrix for each output that costs more passes than this is preceded by cheaper forms.
const COSTLY: f64 = 20.0;

/// With fewer rows or columns than this, a sketch saves too little.
const LEAST_SKETCHED: f64 = 64.0;

/// The passes that a sketch serves before it is worth making again.
const SKETCH_COST: f64 = 6.0;

/// A sketch keeps half as many rows again as a class has, up to this many.
const MOST_KEPT_ROWS: f64 = 48.0;

/// The passes that sketches of the classes get, if a shared matrix would add no strong correlation.
const PATIENCE: f64 = 48.0;

/// The share of the exact Hessian's cost after which a thinned one is due.
const THINNED_SHARE: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// A sketch for each output, which keeps this many rows.
    Sketched(usize),
    /// A matrix for each output, from the rows that have much curvature.
    Thinned,
    /// One matrix for every output. With two classes it is exact.
    Shared,
    /// The exact Hessian of all the classes.
    Coupled,
}

#[derive(Clone, Copy)]
pub(super) struct Rung {
    pub(super) form: Form,
    /// The passes between one build and the next.
    pub(super) cost: f64,
    /// The passes before the first.
    pub(super) due_after: f64,
}

/// The forms that fit in memory, worst first, and the factors if one of them is a sketch.
pub(super) fn ladder(problem: &Problem) -> (Vec<Rung>, Option<Factors>) {
    let [rows, width, outputs] = [problem.rows(), problem.width(), problem.outputs].map(|count| count as f64);
    // In units of one multiplication in a large matrix product.
    let fetching = if rows * width > CACHED_VALUES { 15.0 } else { 0.0 };
    let pass = rows * (width * (fetching + (10.0 * outputs).min(30.0 + 4.0 * outputs)) + 100.0 * outputs);
    let matrix = |size: f64, terms: f64| terms * size * (size + 35.0) + size.powi(3) / 2.0;
    // With many classes most forms are rough, so a new one saves fewer passes.
    let reluctance = if outputs > 1.0 { 2.0 } else { 1.0 };
    let rung = |form, work: f64| {
        let cost = reluctance * (2.0 + work / pass);
        Rung { form, cost, due_after: cost }
    };

    let mut rungs = vec![rung(Form::Shared, matrix(width.min(rows), width.max(rows)))];
    if outputs > 1.0 && width <= rows && outputs * width * width <= MOST_ENTRIES {
        rungs.push(rung(Form::Thinned, outputs * matrix(width, rows / 2.0)));
    }
    if outputs > 1.0 && (outputs * width).powi(2) <= MOST_ENTRIES {
        rungs.push(rung(Form::Coupled, matrix(outputs * width, rows)));
    }

    let for_each_output = rungs.get(usize::from(outputs > 1.0));
    let room = MOST_ENTRIES / (outputs * width) - (FACTORS + 1) as f64;
    let kept = (1.5 * rows / outputs).min(MOST_KEPT_ROWS).min(width / 4.0).min(room);
    let is_cheap = for_each_output.is_some_and(|rung| rung.cost <= reluctance * COSTLY);
    // On wide data, one output's diagonal would stand for curvature that most directions lack.
    if is_cheap || rows.min(width) < LEAST_SKETCHED || kept < 0.0 || outputs == 1.0 && width > rows {
        return (rungs, None);
    }

    let (factors, shared) = (Factors::new(problem), rungs[0]);
    if outputs > 1.0 && factors.hold_all_correlation() {
        rungs[0].due_after = shared.cost.max(PATIENCE);
    } else if outputs == 1.0 {
        rungs[0].due_after += THINNED_SHARE * shared.cost;
        rungs.insert(0, Rung { form: Form::Thinned, due_after: THINNED_SHARE * shared.cost, ..shared });
    }
    // One output's curvature lies in too many rows for a new sketch to be much better.
    let cost = if outputs > 1.0 { SKETCH_COST } else { f64::INFINITY };
    rungs.insert(0, Rung { form: Form::Sketched(kept as usize), cost, due_after: 0.0 });
    (rungs, Some(factors))
}

//! The approximations of the Hessian that suit a problem's shape, and what each costs.

use super::problem::Problem;
use super::sketch::{FACTORS, Factors};

/// The most entries in the matrices of a form that grows with the classes. They take 16 MB, as do their factors,
/// which suits the 64 MB that a run may add to its data.
const MOST_ENTRIES: f64 = 2e6;

/// A form that will save few passes, such as one that replaces a fair one, waits for this many times its cost.
/// On a path over 20,000 × 50, 1 was 11% slower and 3 was 3% slower. On 5 to 10 classes, 1 was up to 17% slower.
const RELUCTANCE: f64 = 2.0;

/// A matrix for each output that costs more passes than this is preceded by cheaper forms. On 10,000 × 300, half
/// was 9% slower and double 85%.
const COSTLY: f64 = 20.0;

/// With fewer rows or columns than this, a sketch saves too little. A tenth and double made no difference on 20 or
/// 64 columns.
const LEAST_SKETCHED: f64 = 64.0;

/// The passes that a sketch serves before it is worth making again. Flat on 100 classes.
const SKETCH_INTERVAL: f64 = 6.0;

/// A sketch keeps half as many rows again as a class has, up to this many. Flat on 100 classes, where keeping none
/// takes twice as long.
const MOST_KEPT_ROWS: f64 = 48.0;

/// The passes that sketches of the classes get, if a shared matrix would add no strong correlation. Flat on 100
/// classes, where no patience takes four times as long.
const PATIENCE: f64 = 48.0;

/// The share of the exact Hessian's cost after which a thinned one is due. On 3,000 rows of 600 and 1,000 columns,
/// half took 0.9 to 2.1 times as long, and double 1.2 times.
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
    pub(super) interval: f64,
    /// The passes before the first.
    pub(super) due_after: f64,
}

/// The forms that fit in memory, worst first, and the factors if one of them is a sketch.
pub(super) fn ladder(problem: &Problem) -> (Vec<Rung>, Option<Factors>) {
    let [rows, width, outputs] = [problem.rows(), problem.width(), problem.outputs].map(|count| count as f64);
    // Rough costs, in units of one multiplication in a large matrix product. On 18,000 × 50 they put a Hessian at
    // 9 passes, and it takes about 6.
    let pass = rows * (width * (10.0 * outputs).min(30.0 + 4.0 * outputs) + 100.0 * outputs);
    let matrix = |size: f64, terms: f64| terms * size * (size + 35.0) + size.powi(3) / 2.0;
    let rung = |form, work: f64| {
        let passes = 2.0 + work / pass;
        // With many classes most forms are rough, so that even the first saves few passes.
        let due_after = if outputs > 1.0 { RELUCTANCE * passes } else { passes };
        // On wide data an iteration reads the rows twice as often, so that a new form repays sooner.
        Rung { form, interval: if width > rows { due_after } else { RELUCTANCE * passes }, due_after }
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
    // The 1.5 and the quarter of the width are choices, not tuned.
    let kept = (1.5 * rows / outputs).min(MOST_KEPT_ROWS).min(width / 4.0).min(room);
    let is_cheap = for_each_output.is_some_and(|rung| rung.interval <= RELUCTANCE * COSTLY);
    // On wide data, one output's diagonal would stand for curvature that most directions lack.
    if is_cheap || rows.min(width) < LEAST_SKETCHED || kept < 0.0 || outputs == 1.0 && width > rows {
        return (rungs, None);
    }

    let (factors, shared) = (Factors::new(problem), rungs[0]);
    if outputs > 1.0 && factors.hold_all_correlation() {
        rungs[0].due_after = shared.due_after.max(PATIENCE);
    } else if outputs == 1.0 {
        rungs[0].due_after += THINNED_SHARE * shared.due_after;
        rungs.insert(0, Rung { form: Form::Thinned, due_after: THINNED_SHARE * shared.due_after, ..shared });
    }
    // One output's curvature lies in too many rows for a new sketch to be much better.
    let interval = if outputs > 1.0 { SKETCH_INTERVAL } else { f64::INFINITY };
    rungs.insert(0, Rung { form: Form::Sketched(kept as usize), interval, due_after: 0.0 });
    (rungs, Some(factors))
}

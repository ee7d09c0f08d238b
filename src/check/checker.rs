//! The checks' settings.

use super::report::Outcome;
use super::{Check, CheckReport};
use crate::error::Result;

/// [`check_estimator`](super::check_estimator) and [`check_transformer`](super::check_transformer), with options and for several candidates at once.
///
/// ```
/// # use foldwise::prelude::*;
/// let candidates = [Lasso::new(0.1), Lasso::new(1.0)];
/// let report = Checker::new().tolerance(1e-6).estimators(&candidates, &foldwise::datasets::ironslag())?;
/// assert!(report.passed(Check::AcrossCandidates));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Checker {
    pub(super) tolerance: f64,
    skipped: Vec<Check>,
}

impl Default for Checker {
    fn default() -> Self {
        Self::new()
    }
}

impl Checker {
    /// Every check, with labels held equal and numbers to 1e-9.
    pub fn new() -> Self {
        Self { tolerance: 1e-9, skipped: Vec::new() }
    }

    /// How far two numbers may differ, as a share of the largest in their column. State an iterative
    /// solver's accuracy here. Numbers that were rounded to `f32` get at least 1e-5.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Leaves a check out, such as [`Check::Weights`] for [`IgnoreWeights`](crate::estimator::IgnoreWeights).
    #[must_use]
    pub fn skip(mut self, check: Check) -> Self {
        self.skipped.push(check);
        self
    }

    pub(super) fn skips(&self, check: Check) -> bool {
        self.skipped.contains(&check)
    }

    pub(super) fn run(
        &self,
        report: &mut CheckReport,
        check: Check,
        run: impl FnOnce() -> Result<Outcome>,
    ) -> Result<()> {
        report.record(check, if self.skips(check) { Outcome::Skipped("as asked") } else { run()? });
        Ok(())
    }
}

/// `candidate 2 (Ridge)`, or the name alone if there is only one.
pub(super) fn place(name: String, index: usize, candidates: usize) -> String {
    if candidates == 1 { name } else { format!("candidate {} ({name})", index + 1) }
}

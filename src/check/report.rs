//! The names of the checks, and what came of each.

use std::fmt;

use crate::error::{Error, ErrorKind, Result};
use crate::text::TextTable;

/// One thing that a [`Checker`](crate::check::Checker) checks. An error names the one that failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Check {
    /// There is one result for each row, and every way of asking gives the same.
    Output,
    /// A row's result does not depend on the other test rows.
    RowIndependence,
    /// The same data and seed give the same result, bit for bit.
    Determinism,
    /// Weight 0 equals removing a row, and weight 2 equals repeating it.
    Weights,
    /// Steps that say that they are the same give the same output.
    SameAs,
    /// What `across_candidates` emits equals the plain loop.
    AcrossCandidates,
    /// What `across_folds` emits does not depend on held-out targets.
    HeldOutTargets,
    /// What `across_folds` emits equals the plain loop.
    AcrossFolds,
    /// Folds cut from what `defer` returns equal the plain loop.
    Defer,
    /// The splits obey the rules on rows, groups and time.
    SplitRules,
    /// A model that grows is, after each round, what a plain fit of that count gives.
    Growth,
}

impl Check {
    /// A failure of this check. The message gives what was seen, and the remedy.
    pub(super) fn failure(self, message: String) -> Error {
        let is_leak = matches!(self, Self::RowIndependence | Self::HeldOutTargets | Self::Defer);
        self.blame(Error::new(if is_leak { ErrorKind::Leak } else { ErrorKind::InvalidOutput }, message))
    }

    pub(super) fn blame(self, error: Error) -> Error {
        error.at(format!("check {self:?}"))
    }

    /// Fails if there is a difference.
    pub(super) fn expect_none(self, difference: Option<String>, when: &str, remedy: &str) -> Result<()> {
        difference.map_or(Ok(()), |difference| Err(self.failure(format!("{when}, {difference}; {remedy}"))))
    }
}

/// How a check that did not fail ended.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Outcome {
    Passed(String),
    Skipped(&'static str),
}

impl Outcome {
    pub(super) const PASSED: Self = Self::Passed(String::new());
    pub(super) const NOT_DETERMINISTIC: Self = Self::Skipped("it declares that it is not deterministic");
}

/// Which checks passed, and which had nothing to check. A failed check is an error instead.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 20], (0..20).map(f64::from))?;
/// let report = check_estimator(&MeanBaseline, &data)?;
/// assert!(report.passed(Check::Weights));
/// println!("{report}");
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct CheckReport(Vec<(Check, Outcome)>);

impl CheckReport {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    /// Whether the check had something to check. It is false for a shortcut that always declined.
    pub fn passed(&self, check: Check) -> bool {
        self.0.iter().any(|(known, outcome)| *known == check && matches!(outcome, Outcome::Passed(_)))
    }

    /// Of several candidates' outcomes, the first pass is kept.
    pub(super) fn record(&mut self, check: Check, outcome: Outcome) {
        match self.0.iter_mut().find(|(known, _)| *known == check) {
            None => self.0.push((check, outcome)),
            Some((_, kept @ Outcome::Skipped(_))) => *kept = outcome,
            Some(_) => {}
        }
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(["check", "result", ""], &[0, 1, 2]);
        for (check, outcome) in &self.0 {
            let (result, note) = match outcome {
                Outcome::Passed(note) => ("passed", note.as_str()),
                Outcome::Skipped(reason) => ("skipped", *reason),
            };
            table.push([format!("{check:?}").as_str(), result, note]);
        }
        table.fmt(f)
    }
}

//! The checks that estimators and steps share: of one fit, and of fitting again.

use super::report::Outcome;
use super::snapshot::{Snapshot, difference};
use super::trials::spread;
use super::{Check, CheckReport, Checker, weights};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::text::counted;

const REFITS: usize = 3;
const ROWS_ALONE: usize = 16;

/// What a fitted model or step gives for some features.
pub(super) type Fitted<'a, X> = Box<dyn Fn(&X) -> Result<Snapshot> + 'a>;
type Fit<'a, X, Y> = &'a dyn Fn(&Dataset<X, Y>) -> Result<Fitted<'a, X>>;

/// One candidate on one fold, without its type.
pub(super) struct Probe<'a, X, Y> {
    pub(super) fit: Fit<'a, X, Y>,
    pub(super) train: &'a Dataset<X, Y>,
    pub(super) test: &'a X,
    pub(super) uses_weights: bool,
    pub(super) is_deterministic: bool,
    pub(super) tolerance: f64,
}

impl<X: Rows, Y: Target + PartialEq> Probe<'_, X, Y> {
    /// `every_way` compares the different ways of asking this kind of candidate for its results.
    pub(super) fn run(
        &self,
        checker: &Checker,
        report: &mut CheckReport,
        every_way: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        let fitted = (self.fit)(self.train)?;
        let whole = self.complete(&fitted, self.test)?;
        checker.run(report, Check::Determinism, || self.determinism(&whole))?;
        checker.run(report, Check::RowIndependence, || self.row_independence(&fitted, &whole))?;
        checker.run(report, Check::Output, || every_way().map(|()| Outcome::PASSED))?;
        checker.run(report, Check::Weights, || weights::check(self))
    }

    /// The result for the test rows, after a fit to these rows.
    pub(super) fn after(&self, train: &Dataset<X, Y>) -> Result<Snapshot> {
        (self.fit)(train)?(self.test)
    }

    fn complete(&self, fitted: &Fitted<'_, X>, x: &X) -> Result<Snapshot> {
        let snapshot = fitted(x).map_err(|error| Check::Output.blame(error))?;
        let Some(length) = snapshot.length_other_than(x.n_rows()) else { return Ok(snapshot) };
        let (results, rows) = (counted(length, "result"), counted(x.n_rows(), "row"));
        Err(Check::Output.failure(format!("it gives {results} for {rows}; give one for each row")))
    }

    fn determinism(&self, first: &Snapshot) -> Result<Outcome> {
        if !self.is_deterministic {
            return Ok(Outcome::NOT_DETERMINISTIC);
        }
        let first = Ok(first.clone());
        Check::Determinism.expect_none(
            (0..REFITS).find_map(|_| difference(&self.after(self.train), &first, 0.0)),
            "on fitting the same data again",
            "draw from `Dataset::seed` and avoid hash order, or have `is_deterministic` return false",
        )?;
        Ok(Outcome::PASSED)
    }

    fn row_independence(&self, fitted: &Fitted<'_, X>, whole: &Snapshot) -> Result<Outcome> {
        if !self.is_deterministic && fitted(self.test)?.difference(whole, self.tolerance).is_some() {
            return Ok(Outcome::Skipped("it gives other results each time that it is asked"));
        }
        let count = self.test.n_rows();
        let reversed = ("with the test rows reversed", (0..count).rev().collect());
        let alone = spread(count, ROWS_ALONE).into_iter().map(|row| ("for a test row on its own", vec![row]));
        for (when, rows) in alone.chain([reversed]) {
            let part = self.complete(fitted, &self.test.select_rows(&rows, None))?;
            Check::RowIndependence.expect_none(
                part.difference(&whole.select(&rows), self.tolerance),
                when,
                "treat each row alone, and learn means, ranges and vocabularies in `fit`",
            )?;
        }
        Ok(Outcome::PASSED)
    }
}

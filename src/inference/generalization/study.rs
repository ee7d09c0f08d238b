//! The rows that an interval is made from, and what each method finds in them.

use crate::data::{Dataset, Rows, Target};
use crate::error::{Error, Result};
use crate::inference::fitting::suggest_strata;
use crate::inference::units::Units;
use crate::metrics::Scorer;
use crate::run::RunOptions;
use crate::split::Splits;

/// The seed, the confidence level and the options of a run.
pub(super) type Run<'a> = (u64, f64, &'a RunOptions);

/// Rows that all have weight, with their units.
pub(super) struct Study<X, Y> {
    pub(super) data: Dataset<X, Y>,
    pub(super) strata: Option<Vec<usize>>,
    pub(super) units: Units,
}

/// An interval of `estimate` ± `margin`.
pub(super) struct Finding {
    pub(super) estimate: f64,
    pub(super) margin: f64,
    pub(super) method: String,
    pub(super) covers: String,
    pub(super) fits: usize,
}

impl<X: Rows, Y: Target> Study<X, Y> {
    /// A study of these ascending rows.
    pub(super) fn of(data: &Dataset<X, Y>, strata: Option<&[usize]>, rows: &[usize]) -> Result<Self> {
        let data = if rows.len() == data.len() { data.clone() } else { data.select(rows)? };
        let strata: Option<Vec<usize>> = strata.map(|strata| rows.iter().map(|&row| strata[row]).collect());
        Ok(Self { units: Units::independent(data.len(), data.row_roles(), strata.as_deref())?, data, strata })
    }
}

impl<X, Y: Target> Study<X, Y> {
    /// No splits yet. Data with times gets this far only if the caller said to ignore them.
    pub(super) fn no_splits(&self) -> Splits {
        let splits = Splits::new(self.data.len());
        if self.data.times().is_some() { splits.ignoring_time() } else { splits }
    }

    /// If the metric is a proportion, how many of the rows it would count for a perfect model.
    pub(super) fn trials(&self, scorer: &dyn Scorer<Y>) -> Option<usize> {
        let truth = self.data.y();
        scorer.proportion(truth, &truth.to_vec().into()).map(|(_, trials)| trials)
    }

    /// Names the job that failed. The caller chose no splitter, so an undefined score needs another remedy.
    pub(super) fn explain(&self, error: Error, place: String) -> Error {
        let error = error.at(place);
        let remedy = "say `.strata(data.y())` on `GeneralizationInterval`";
        if self.strata.is_some() { error } else { suggest_strata(error, remedy) }
    }
}

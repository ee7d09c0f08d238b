//! The entry points of the checks.

use super::report::Outcome;
use super::transformer::Steps;
use super::{Check, CheckReport, Checker, Inspect, InspectTarget, estimator};
use crate::data::{Dataset, Rows};
use crate::error::{Result, ensure};
use crate::estimator::{Estimator, Transformed, Transformer};
use crate::split::Splitter;

const RESPLITS: usize = 5;

/// Checks that an estimator keeps the promises that the fold loop relies on; [`Check`] lists them.
///
/// It fits up to a few hundred times, so give it some tens or hundreds of typical rows. Its splits
/// obey the data's groups and times. To check several candidates together, or an iterative
/// solver, use a [`Checker`].
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::Array1;
///
/// // This one centres the test rows on their own mean.
/// let peeking = FnEstimator::new(
///     |_: &Dataset<Array1<f64>, f64>| Ok(()),
///     |(), x| Ok(x - x.sum() / x.len() as f64),
/// );
/// let data = Dataset::new(Array1::linspace(0.0, 1.0, 20), vec![0.0; 20])?;
/// let error = check_estimator(&peeking, &data).unwrap_err();
/// assert!(error.to_string().starts_with("FnEstimator, check RowIndependence: for a test row on its own"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// The first failed check, with what was seen and the remedy; or if the data cannot be split or fitted.
pub fn check_estimator<X: Rows + 'static, Y: InspectTarget<Kind>, Kind>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
) -> Result<CheckReport> {
    Checker::new().estimators([estimator], data)
}

/// As [`check_estimator`], for a step. Only several candidates can show a false `same_as`: see
/// [`Checker::transformers`].
///
/// ```
/// # use foldwise::prelude::*;
/// let report = check_transformer(&StandardScaler::new(), &foldwise::datasets::ironslag())?;
/// assert!(report.passed(Check::Defer));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// The first failed check, with what was seen and the remedy; or if the data cannot be split or fitted.
pub fn check_transformer<X: Rows + 'static, Y: InspectTarget<Kind>, Kind, T: Transformer<X, Y>>(
    step: &T,
    data: &Dataset<X, Y>,
) -> Result<CheckReport>
where
    Transformed<T, X, Y>: Inspect + 'static,
{
    Checker::new().transformers([step], data)
}

/// Checks that a splitter always gives the same splits, and that they obey the rules on rows and on
/// the groups and times that this data has.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 6], 0..6)?.with_groups([0, 0, 1, 1, 2, 2])?;
/// check_splitter(&KFold::new(3), &data)?;
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// The first failed check, with what was seen and the remedy; or if the splitter refuses the data.
pub fn check_splitter<X, Y>(splitter: &impl Splitter<X, Y>, data: &Dataset<X, Y>) -> Result<CheckReport> {
    let splits = splitter.split(data)?;
    splits.check(data).map_err(|error| Check::SplitRules.blame(error))?;
    for _ in 0..RESPLITS {
        let again = splitter.split(data).map_err(|error| Check::Determinism.blame(error))?;
        Check::Determinism.expect_none(
            (again != splits).then(|| "the splits differ".to_owned()),
            "on splitting the same data again",
            "draw from a seed that the splitter holds, and avoid hash order",
        )?;
    }
    let note = match (data.groups(), data.times()) {
        (None, None) => "the data has no groups or times to respect",
        _ => "",
    };
    let mut report = CheckReport::new();
    report.record(Check::SplitRules, Outcome::Passed(note.to_owned()));
    report.record(Check::Determinism, Outcome::PASSED);
    Ok(report)
}

impl Checker {
    /// Checks each estimator, and the work that they share as candidates of one search.
    ///
    /// # Errors
    /// As [`check_estimator`]; or if there are no candidates, or the tolerance is not in `0..1`.
    pub fn estimators<'a, X: Rows + 'static, Y: InspectTarget<Kind>, Kind, E: Estimator<X, Y> + 'a>(
        &self,
        candidates: impl IntoIterator<Item = &'a E>,
        data: &Dataset<X, Y>,
    ) -> Result<CheckReport> {
        estimator::check(self, &self.listed(candidates)?, data, Y::target_values)
    }

    /// Checks each step, and the work that they share as candidates of one search.
    ///
    /// # Errors
    /// As [`check_transformer`]; or if there are no candidates, or the tolerance is not in `0..1`.
    pub fn transformers<'a, X: Rows + 'static, Y: InspectTarget<Kind>, Kind, T: Transformer<X, Y> + 'a>(
        &self,
        candidates: impl IntoIterator<Item = &'a T>,
        data: &Dataset<X, Y>,
    ) -> Result<CheckReport>
    where
        Transformed<T, X, Y>: Inspect + 'static,
    {
        Steps { all: &self.listed(candidates)?, data, read: Y::target_values, checker: self }.check()
    }

    fn listed<T>(&self, candidates: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
        let tolerance = self.tolerance;
        ensure!((0.0..1.0).contains(&tolerance), InvalidSetting, "the tolerance is {tolerance}; give one in 0..1");
        let all: Vec<T> = candidates.into_iter().collect();
        ensure!(!all.is_empty(), InvalidSetting, "there are no candidates to check; give at least one");
        Ok(all)
    }
}

//! Why a solver found no solution.

use super::LogisticRegression;
use crate::error::{Error, error};

pub(super) enum Failure {
    Separated,
    OutOfIterations,
    /// Rounding hides every way down.
    Stalled,
}

impl Failure {
    pub(super) fn explain(self, settings: &LogisticRegression) -> Error {
        let LogisticRegression { alpha, max_iterations, .. } = *settings;
        match self {
            Self::Separated => error!(
                NotConverged,
                "the features separate the classes, perfectly or for some rows, so with no penalty the coefficients \
                 grow without bound; set `alpha` above 0"
            ),
            Self::OutOfIterations => error!(
                NotConverged,
                "the fit with alpha = {alpha:?} did not converge in {}; raise `alpha` or `max_iterations`",
                crate::text::counted(max_iterations, "iteration")
            ),
            Self::Stalled => error!(
                NotConverged,
                "the fit with alpha = {alpha:?} did not converge, since the classes are all but separated or the \
                 columns all but collinear; raise `alpha`, or scale the columns with a `StandardScaler`"
            ),
        }
    }
}

//! The settings of a logistic regression.

use std::fmt;

use crate::error::{Result, ensure};

/// The slowest fit timed, the raw digits data with an `alpha` of 1e-4, took under 600 passes.
pub(super) const DEFAULT_MAX_ITERATIONS: usize = 2000;

/// Logistic regression, for two classes or, by the softmax, for more.
///
/// It minimises the weighted sum of the rows' log losses plus `alpha / 2` times the sum of the
/// squared coefficients. `alpha` is scikit-learn's `1 / C`, and intercepts are not penalised.
/// [`l1_ratio`](Self::l1_ratio) gives a penalty that selects features.
///
/// The solver needs no scaler. The penalty is in the columns' own units, though, so use one unless
/// those are comparable. Coefficients and probabilities are good to 1e-5 or better, or as far as the
/// objective's digits fix them where classes are all but separated. A search over `alpha` follows one warm-started path a fold.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::iris();
/// let model = LogisticRegression::new(1.0).fit(&data)?;
/// assert_eq!(model.predict(data.x())?[0], "setosa");
/// assert!(model.predict_proba(data.x())?.of(&"setosa")[0] > 0.98);
///
/// // A plane parts setosa from the rest, so with no penalty there is no best fit.
/// let error = LogisticRegression::new(0.0).fit(&data).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::NotConverged);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// A fit fails if training has one class, if it does not converge, or if `alpha` is 0 and the
/// features separate the classes, wholly or in part. Collinear columns are no error: with no
/// penalty they get the coefficients of least norm on standardised columns.
#[derive(Clone, Copy, PartialEq)]
#[doc(alias = "LogisticRegressionCV", alias = "softmax")]
pub struct LogisticRegression {
    pub(super) alpha: f64,
    pub(super) l1_ratio: f64,
    pub(super) max_iterations: usize,
}

/// Checkpoints know a candidate by this text, so it shows `l1_ratio` only where that is set.
impl fmt::Debug for LogisticRegression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("LogisticRegression");
        fields.field("alpha", &self.alpha);
        if self.l1_ratio != 0.0 {
            fields.field("l1_ratio", &self.l1_ratio);
        }
        fields.field("max_iterations", &self.max_iterations).finish()
    }
}

impl LogisticRegression {
    /// With a penalty of this strength, which must be finite. 0 is no penalty.
    pub fn new(alpha: f64) -> Self {
        Self { alpha, l1_ratio: 0.0, max_iterations: DEFAULT_MAX_ITERATIONS }
    }

    /// Makes the penalty `alpha (l1_ratio Σ |βⱼ| + (1 - l1_ratio) Σ βⱼ² / 2)`, as in scikit-learn, which sets
    /// coefficients to 0. It runs from 0, the default, to 1, the lasso's. Of equally good
    /// coefficients, the fit takes those of least norm on standardised columns.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let model = LogisticRegression::new(10.0).l1_ratio(1.0).fit(&foldwise::datasets::iris())?;
    /// let setosa = model.coefficients(&"setosa").unwrap();
    /// assert_eq!(setosa.iter().filter(|&&coefficient| coefficient != 0.0).count(), 1);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "penalty", alias = "l1", alias = "lasso")]
    pub fn l1_ratio(self, l1_ratio: f64) -> Self {
        Self { l1_ratio, ..self }
    }

    /// Fails a fit that has not converged in this many iterations. The default is 2,000, and most
    /// fits take a few dozen. With a lower limit, candidates do not share a path.
    #[must_use]
    #[doc(alias = "max_iter")]
    pub fn max_iterations(mut self, iterations: usize) -> Self {
        self.max_iterations = iterations;
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { alpha, l1_ratio, .. } = *self;
        ensure!(
            alpha >= 0.0 && alpha.is_finite(),
            InvalidSetting,
            "`alpha` is {alpha:?}; it must be finite and not negative"
        );
        ensure!(
            (0.0..=1.0).contains(&l1_ratio),
            InvalidSetting,
            "`l1_ratio` is {l1_ratio:?}; use a share from 0 (ridge) to 1 (lasso)"
        );
        ensure!(self.max_iterations > 0, InvalidSetting, "`max_iterations` is 0; allow at least 1");
        Ok(())
    }
}

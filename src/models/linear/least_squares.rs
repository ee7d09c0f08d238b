//! The linear models that are solved directly.

use super::hooks::linear_estimator;
use super::penalty::Penalty;

/// Ordinary least squares with an intercept: minimises `Σ wᵢ (yᵢ - ŷᵢ)²`.
///
/// Units do not matter, so it needs no scaler. If columns are collinear, or outnumber the rows, the
/// fit is the one of least norm on standardised columns. Cross-validation costs little more than one
/// fit, leave-one-out included.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[1e7, 0.0], [2e7, 1.0], [3e7, 1.0], [4e7, 0.0]], [1.0, 7.0, 8.0, 4.0])?;
/// let model = LinearRegression::new().fit(&data)?;
/// assert!((model.coefficients()[0] - 1e-7).abs() < 1e-18);
/// assert!((model.coefficients()[1] - 5.0).abs() < 1e-12);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// A fit fails if a feature or a target is not finite, or a coefficient is beyond the range of `f64`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "OLS")]
pub struct LinearRegression;

impl LinearRegression {
    /// Least squares has no settings.
    pub fn new() -> Self {
        Self
    }

    fn penalty(&self) -> Penalty {
        Penalty::Ridge { alpha: 0.0 }
    }
}

linear_estimator!(LinearRegression);

/// Least squares with shrunken coefficients: minimises `Σ wᵢ (yᵢ - ŷᵢ)² + alpha Σ βⱼ²`, as
/// scikit-learn does.
///
/// The penalty depends on the columns' units, so a `StandardScaler` usually comes first. A search
/// over `alpha` costs little more than one fit.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[-1.0], [1.0]], [0.0, 6.0])?;
/// let model = Ridge::new(1.0).fit(&data)?;
/// assert!((model.coefficients()[0] - 2.0).abs() < 1e-12);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// A fit fails as for [`LinearRegression`], and if `alpha` is negative or not finite.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "RidgeCV")]
pub struct Ridge {
    alpha: f64,
}

impl Ridge {
    /// With `alpha` 0, it is [`LinearRegression`].
    pub fn new(alpha: f64) -> Self {
        Self { alpha }
    }

    fn penalty(&self) -> Penalty {
        Penalty::Ridge { alpha: self.alpha }
    }
}

linear_estimator!(Ridge);

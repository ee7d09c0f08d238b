//! Metrics of squared errors.

use super::output::{Output, Quantity, regression_scorer};
use crate::error::{Result, ensure};
use crate::metrics::ZeroDivision;
use crate::metrics::zero_division::offer_zero_division;
use crate::stats::binary_unit;

/// The mean squared error.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(Mse.compute(&[1.0, 2.0], &[2.0, 5.0])?, 5.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "mean_squared_error")]
pub struct Mse;

regression_scorer!(Mse, mean, |_| "MSE", |_, output| Ok(output.mean(|y, p| (y - p) * (y - p))));

/// The root of the mean squared error, in the target's units.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(Rmse.compute(&[1.0, 2.0], &[2.0, 9.0])?, 5.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "root_mean_squared_error")]
pub struct Rmse;

regression_scorer!(Rmse, rows(2), |_| "RMSE", |_, output| Ok(MeanSquare::of(output, |y, p| y - p).root()));

/// The coefficient of determination: 1 less the mean squared error over the truth's variance.
///
/// It is 1 for perfect predictions, 0 for the mean of the scored rows, and negative for worse. It is
/// undefined if the truth does not vary, as on one row.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(R2.compute(&[0.0, 4.0], &[1.0, 5.0])?, 0.75);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "r2_score")]
pub struct R2;

regression_scorer!(R2, explained, |_| "R²", |_, output| r2(output));
regression_scorer!(ZeroDivision<R2>, explained, |this| this.full_name::<Y>(), |this, output| {
    output.ensure_finite()?;
    this.or_stand_in(r2(output))
});

fn r2<Y: Quantity>(output: &Output<'_, Y>) -> Result<f64> {
    Ok(1.0 - MeanSquare::of(output, |y, p| y - p).over(variance_of_truth(output, "R²")?))
}

/// 1 less the errors' variance over the truth's. Unlike [`R2`], it forgives a constant offset.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(ExplainedVariance.compute(&[0.0, 4.0], &[1.0, 5.0])?, 1.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ExplainedVariance;

regression_scorer!(ExplainedVariance, explained, |_| "explained variance", |_, output| explained_variance(output));
regression_scorer!(ZeroDivision<ExplainedVariance>, explained, |this| this.full_name::<Y>(), |this, output| {
    output.ensure_finite()?;
    this.or_stand_in(explained_variance(output))
});

fn explained_variance<Y: Quantity>(output: &Output<'_, Y>) -> Result<f64> {
    let total = variance_of_truth(output, "explained variance")?;
    Ok(1.0 - MeanSquare::about_mean(output, |y, p| y - p).over(total))
}

fn variance_of_truth<Y: Quantity>(output: &Output<'_, Y>, name: &str) -> Result<MeanSquare> {
    let mut truth = output.terms(|y, _| y).map(|(y, _)| y).peekable();
    let first = truth.next().unwrap_or_default();
    ensure!(truth.peek().is_some(), Undefined, "{name} is undefined on a single row; score more rows, or use `Mse`");
    ensure!(
        truth.any(|y| y != first),
        Undefined,
        "{name} is undefined, since the truth is constant at {first}; score rows that differ, or use `Mse`"
    );
    Ok(MeanSquare::about_mean(output, |y, _| y))
}

/// A mean of squares as `scaled * unit²`, so that terms near 1e±300 neither overflow nor vanish.
#[derive(Clone, Copy)]
struct MeanSquare {
    scaled: f64,
    unit: f64,
}

impl MeanSquare {
    /// Means in this range have lost nothing, and neither does the ratio of two.
    const SAFE: std::ops::Range<f64> = 1e-150..1e150;

    #[inline]
    fn of<Y: Quantity>(output: &Output<'_, Y>, term: impl Fn(f64, f64) -> f64 + Send + Sync) -> Self {
        let in_unit = |unit: f64| {
            let scale = unit.recip();
            let square = |term: f64| term * term;
            Self { scaled: output.mean(|y, p| square(term(y, p) * scale)), unit }
        };
        let plain = in_unit(1.0);
        if Self::SAFE.contains(&plain.scaled) { plain } else { in_unit(binary_unit(output.largest(&term))) }
    }

    fn about_mean<Y: Quantity>(output: &Output<'_, Y>, term: impl Fn(f64, f64) -> f64 + Send + Sync) -> Self {
        let centre = output.mean(&term);
        // The mean of large, close values, such as timestamps, is rounded by a real part of their spread.
        let rest = output.mean(|y, p| term(y, p) - centre);
        Self::of(output, |y, p| term(y, p) - centre - rest)
    }

    fn root(self) -> f64 {
        self.scaled.sqrt() * self.unit
    }

    fn over(self, other: Self) -> f64 {
        let units = self.unit / other.unit;
        self.scaled / other.scaled * units * units
    }
}

offer_zero_division!(R2, ExplainedVariance);

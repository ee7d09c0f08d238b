//! Metrics that judge an error by the size of the target, and so restrict its values.

use super::output::regression_scorer;
use crate::error::Result;

/// The mean absolute percentage error, as a fraction: 0.25 is 25%. It is undefined for a true 0.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(Mape.compute(&[10.0, 4.0], &[10.0, 6.0])?, 0.25);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "mean_absolute_percentage_error")]
pub struct Mape;

regression_scorer!(Mape, mean, |_| "MAPE", |_, output| {
    output.ensure_domain("MAPE", "it divides by the truth, so use `Mae` if that can be 0", |y, _| y != 0.0)?;
    Ok(output.mean(|y, p| ((y - p) / y).abs()))
});

/// The mean squared error of `ln(1 + value)`. Every value must be above -1.
///
/// ```
/// # use foldwise::prelude::*;
/// assert!((Msle.compute(&[0.0], &[std::f64::consts::E - 1.0])? - 1.0).abs() < 1e-15);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "mean_squared_log_error")]
pub struct Msle;

regression_scorer!(Msle, mean, |_| "MSLE", |_, output| {
    output.ensure_domain("MSLE", "keep both above -1, or use `Mse`", |y, p| y > -1.0 && p > -1.0)?;
    Ok(output.mean(|y, p| (y.ln_1p() - p.ln_1p()).powi(2)))
});

/// The mean Poisson deviance, for counts. The truth may be 0; predictions must be positive.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(PoissonDeviance.compute(&[0.0, 3.0], &[0.5, 3.0])?, 0.5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "mean_poisson_deviance")]
pub struct PoissonDeviance;

regression_scorer!(PoissonDeviance, mean, |_| "Poisson deviance", |_, output| {
    let rule = "keep the truth at 0 or more and predictions above 0, or use `Mse`";
    output.ensure_domain("Poisson deviance", rule, |y, p| y >= 0.0 && p > 0.0)?;
    Ok(2.0 * output.mean(|y, p| if y == 0.0 { p } else { y * log_ratio(y, p) - (y - p) }))
});

/// The mean gamma deviance, for positive amounts. It depends only on each ratio of truth to prediction.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(GammaDeviance.compute(&[1.0], &[2.0])?, GammaDeviance.compute(&[100.0], &[200.0])?);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "mean_gamma_deviance")]
pub struct GammaDeviance;

regression_scorer!(GammaDeviance, mean, |_| "gamma deviance", |_, output| {
    output.ensure_domain("gamma deviance", "keep both above 0, or use `Mse`", |y, p| y > 0.0 && p > 0.0)?;
    Ok(2.0 * output.mean(|y, p| (y - p) / p - log_ratio(y, p)))
});

/// `ln(y / p)`, with all its digits when the two are close, and in range when they are far apart.
fn log_ratio(y: f64, p: f64) -> f64 {
    let ratio = y / p;
    if (0.5..2.0).contains(&ratio) {
        ((y - p) / p).ln_1p()
    } else if ratio.is_normal() {
        ratio.ln()
    } else {
        y.ln() - p.ln()
    }
}

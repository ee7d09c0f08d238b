//! Metrics of absolute errors.

use super::output::regression_scorer;
use crate::error::{Result, ensure};
use crate::stats::weighted_median;

/// The mean absolute error.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(Mae.compute(&[1.0, 2.0], &[0.0, 5.0])?, 2.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "mean_absolute_error")]
pub struct Mae;

regression_scorer!(Mae, mean, |_| "MAE", |_, output| Ok(output.mean(|y, p| (y - p).abs())));

/// The median absolute error, which a few wild predictions do not move.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(MedianAbsoluteError.compute(&[1.0, 2.0, 3.0], &[1.0, 4.0, 900.0])?, 2.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MedianAbsoluteError;

// The median of two errors is their mean.
regression_scorer!(MedianAbsoluteError, rows(3), |_| "median absolute error", |_, output| {
    output.ensure_finite()?;
    // Checked weights always leave a row.
    Ok(weighted_median(output.terms(|y, p| (y - p).abs())).unwrap_or(f64::NAN))
});

/// The largest absolute error of any row whose weight is not 0.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(MaxError.compute(&[1.0, 2.0], &[0.0, 5.0])?, 3.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MaxError;

regression_scorer!(MaxError, rows(2), |_| "maximum error", |_, output| {
    output.ensure_finite()?;
    Ok(output.largest(|y, p| y - p))
});

/// The mean pinball loss, which is least for predictions at a given quantile of the target.
///
/// ```
/// # use foldwise::prelude::*;
/// // At the 0.75 quantile, falling short costs three times what overshooting does.
/// assert_eq!(Pinball::new(0.75).compute(&[4.0], &[0.0])?, 3.0);
/// assert_eq!(Pinball::new(0.75).compute(&[4.0], &[8.0])?, 1.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "mean_pinball_loss", alias = "QuantileLoss")]
pub struct Pinball {
    quantile: f64,
}

impl Pinball {
    /// The loss for a `quantile` from 0 to 1.
    pub fn new(quantile: f64) -> Self {
        Self { quantile }
    }
}

regression_scorer!(Pinball, mean, |loss| format!("pinball loss at {}", loss.quantile), |loss, output| {
    let quantile = loss.quantile;
    ensure!((0.0..=1.0).contains(&quantile), InvalidSetting, "the quantile is {quantile}; give one from 0 to 1");
    Ok(output.mean(|y, p| if y > p { quantile * (y - p) } else { (1.0 - quantile) * (p - y) }))
});

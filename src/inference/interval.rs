//! An estimate with its bounds, and what every method needs to make them.

use std::fmt;

use statrs::distribution::{ContinuousCDF, Normal};

use crate::error::{Result, ensure};
use crate::text::{counted, number};

/// Past this, `0.5 + level / 2` has too few digits left to tell it from 1.
const HIGHEST_LEVEL: f64 = 1.0 - 1e-12;

/// An estimate and its two-sided confidence interval. It prints how it was made, how many fits it
/// cost, and what it covers.
///
/// ```
/// # use foldwise::prelude::*;
/// let interval = wilson_interval(45, 50, 0.95)?;
/// assert!(interval.contains(0.8) && !interval.contains(0.97));
/// assert!(interval.to_string().starts_with("proportion 0.900, 95% interval 0.786 to 0.957"));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ConfidenceInterval {
    estimate: f64,
    low: f64,
    high: f64,
    level: f64,
    caption: Caption,
}

/// The words that go with an interval's numbers.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Caption {
    pub(super) subject: String,
    pub(super) method: String,
    pub(super) covers: String,
    pub(super) fits: usize,
}

impl ConfidenceInterval {
    pub(super) fn new(estimate: f64, [low, high]: [f64; 2], level: f64, caption: Caption) -> Result<Self> {
        ensure!(
            [estimate, low, high].iter().all(|value| value.is_finite()),
            Undefined,
            "the interval of the {} overflows; work in larger units",
            caption.subject
        );
        Ok(Self { estimate, low, high, level, caption })
    }

    /// The point estimate.
    pub fn estimate(&self) -> f64 {
        self.estimate
    }

    /// The lower bound.
    pub fn low(&self) -> f64 {
        self.low
    }

    /// The upper bound.
    pub fn high(&self) -> f64 {
        self.high
    }

    /// The confidence level, such as 0.95.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// Whether the value lies between the bounds, or on one.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The quantity that the interval is meant to hold, in words.
    pub fn covers(&self) -> &str {
        &self.caption.covers
    }

    /// How many fits it cost. A shortcut may have served several at once.
    pub fn fits(&self) -> usize {
        self.caption.fits
    }
}

impl fmt::Display for ConfidenceInterval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Caption { subject, method, covers, fits } = &self.caption;
        let precision = f.precision();
        let shown = |value: f64| precision.map_or_else(|| number(value), |decimals| format!("{value:.decimals$}"));
        let [estimate, low, high] = [self.estimate, self.low, self.high].map(shown);
        let cost = if *fits == 0 { "no new fits".to_owned() } else { counted(*fits, "fit") };
        writeln!(f, "{subject} {estimate}, {} interval {low} to {high} ({method}, {cost})", percent(self.level))?;
        write!(f, "  covers {covers}")?;
        if self.low == self.high {
            write!(f, "\n  it has no width because the resampled values show no spread, which is not certainty")?;
        }
        Ok(())
    }
}

/// Wilson's score interval for a proportion. It keeps a width at 0 and at 1.
///
/// ```
/// # use foldwise::prelude::*;
/// let perfect = wilson_interval(20, 20, 0.95)?;
/// assert!(perfect.low() < 0.84 && perfect.high() == 1.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no trials or more successes than trials, or the level is not between 0 and 1.
pub fn wilson_interval(successes: usize, trials: usize, level: f64) -> Result<ConfidenceInterval> {
    wilson_about("proportion".into(), "the chance of success in a new trial".into(), successes, trials, level)
}

pub(super) fn wilson_about(
    subject: String,
    covers: String,
    successes: usize,
    trials: usize,
    level: f64,
) -> Result<ConfidenceInterval> {
    ensure_level(level)?;
    ensure!(
        trials > 0 && successes <= trials,
        InvalidData,
        "{successes} successes in {trials} trials is no proportion; give the successes first, and at least one trial"
    );
    let share = successes as f64 / trials as f64;
    let caption = Caption { subject, method: format!("Wilson, {successes} of {trials}"), covers, fits: 0 };
    ConfidenceInterval::new(share, wilson_bounds(share, trials as f64, level), level, caption)
}

pub(super) fn wilson_bounds(share: f64, trials: f64, level: f64) -> [f64; 2] {
    let pull = normal_margin(level).powi(2) / trials;
    // The lower root of (share - p)² = pull · p (1 - p), in a form that is exactly 0 at a share of 0.
    let low = |share: f64| match share {
        0.0 => 0.0,
        _ => share * share / (share + pull / 2.0 + (pull * (share * (1.0 - share) + pull / 4.0)).sqrt()),
    };
    [low(share), 1.0 - low(1.0 - share)]
}

pub(super) fn ensure_level(level: f64) -> Result<()> {
    ensure!(
        level > 0.0 && level <= HIGHEST_LEVEL,
        InvalidSetting,
        "level = {level} is not strictly between 0 and 1; for a 95% interval, pass 0.95"
    );
    Ok(())
}

/// How many standard errors a two-sided normal interval reaches to each side.
pub(super) fn normal_margin(level: f64) -> f64 {
    Normal::standard().inverse_cdf(0.5 + level / 2.0)
}

/// `95%`, `97.5%`.
pub(super) fn percent(level: f64) -> String {
    format!("{}%", (level * 1e14).round() / 1e12)
}

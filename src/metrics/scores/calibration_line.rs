//! Cox's calibration slope and intercept: a logistic regression of the truth on the predicted log-odds.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use super::inputs::{ClassScores, compute_on_scores};
use crate::data::{Label, Predictions, Real, Wants};
use crate::error::{Result, ensure};
use crate::metrics::scorer::NOT_NEGATIVE;
use crate::metrics::{Goal, Scorer, TestSides};
use crate::stats::{Case, LogisticLine};

/// Probabilities are clipped as for log loss.
fn on_log_odds(probabilities: &ClassScores<'_>, name: &str) -> Result<Vec<Case>> {
    let case = |(is_positive, probability, weight): (bool, f64, f64)| {
        let clipped = probability.clamp(f64::EPSILON, 1.0 - f64::EPSILON);
        Case { x: (clipped / (1.0 - clipped)).ln(), y: f64::from(is_positive), weight }
    };
    let cases: Vec<Case> = probabilities.rows().map(case).collect();
    ensure!(
        cases.iter().any(|case| case.y != cases[0].y),
        Undefined,
        "the {name} needs rows both of the class and of others; score more rows, or use stratified splits"
    );
    Ok(cases)
}

fn slope(cases: &[Case]) -> Result<f64> {
    let [(lowest_other, highest_other), (lowest, highest)] = [0.0, 1.0].map(|y| {
        let odds = cases.iter().filter(|case| case.y == y).map(|case| case.x);
        (odds.clone().fold(f64::MAX, f64::min), odds.fold(f64::MIN, f64::max))
    });
    ensure!(
        lowest < highest_other && lowest_other < highest,
        Undefined,
        "the calibration slope is undefined, since the class's probabilities do not overlap with the others'; score \
         more rows together, as `Pooled` does"
    );
    Ok(LogisticLine::fit(cases).slope)
}

macro_rules! line_metric {
    ($(#[$docs:meta])* $metric:ident, $name:literal, ideal $ideal:literal, $value:expr) => {
        $(#[$docs])*
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub struct $metric<C> {
            class: C,
            is_distance: bool,
        }

        impl<C: Debug> $metric<C> {
            /// That of one class against all the others.
            pub fn of(class: C) -> Self {
                Self { class, is_distance: false }
            }

            #[doc = concat!("Its distance from ", $ideal, ", which is a loss that a search can rank by.")]
            #[must_use]
            pub fn distance(self) -> Self {
                Self { is_distance: true, ..self }
            }

            compute_on_scores!(probabilities);

            fn on_slices<Y: PartialEq<C>>(&self, truth: &[Y], given: &[impl Real], weights: Option<&[f64]>) -> Result<f64> {
                self.on_probabilities(&ClassScores::of_probability_slice(&self.class, truth, given, weights)?)
            }

            fn on_probabilities(&self, probabilities: &ClassScores<'_>) -> Result<f64> {
                let value: fn(&[Case]) -> Result<f64> = $value;
                let value = value(&on_log_odds(probabilities, $name)?)?;
                Ok(if self.is_distance { (value - f64::from($ideal)).abs() } else { value })
            }
        }

        impl<Y: Label + PartialEq<C>, C: Debug + Send + Sync> Scorer<Y> for $metric<C> {
            fn name(&self) -> String {
                let distance = if self.is_distance { concat!("distance from ", $ideal, " of the ") } else { "" };
                format!("{distance}{} of {:?}", $name, self.class)
            }

            fn goal(&self) -> Goal {
                Goal::Minimize
            }

            fn ranks(&self) -> bool {
                self.is_distance
            }

            fn wants(&self) -> Wants {
                Wants::PROBABILITIES
            }

            fn range(&self) -> RangeInclusive<f64> {
                if self.is_distance { NOT_NEGATIVE } else { f64::NEG_INFINITY..=f64::INFINITY }
            }

            fn holds_on(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
                sides.have_class_and_rest(&self.class)
            }

            fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
                self.on_probabilities(&ClassScores::of_probabilities(&self.class, truth, predicted.probabilities()?, weights)?)
            }
        }
    };
}

line_metric! {
    /// The slope of a logistic regression of the truth on the predicted log-odds. The ideal is 1: below that, the
    /// probabilities are too extreme, and above it too timid.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// // Odds of 1 in 9 and 9 to 1 came true as 1 in 3 and 3 to 1.
    /// let said = [0.1, 0.1, 0.1, 0.1, 0.9, 0.9, 0.9, 0.9];
    /// assert!((CalibrationSlope::of(1).compute(&[0, 0, 0, 1, 0, 1, 1, 1], &said)? - 0.5).abs() < 1e-9);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    CalibrationSlope, "calibration slope", ideal 1, slope
}

line_metric! {
    /// What must be added to every predicted log-odds for the class to be predicted as often as it occurs:
    /// calibration-in-the-large. The ideal is 0, and above that the probabilities are too low.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// assert!((CalibrationIntercept::of(1).compute(&[0, 1, 1, 1], &[0.5; 4])? - 3f64.ln()).abs() < 1e-9);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    CalibrationIntercept, "calibration intercept", ideal 0, |cases| Ok(LogisticLine::fit_intercept(cases).intercept)
}

//! A stand-in value for a score whose denominator is 0.

use super::Scorer;
use crate::error::{ErrorKind, Result, ensure};

/// A metric that gives a value of your choice where it would be undefined. `zero_division` on
/// [`Mcc`](super::Mcc), [`CohenKappa`](super::CohenKappa), [`R2`](super::R2) or
/// [`ExplainedVariance`](super::ExplainedVariance) makes one. Of several outputs, it stands
/// in for the undefined ones alone.
///
/// ```
/// # use foldwise::prelude::*;
/// assert!(Mcc.compute(&[0, 1], &[1, 1]).is_err());
/// assert_eq!(Mcc.zero_division(0.0).compute(&[0, 1], &[1, 1])?, 0.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ZeroDivision<S> {
    scorer: S,
    value: f64,
}

macro_rules! offer_zero_division {
    ($($metric:ident),+) => {$(
        impl $metric {
            /// Gives `value`, in place of an error, where the score is undefined.
            pub fn zero_division(self, value: f64) -> ZeroDivision<Self> {
                ZeroDivision::new(self, value)
            }
        }
    )+};
}

pub(super) use offer_zero_division;

impl<S> ZeroDivision<S> {
    pub(super) fn new(scorer: S, value: f64) -> Self {
        Self { scorer, value }
    }

    pub(super) fn full_name<Y>(&self) -> String
    where
        S: Scorer<Y>,
    {
        name_with_stand_in(self.scorer.name(), Some(self.value))
    }

    pub(super) fn or_stand_in(&self, score: Result<f64>) -> Result<f64> {
        ensure_valid_stand_in(self.value)?;
        match score {
            Err(error) if error.kind() == ErrorKind::Undefined => Ok(self.value),
            outcome => outcome,
        }
    }
}

pub(super) fn name_with_stand_in(name: String, value: Option<f64>) -> String {
    match value {
        Some(value) => format!("{name} ({value} if undefined)"),
        None => name,
    }
}

pub(super) fn ensure_valid_stand_in(value: f64) -> Result<()> {
    ensure!((-1.0..=1.0).contains(&value), InvalidSetting, "`zero_division` is {value}; give a score from -1 to 1");
    Ok(())
}

//! The two kinds of target, for the steps that look at it.

use super::encode::plain_text;
use crate::data::{Coded, Label, Real, ensure_finite};
use crate::error::Result;

/// Marks a [`SelectKBest`](crate::preprocess::SelectKBest) or [`TargetEncoder`](crate::preprocess::TargetEncoder) whose
/// target is a class label.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ForClassification;

/// Marks a [`SelectKBest`](crate::preprocess::SelectKBest) or [`TargetEncoder`](crate::preprocess::TargetEncoder) whose
/// target is a number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ForRegression;

/// The targets of some rows, without their type.
#[non_exhaustive]
pub enum Outcomes {
    /// Each row's quantity.
    Numbers(Vec<f64>),
    /// Each row's class, as an index into the ascending names.
    Classes {
        /// One for each row.
        codes: Vec<usize>,
        /// One for each class.
        names: Vec<String>,
    },
}

/// Reads targets of the type `Y`.
pub trait TargetKind<Y>: PartialEq + Sync {
    /// The targets of these rows, which come with their weights.
    fn outcomes(y: &[Y], rows: &[(usize, f64)]) -> Result<Outcomes>;
}

impl<Y: Label> TargetKind<Y> for ForClassification {
    fn outcomes(y: &[Y], rows: &[(usize, f64)]) -> Result<Outcomes> {
        let Coded { distinct, codes } = Coded::new(&rows.iter().map(|&(row, _)| &y[row]).collect::<Vec<_>>());
        let names = distinct.iter().map(|class| plain_text(&format!("{class:?}"))).collect();
        Ok(Outcomes::Classes { codes, names })
    }
}

impl<Y: Real> TargetKind<Y> for ForRegression {
    fn outcomes(y: &[Y], rows: &[(usize, f64)]) -> Result<Outcomes> {
        ensure_finite(y, "the target")?;
        Ok(Outcomes::Numbers(rows.iter().map(|&(row, _)| y[row].widen()).collect()))
    }
}

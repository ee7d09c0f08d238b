//! Scoring candidates as their predictions come in, so that none need be kept.
//!
//! Only `fits`, `marker`, `saving` and `sketch` are generic. The rest is compiled once, and not in each program.

mod checks;
mod fits;
mod log;
mod marker;
mod partial;
mod pass;
mod resume;
mod saving;
mod scores;
mod sketch;

pub(crate) use fits::Estimators;
pub(crate) use log::SearchLog;
pub(crate) use marker::{Gathered, Marker};
pub(crate) use pass::Fits;
pub(crate) use saving::Saving;
pub(crate) use scores::TrialScores;

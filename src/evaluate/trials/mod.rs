//! Scoring candidates as their predictions come in, so that none need be kept.

mod checks;
mod log;
mod partial;
mod pass;
mod resume;
mod scores;
mod sketch;

pub(crate) use log::{Saving, SearchLog};
pub(crate) use scores::TrialScores;

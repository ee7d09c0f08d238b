//! What a checkpoint needs to know of the data's types, beyond what a search does.

use std::fmt::Debug;
use std::path::PathBuf;

use super::sketch::{Sketch, sketch};
use super::{SearchLog, TrialScores};
use crate::data::{Dataset, Fingerprint};
use crate::error::Result;
use crate::run::RunOptions;

type Digest<X, Y> = fn(&Dataset<X, Y>) -> u64;

pub(crate) struct Saving<X, Y> {
    path: PathBuf,
    fingerprints: [Digest<X, Y>; 2],
    pub(crate) sketch: Sketch<Y>,
}

impl<X: Fingerprint, Y: Debug> Saving<X, Y> {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, fingerprints: [Fingerprint::fingerprint, Fingerprint::first_fingerprint], sketch }
    }
}

impl<X, Y> Saving<X, Y> {
    pub(crate) fn open(
        &self,
        log: &mut SearchLog,
        data: &Dataset<X, Y>,
        scores: &TrialScores,
        options: &RunOptions,
    ) -> Result<()> {
        let [current, first] = self.fingerprints;
        log.open(&self.path, [&|| current(data), &|| first(data)], &data.bare(), scores, options)
    }
}

impl<X, Y> Clone for Saving<X, Y> {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), ..*self }
    }
}

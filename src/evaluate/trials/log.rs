//! What a search's passes have in common: its candidates' settings, and its checkpoint.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Mutex;

use super::checks::Checks;
use super::sketch::{Sketch, sketch};
use crate::data::{Dataset, Fingerprint, stable_text};
use crate::error::{Result, ensure};
use crate::metrics::Scorer;
use crate::random::{digest_of, mix};
use crate::run::{Checkpoint, Identity, RankShare, RunOptions};
use crate::split::Splits;

type Digest<X, Y> = fn(&Dataset<X, Y>) -> u64;

/// A checkpoint's path, with the functions that need more of the data's types than a search does.
pub(crate) struct Saving<X, Y> {
    path: PathBuf,
    fingerprints: [Digest<X, Y>; 2],
    sketch: Sketch<Y>,
}

impl<X: Fingerprint, Y: Debug> Saving<X, Y> {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, fingerprints: [Fingerprint::fingerprint, Fingerprint::first_fingerprint], sketch }
    }
}

impl<X, Y> Clone for Saving<X, Y> {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), ..*self }
    }
}

pub(crate) struct SearchLog<Y> {
    /// Each candidate's, as `Debug` prints them.
    pub(crate) settings: Vec<String>,
    /// Of the settings, by which ranks know that they run the same search.
    pub(super) digest: u64,
    /// On every rank of a search with a checkpoint, though only the first holds the file.
    pub(super) sketch: Option<Sketch<Y>>,
    pub(super) checkpoint: Option<Checkpoint>,
    /// Planned on the first pass.
    pub(super) checks: Mutex<Option<Checks>>,
    /// How many candidates were listed from the start; 0 if a strategy adds them as it goes.
    pub(super) listed: usize,
    distinct: BTreeSet<String>,
}

impl<Y> SearchLog<Y> {
    /// With the candidates that are listed from the start, if any.
    pub(crate) fn open<X, P: Debug>(
        listed: &[P],
        saving: Option<&Saving<X, Y>>,
        (data, splits, scorers): (&Dataset<X, Y>, &Splits, &[&dyn Scorer<Y>]),
        options: &RunOptions,
    ) -> Result<Self> {
        let (settings, checks, distinct) = Default::default();
        let sketch = saving.map(|saving| saving.sketch);
        let mut log = Self { settings, digest: 0, sketch, checkpoint: None, checks, listed: listed.len(), distinct };
        listed.iter().try_for_each(|params| log.add(params))?;
        let Some(Saving { path, fingerprints: [current, first], .. }) = saving else { return Ok(log) };

        let share = RankShare::agree(data.context(), || log.digest)?;
        share.alongside_records(&*options.run(data)?, &drop, || {
            if share.owns(0) {
                let scorers = digest_of(scorers.iter().map(|scorer| scorer.name()).collect::<Vec<_>>().join("\n"));
                let first_data = &|| first(data);
                let identity = Identity { data: current(data), first_data, splits: splits.fingerprint(), scorers };
                let checkpoint = log.checkpoint.insert(Checkpoint::open(path, &data.context().file_suffix, &identity)?);
                log.settings.iter().for_each(|settings| checkpoint.add(settings));
            }
            Ok(())
        })?;
        Ok(log)
    }

    pub(crate) fn add<P: Debug>(&mut self, params: &P) -> Result<()> {
        let settings = format!("{params:?}");
        let stable = stable_text(settings.clone());
        self.digest = mix(self.digest, digest_of(&stable));
        ensure!(
            self.sketch.is_none() || self.distinct.insert(stable) || may_repeat::<P>(&settings),
            InvalidSetting,
            "two candidates print as `{settings}`, so a checkpoint cannot tell them apart; list each once, as plain \
             values such as numbers or names, and make the estimator in the search's closure"
        );
        self.checkpoint.iter_mut().for_each(|checkpoint| checkpoint.add(&settings));
        self.settings.push(settings);
        Ok(())
    }
}

/// Whether candidates that print alike are alike: primitive values, and what `random_grid!` happens to draw twice.
fn may_repeat<P>(settings: &str) -> bool {
    let name = std::any::type_name::<P>();
    (!name.contains("::") || name.contains("::DrawnParams<")) && !settings.contains("..")
}

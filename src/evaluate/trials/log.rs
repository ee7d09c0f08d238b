//! What a search's passes have in common: its candidates' settings, and its checkpoint.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;

use super::TrialScores;
use super::checks::Checks;
use crate::data::{BareRows, stable_text};
use crate::error::{Result, ensure};
use crate::random::{digest_of, mix};
use crate::run::{Checkpoint, Identity, RankShare, RunOptions};

pub(crate) struct SearchLog {
    /// Each candidate's, as `Debug` prints them.
    pub(crate) settings: Vec<String>,
    /// Of the settings, by which ranks know that they run the same search.
    pub(super) digest: u64,
    /// On every rank of a search with a checkpoint, though only the first holds the file.
    pub(super) is_saved: bool,
    pub(super) checkpoint: Option<Checkpoint>,
    /// Planned on the first pass.
    pub(super) checks: Mutex<Option<Checks>>,
    /// How many candidates were listed from the start; 0 if a strategy adds them as it goes.
    pub(crate) listed: usize,
    distinct: BTreeSet<String>,
    /// The candidates' type.
    type_name: &'static str,
}

impl SearchLog {
    /// With the candidates that are listed from the start, if any.
    pub(crate) fn new(listed: Vec<String>, type_name: &'static str, is_saved: bool) -> Result<Self> {
        let (settings, checkpoint, checks, distinct) = Default::default();
        let mut log =
            Self { settings, digest: 0, is_saved, checkpoint, checks, listed: listed.len(), distinct, type_name };
        listed.into_iter().try_for_each(|settings| log.add(settings)).map(|()| log)
    }

    /// Opens the checkpoint. The two digests of the data are today's and the first release's.
    pub(super) fn open(
        &mut self,
        path: &Path,
        [digest, first_data]: [&dyn Fn() -> u64; 2],
        rows: &BareRows,
        scores: &TrialScores,
        options: &RunOptions,
    ) -> Result<()> {
        let share = RankShare::agree(rows.context(), || self.digest)?;
        share.alongside_records(&*options.run(rows)?, &drop, &mut || {
            if share.owns(0) {
                let (splits, scorers) = (scores.splits().fingerprint(), digest_of(scores.scorer_names().join("\n")));
                let identity = Identity { data: digest(), first_data, splits, scorers };
                let checkpoint =
                    self.checkpoint.insert(Checkpoint::open(path, &rows.context().file_suffix, &identity)?);
                self.settings.iter().for_each(|settings| checkpoint.add(settings));
            }
            Ok(())
        })
    }

    pub(crate) fn add(&mut self, settings: String) -> Result<()> {
        let stable = stable_text(settings.clone());
        self.digest = mix(self.digest, digest_of(&stable));
        ensure!(
            !self.is_saved || self.distinct.insert(stable) || may_repeat(self.type_name, &settings),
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
fn may_repeat(name: &str, settings: &str) -> bool {
    (!name.contains("::") || name.contains("::DrawnParams<")) && !settings.contains("..")
}

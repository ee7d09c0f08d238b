//! What a search tells the fold loop about itself, so that it can be resumed and spread.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::data::Dataset;
use crate::error::{Error, Result};
use crate::random::digest_of;
use crate::run::RunOptions;
use crate::run::{Checkpoint, Identity, Spread, Stored};

/// How far a repeated score may be from the stored one, relative to it: rounding on another
/// processor, or a solver's tolerance once its path has more candidates.
const ROUNDING: f64 = 1e-9;
const SOLVER_TOLERANCE: f64 = 1e-4;

pub(crate) struct Journal {
    /// Of the candidates' settings.
    pub(super) digest: u64,
    /// The same on every rank, though only the first holds the file.
    pub(super) is_checkpointed: bool,
    pub(super) checkpoint: Option<Checkpoint>,
    verified: AtomicBool,
}

impl Journal {
    /// For a search with these settings, and no checkpoint.
    pub(crate) fn new(candidates: &[String]) -> Self {
        let digest = digest_of(format_args!("{candidates:?}"));
        Self { digest, is_checkpointed: false, checkpoint: None, verified: AtomicBool::new(false) }
    }

    pub(crate) fn with_checkpoint<X, Y>(
        path: &Path,
        identity: &Identity<'_>,
        data: &Dataset<X, Y>,
        options: &RunOptions,
    ) -> Result<Self> {
        let mut journal = Self { is_checkpointed: true, ..Self::new(identity.candidates) };
        let spread = Spread::agree(data.context(), || journal.digest)?;
        spread.alongside_records(&*options.run(data)?, &drop, || {
            let open = || Checkpoint::open(path, &data.context().file_suffix, identity);
            journal.checkpoint = spread.owns(0).then(open).transpose()?;
            Ok(())
        })?;
        Ok(journal)
    }

    /// Whether a stored score is yet to be repeated. It says so only once.
    pub(super) fn claim_verification(&self) -> bool {
        !self.verified.swap(true, Relaxed)
    }
}

/// Refuses the checkpoint if repeating a stored score gave something else.
pub(super) fn ensure_repeated(checkpoint: &Checkpoint, stored: &Stored, repeated: Result<f64, Error>) -> Result<()> {
    let before = stored.record.value.clone()?;
    let tolerance = if stored.list_has_grown { SOLVER_TOLERANCE } else { ROUNDING };
    let outcome = match repeated {
        Ok(now) if (now - before).abs() <= tolerance * before.abs() => return Ok(()),
        Ok(now) => format!("scores {now}"),
        Err(error) => format!("fails ({error})"),
    };
    Err(checkpoint.refusal(format!(
        "a fit that scored {before} now {outcome}, so the code has changed, or the estimator is not \
         deterministic and should say so"
    )))
}

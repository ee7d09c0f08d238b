//! Whether a search keeps a checkpoint. It is in the type, since only one that does may ask for a
//! fingerprint of the data.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use crate::data::{Dataset, Fingerprint};

/// Marks a search that has a [`checkpoint`](crate::GridSearch::checkpoint).
#[derive(Debug, Clone)]
pub struct Checkpointed(pub(super) PathBuf);

#[diagnostic::on_unimplemented(
    message = "a checkpoint needs a fingerprint of the features `{X}` and the targets `{Y}`",
    note = "derive `Debug` for the targets and for the items of a `Vec`, or implement `Fingerprint` for your own type"
)]
pub trait Saving<X, Y>: Sync {
    /// The file, and the data's fingerprint.
    fn checkpoint(&self, data: &Dataset<X, Y>) -> Option<(&Path, u64)>;
}

impl<X, Y> Saving<X, Y> for () {
    fn checkpoint(&self, _data: &Dataset<X, Y>) -> Option<(&Path, u64)> {
        None
    }
}

impl<X: Fingerprint, Y: Debug> Saving<X, Y> for Checkpointed {
    fn checkpoint(&self, data: &Dataset<X, Y>) -> Option<(&Path, u64)> {
        Some((&self.0, data.fingerprint()))
    }
}

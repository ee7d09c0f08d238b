//! What surrounds the fits of any run: threads, observers, stopping, checkpoints and ranks.

#[cfg(feature = "progress")]
mod bar;
mod checkpoint;
#[cfg(feature = "mpi")]
mod cluster;
mod failures;
mod jobs;
mod observer;
mod options;
mod record;
mod spread;
mod state;

pub(crate) use checkpoint::Identity;
pub(crate) use checkpoint::{Checkpoint, Stored};
#[cfg(feature = "mpi")]
pub use cluster::Cluster;
pub(crate) use failures::Failures;
pub use observer::{CancelHandle, FinishedFit};
pub(crate) use options::{RunOptions, run_option_methods};
pub(crate) use record::Record;
pub(crate) use spread::Spread;
pub(crate) use state::Run;

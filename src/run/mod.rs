//! The engine: the loop that every fit goes through, and its observers, stopping, checkpoints and ranks.
//!
//! The [guide](crate::guide::long_runs) shows the options that every run takes.

#[cfg(feature = "progress")]
mod bar;
mod checkpoint;
#[cfg(feature = "mpi")]
mod cluster;
mod failures;
mod fold_loop;
mod jobs;
mod map;
mod message;
mod observer;
mod options;
mod pending;
mod ranks;
mod record;
mod state;

pub(crate) use checkpoint::{Checkpoint, Identity, Stored};
#[cfg(feature = "mpi")]
pub use cluster::Cluster;
pub(crate) use failures::Failures;
pub(crate) use fold_loop::{FoldLoop, Shortcut};
pub(crate) use message::{Local, Message};
pub use observer::{CancelHandle, FinishedFit};
pub(crate) use options::{RunOptions, run_option_methods};
pub(crate) use ranks::RankShare;
pub(crate) use record::Record;
pub(crate) use state::Run;

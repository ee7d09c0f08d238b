//! The ranks of an MPI job.

use std::fmt::{self, Debug};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mpi::Threading;
use mpi::datatype::PartitionMut;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};

use super::ranks::ensure_same;
use crate::data::{Context, Dataset, Fingerprint, Ranks};
use crate::error::{Result, ensure, error};
use crate::parallel::lock;

/// What a rank says when its program has no more runs.
const LEAVING: &str = "leaving";

/// This program's place among the copies that `mpirun` or `srun` started. It needs the feature `mpi`.
///
/// Every rank runs the same code, and gets every result. Started on its own, the program is a
/// cluster of one.
///
/// ```no_run
/// # use foldwise::prelude::*;
/// let cluster = Cluster::join()?;
/// let data = cluster.share(foldwise::datasets::diabetes())?;
/// let scores = cross_val_score(&MeanBaseline, &data, KFold::new(10), Mse)?;
/// if cluster.rank() == 0 {
///     println!("{scores}");
/// }
/// # Ok::<(), foldwise::Error>(())
/// ```
pub struct Cluster {
    link: Arc<Link>,
    /// Dropping it ends MPI.
    _universe: Universe,
}

struct Link {
    rank: usize,
    count: usize,
    /// The first rank to have left, after which nothing is exchanged. Held during each exchange,
    /// so that one thread at a time calls MPI.
    left: Mutex<Option<usize>>,
}

impl Cluster {
    /// Starts MPI. Call it once, at the top of `main`, and keep the value until the end.
    ///
    /// # Errors
    /// If MPI was already started, or cannot be called from a second thread.
    pub fn join() -> Result<Self> {
        let (universe, threading) = mpi::initialize_with_threading(Threading::Serialized)
            .ok_or_else(|| error!(InvalidSetting, "MPI was already started; call `Cluster::join` once"))?;
        ensure!(
            threading >= Threading::Serialized,
            Unsupported,
            "this MPI library lacks MPI_THREAD_SERIALIZED; use a build with thread support"
        );
        let world = universe.world();
        let link = Link { rank: world.rank() as usize, count: world.size() as usize, left: Mutex::new(None) };
        Ok(Self { link: Arc::new(link), _universe: universe })
    }

    /// This process's number, from 0. Print and save on rank 0 only.
    pub fn rank(&self) -> usize {
        self.link.rank
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.link.count
    }

    /// Marks data that every rank has loaded. Scores, searches, curves and tests over it, or over a
    /// part of it, then spread their fits over the ranks, so every rank must run them in the same order.
    ///
    /// # Errors
    /// If the ranks' data differ.
    pub fn share<X: Fingerprint, Y: Debug>(&self, data: Dataset<X, Y>) -> Result<Dataset<X, Y>> {
        ensure_same(&*self.link, data.fingerprint(), "data")?;
        let context = Context { ranks: Some(self.link.clone()), ..data.context().clone() };
        Ok(data.with_context(context))
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if std::thread::panicking() && self.size() > 1 {
            // The panic's message is already printed, and the others may be an hour from their next exchange.
            SimpleCommunicator::world().abort(101);
        }
        // Ranks that expect another run get an error, where they would otherwise wait for ever.
        // For this rank the same error is no news.
        let _ = self.link.exchange(LEAVING);
    }
}

impl Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cluster(rank {} of {})", self.rank(), self.size())
    }
}

impl Ranks for Link {
    fn rank(&self) -> usize {
        self.rank
    }

    fn count(&self) -> usize {
        self.count
    }

    fn exchange(&self, message: &str) -> Result<Vec<String>> {
        let mut left = lock(&self.left);
        let messages = if left.is_none() { all_gather(message, self.count)? } else { Vec::new() };
        *left = left.or(messages.iter().position(|message| message == LEAVING));
        left.map_or(Ok(messages), |rank| {
            Err(error!(
                InvalidSetting,
                "rank {rank} has left the cluster; see its error, and make the same calls on every rank"
            ))
        })
    }
}

fn all_gather(message: &str, ranks: usize) -> Result<Vec<String>> {
    let world = SimpleCommunicator::world();
    // A blocking call would spin, and take a core from the fits for as long as the slowest rank needs.
    let mut arrival = world.immediate_barrier();
    while let Err(waiting) = arrival.test() {
        arrival = waiting;
        std::thread::sleep(Duration::from_micros(500));
    }

    let mut lengths = vec![0u64; ranks];
    world.all_gather_into(&(message.len() as u64), &mut lengths[..]);
    let total: u64 = lengths.iter().sum();
    ensure!(total <= i32::MAX as u64, TooLarge, "{total} bytes of results are too many for MPI; use fewer candidates");
    let counts: Vec<i32> = lengths.iter().map(|&length| length as i32).collect();
    let starts: Vec<i32> = counts.iter().scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect();
    let mut bytes = vec![0u8; total as usize];
    world
        .all_gather_varcount_into(message.as_bytes(), &mut PartitionMut::new(&mut bytes[..], &counts[..], &starts[..]));
    let text =
        |(&start, &count): (&i32, &i32)| String::from_utf8_lossy(&bytes[start as usize..][..count as usize]).into();
    Ok(starts.iter().zip(&counts).map(text).collect())
}

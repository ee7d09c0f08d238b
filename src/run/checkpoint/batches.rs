//! Holding lines back while they come faster than they could be written one by one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use web_time::Instant;

use crate::parallel::lock;

/// In each second, so many lines are written as they come. Beside fits that are quicker, a call to the system is dear.
const WRITTEN_SINGLY: usize = 1000;
/// About 500 scores.
const BATCH_BYTES: usize = 1 << 15;
/// Threads that shared one batch spent half their time on its lock.
const BATCHES: usize = 64;

static THREADS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static OWN_BATCH: usize = THREADS.fetch_add(1, Relaxed) % BATCHES;
}

pub(super) struct Batches {
    opened: Instant,
    /// The latest second that had a line, and how many it had.
    singles: Mutex<(u64, usize)>,
    /// The second before which lines are held back.
    rush_ends: AtomicU64,
    batches: Vec<Batch>,
}

/// In a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Batch(Mutex<String>);

impl Batches {
    pub(super) fn new() -> Self {
        let batches = (0..BATCHES).map(|_| Batch::default()).collect();
        Self { opened: Instant::now(), singles: Mutex::default(), rush_ends: AtomicU64::new(0), batches }
    }

    /// Takes a line, and gives what is to be written now.
    pub(super) fn add(&self, line: &str) -> Option<String> {
        let second = self.opened.elapsed().as_secs();
        if second < self.rush_ends.load(Relaxed) {
            let mut batch = lock(&self.batches[OWN_BATCH.with(|own| *own)].0);
            *batch += line;
            return (batch.len() >= BATCH_BYTES)
                .then(|| std::mem::replace(&mut *batch, String::with_capacity(2 * BATCH_BYTES)));
        }
        let mut singles = lock(&self.singles);
        *singles = (second, if singles.0 == second { singles.1 + 1 } else { 1 });
        if singles.1 >= WRITTEN_SINGLY {
            self.rush_ends.store(second + 1, Relaxed);
        }
        Some(if singles.1 == 1 { self.take() + line } else { line.to_owned() })
    }

    /// All that is held back.
    pub(super) fn take(&self) -> String {
        self.batches.iter().map(|batch| std::mem::take(&mut *lock(&batch.0))).collect()
    }
}

//! Running numbered jobs side by side, each worker in a rayon pool of its own.
//!
//! In a shared pool, a thread that waits inside one fit steals another. That deadlocks if the first
//! holds a lock that the second wants, and holds two training sets at once. So the threads are
//! divided into small pools, and what a job starts with rayon stays in its own.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::pages::keep_freed_pages;

/// A fit may use 8 MiB, as on a main thread, at any depth of nesting. Untouched pages cost nothing.
const STACK_BYTES: usize = 16 << 20;

/// Pools that are not in use, oldest first. Starting threads would outlast a small cross-validation.
static IDLE_POOLS: Mutex<Vec<ThreadPool>> = Mutex::new(Vec::new());
/// Idle threads are kept up to this multiple of the current pool's: enough for each way that one run divides them.
const IDLE_THREADS_KEPT: usize = 8;

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Runs `job(0)` to `job(count - 1)`, started in order, at most `most_at_once` at a time, on as many
/// threads as rayon's current pool has.
pub(crate) fn for_each(count: usize, most_at_once: usize, job: &(dyn Fn(usize) + Sync)) {
    let threads = rayon::current_num_threads();
    let workers = count.min(most_at_once).min(threads);
    // Inside the caller's own parallel loop, the other threads have work already.
    let is_crowded = rayon_core::current_thread_has_pending_tasks() == Some(true);
    if workers == 0 || is_crowded || (workers == 1 && IS_WORKER.get()) {
        return (0..count).for_each(job);
    }

    let (next, last_round) = (AtomicUsize::new(0), count % workers);
    let work = || {
        // A worker leaves when the jobs run out or when one panics; either way, start no more.
        let _close = OnDrop(|| next.store(count, Relaxed));
        for index in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count) {
            // Jobs that do not fill the last round get the threads of the workers that have none.
            if index >= count - last_round && threads / last_round > rayon::current_num_threads() {
                on_threads(threads / last_round, || job(index));
            } else {
                job(index);
            }
        }
    };
    let pools: Vec<Lease> = (0..workers).map_while(|worker| Lease::new((threads + worker) / workers)).collect();
    // Some platforms, such as wasm32, have no threads.
    if pools.is_empty() { work() } else { on_each(&pools, &work) }
}

/// Runs `work` in a pool of this many threads, which nothing else uses meanwhile.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let Some(lease) = Lease::new(threads) else { return work() };
    let (work, result) = (Mutex::new(Some(work)), Mutex::new(None));
    on_each(&[lease], &|| *lock(&result) = lock(&work).take().map(|work| work()));
    lock(&result).take().expect("the work has run")
}

/// Runs `work` once in each pool, and sleeps until all are done.
///
/// Rayon's own wait would steal from the caller's parallel loop, and start a run, with pools of its own,
/// for each of its items.
fn on_each(pools: &[Lease], work: &(dyn Fn() + Sync)) {
    fn start(pools: &[Lease], work: &(dyn Fn() + Sync), (working, ended): (Sender<()>, Receiver<()>)) {
        let Some((first, rest)) = pools.split_first() else {
            drop(working);
            // Nothing is sent: it returns when the last sender is dropped.
            return ended.into_iter().for_each(drop);
        };
        first.pool().in_place_scope(|scope| {
            let this_is_working = working.clone();
            scope.spawn(move |_| {
                work();
                drop(this_is_working);
            });
            start(rest, work, (working, ended));
        });
    }
    start(pools, work, mpsc::channel());
}

/// The sole use of a pool, until it is dropped.
struct Lease(Option<ThreadPool>);

impl Lease {
    /// `None` if threads cannot be started.
    fn new(threads: usize) -> Option<Self> {
        let mut idle = lock(&IDLE_POOLS);
        let found = idle.iter().rposition(|pool| pool.current_num_threads() == threads).map(|index| idle.remove(index));
        drop(idle);
        let pool = found.or_else(|| {
            keep_freed_pages();
            let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
            builder.start_handler(|_| IS_WORKER.set(true)).build().ok()
        })?;
        Some(Self(Some(pool)))
    }

    fn pool(&self) -> &ThreadPool {
        self.0.as_ref().expect("it is held until the drop")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut idle = lock(&IDLE_POOLS);
        idle.extend(self.0.take());
        // A worker's own pool is only a share of the threads.
        if !IS_WORKER.get() {
            let most = IDLE_THREADS_KEPT * rayon::current_num_threads();
            while idle.iter().map(ThreadPool::current_num_threads).sum::<usize>() > most {
                idle.remove(0);
            }
        }
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Locks a mutex. Poison is ignored, since the panic behind it is already on its way to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Running numbered jobs on rayon's current pool, with a cap on those in flight.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// Runs `job(0)` to `job(count - 1)`, started in order, at most `most_at_once` at a time.
///
/// A plain `par_iter` has no such cap: a thread that waits inside one job starts another, and each
/// holds a copy of a training fold.
pub(crate) fn for_each(count: usize, most_at_once: usize, job: &(dyn Fn(usize) + Sync)) {
    let workers = count.min(most_at_once).min(rayon::current_num_threads());
    if workers <= 1 {
        return (0..count).for_each(job);
    }
    let next = AtomicUsize::new(0);
    (0..workers).into_par_iter().for_each(|_| {
        // A worker leaves when the jobs run out or when one panics; either way, start no more.
        let _close = OnDrop(|| next.store(count, Ordering::Relaxed));
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                break;
            }
            job(index);
        }
    });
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

//! The sizes past which a request is refused before anything is allocated.

use std::hint::black_box;
use std::sync::Mutex;

use crate::error::{Result, ensure};
use crate::text::number;

/// The most memory that one array whose size follows from a setting may take.
const MAX_GIB: f64 = 8.0;

/// A smaller array is not worth asking the system about.
const LEAST_PROBED_BYTES: f64 = 16e6;

/// An array is seldom alone: a fold copies it, and a step or a model works on another copy.
const COPIES: usize = 3;

/// Refuses an array of `T` with these dimensions if it is past the limit, or if the system would refuse it.
pub(crate) fn ensure_fits<T>(dimensions: &[usize], what: &str, remedy: &str) -> Result<()> {
    ensure_items_fit(size_of::<T>(), dimensions, what, remedy)
}

fn ensure_items_fit(item_bytes: usize, dimensions: &[usize], what: &str, remedy: &str) -> Result<()> {
    let items: f64 = dimensions.iter().map(|&length| length as f64).product();
    let bytes = items * item_bytes as f64;
    let gib = bytes / f64::from(1 << 30);
    ensure!(
        gib <= MAX_GIB,
        TooLarge,
        "{what} would take {} GiB, past the limit of {MAX_GIB} GiB; {remedy}",
        number(gib)
    );
    ensure!(
        bytes < LEAST_PROBED_BYTES || can_reserve(bytes as usize),
        TooLarge,
        "{what} would take {} GiB, and this process has no room for that and its working copies; {remedy}, or \
         allow it more memory",
        number(gib)
    );
    Ok(())
}

/// A failed allocation aborts the process, so this asks first. No page is touched, so it takes microseconds.
fn can_reserve(bytes: usize) -> bool {
    // One at a time, or each would count what the others hold.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let mut copies = [const { Vec::<u8>::new() }; COPIES];
    // The compiler may otherwise drop an allocation that nothing reads.
    copies.iter_mut().all(|copy| black_box(copy).try_reserve_exact(bytes).is_ok())
}

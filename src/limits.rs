//! The sizes past which a request is refused before anything is allocated.

use crate::error::{Result, ensure};

/// The most memory that one array whose size follows from a setting may take.
const MAX_GIB: f64 = 8.0;

/// Refuses an array of `T` with these dimensions if it is past the limit.
pub(crate) fn ensure_fits<T>(dimensions: &[usize], what: &str, remedy: &str) -> Result<()> {
    let items: f64 = dimensions.iter().map(|&length| length as f64).product();
    let gib = items * size_of::<T>() as f64 / f64::from(1 << 30);
    ensure!(
        gib <= MAX_GIB,
        TooLarge,
        "{what} would take {} GiB, past the limit of {MAX_GIB} GiB; {remedy}",
        crate::text::number(gib)
    );
    Ok(())
}

//! Asking for memory early. Neighbours and a fold's rows lie all over it, and waiting for each in
//! turn costs more than using them.

/// The processor follows a longer slice by itself.
const MOST_BYTES: usize = 1024;

/// About what a busy loop reads while one line arrives.
const BYTES_AHEAD: usize = 2048;

const CACHE_LINE: usize = 64;

/// A hint that `values` will be read soon. It does nothing but on x86-64.
#[inline(always)]
pub(super) fn prefetch<T>(values: &[T]) {
    let (start, last) = (values.as_ptr().cast::<i8>(), size_of_val(values).clamp(1, MOST_BYTES) - 1);
    for line in 0..=last.div_ceil(CACHE_LINE) {
        fetch_line(start.wrapping_add(last.min(line * CACHE_LINE)));
    }
}

/// A hint for a loop that will go on reading the memory after `value`.
#[inline(always)]
pub(super) fn prefetch_ahead_of<T>(value: &T) {
    fetch_line(std::ptr::from_ref(value).cast::<i8>().wrapping_add(BYTES_AHEAD));
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn fetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn fetch_line(_: *const i8) {}

//! Large buffers that are cheap to fill for the first time.

/// Asks Linux to back a large new buffer with huge pages, as NumPy does. Faulting in small ones
/// takes as long as filling them.
pub(crate) fn in_huge_pages<T>(buffer: Vec<T>) -> Vec<T> {
    #[cfg(all(target_os = "linux", not(miri)))]
    {
        use std::ffi::{c_int, c_void};

        const HUGE_PAGE: usize = 2 << 20;
        const MADV_HUGEPAGE: c_int = 14;
        unsafe extern "C" {
            fn madvise(start: *mut c_void, length: usize, advice: c_int) -> c_int;
        }

        let start = buffer.as_ptr().cast::<u8>().cast_mut();
        let skipped = start.align_offset(HUGE_PAGE);
        let pages = (buffer.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE;
        if pages > 0 {
            // SAFETY: the range lies within the buffer, and this advice changes no contents. A refusal is harmless.
            unsafe { madvise(start.add(skipped).cast(), pages * HUGE_PAGE, MADV_HUGEPAGE) };
        }
    }
    buffer
}

/// Has glibc keep up to 10 MiB of freed memory a thread. It keeps twice the largest block freed so far, so folds of
/// many smaller buffers would give their pages back and fault them in again, which was a fifth of a sparse run.
pub(crate) fn keep_freed_pages() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(5 << 20)));
}

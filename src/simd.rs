//! Compiling a plain loop for the widest vectors that the processor has.

/// Runs `work`, which must be `#[inline(always)]`, compiled for the best instruction set at hand.
#[cfg(feature = "models")]
#[inline(always)]
pub(crate) fn vectorized(work: impl FnMut()) {
    use pulp::{Arch, Simd, WithSimd};

    // pulp's own adapter calls a closure through a shim that need not be inlined.
    struct Work<F>(F);

    impl<F: FnMut()> WithSimd for Work<F> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(mut self, _: S) {
            (self.0)();
        }
    }

    Arch::new().dispatch(Work(work));
}

/// pulp comes with the models.
#[cfg(not(feature = "models"))]
pub(crate) fn vectorized(mut work: impl FnMut()) {
    work();
}

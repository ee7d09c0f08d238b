//! Compiling generic functions here, for the usual types, so that each program need not.

/// Each function must be `#[inline(never)]`, since an optimised program reuses only those. Others reuse any.
///
/// The form `for Y:` does that for the usual targets: numbers, and classes as text.
macro_rules! precompiled {
    (for $Y:ident: $($function:expr),+ $(,)?) => {
        $crate::precompiled::precompiled!(for $Y in f64, &'static str, String: [$($function),+]);
    };
    (for $Y:ident in $($type:ty),+: $functions:tt) => {$(
        #[cfg(not(debug_assertions))]
        const _: () = {
            type $Y = $type;
            $crate::precompiled::precompiled!(@list $functions);
        };
    )+};
    (@list [$($function:expr),+]) => {
        $crate::precompiled::precompiled!($($function),+);
    };
    ($($function:expr),+ $(,)?) => {
        #[cfg(not(debug_assertions))]
        const _: () = {
            #[used]
            static KEPT: fn() = || { $(std::hint::black_box($function as *const ());)+ };
        };
    };
}

pub(crate) use precompiled;

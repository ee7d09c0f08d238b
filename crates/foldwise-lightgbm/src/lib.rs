//! [LightGBM](https://github.com/lightgbm-org/LightGBM) as a foldwise estimator. Start at [`LightGbm`].
//!
//! Building it compiles LightGBM, which takes a few minutes and needs a C++ compiler, libclang, and CMake 3.28 or later.

#![deny(unsafe_code)]

mod features;
#[expect(unsafe_code, reason = "it calls LightGBM")]
mod ffi;
mod link;
mod model;
mod parameters;
mod progress;
mod rules;
mod settings;
#[cfg(feature = "serde")]
mod stored;
mod task;

pub use features::Features;
pub use model::{LightGbmClassifierModel, LightGbmModel, LightGbmRegressorModel};
pub use progress::Boosting;
pub use settings::LightGbm;
pub use task::{Classification, Regression, Task};

/// An error of this kind, with a message as for `format!`.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        foldwise::Error::new(foldwise::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns that error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::error!($($error)+)),
        }
    };
}

use {ensure, error};

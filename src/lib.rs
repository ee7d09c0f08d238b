//! Cross-validation and model selection.

mod check;
mod data;
mod error;
mod estimator;
mod evaluate;
mod inference;
mod interop;
mod limits;
mod metrics;
mod models;
mod parallel;
mod pipeline;
mod preprocess;
mod random;
mod search;
mod split;
mod stats;
mod text;

#[cfg(feature = "datasets")]
pub mod datasets;
#[cfg(feature = "plot")]
pub mod plot;

pub use ndarray;

pub use self::check::*;
pub use self::data::*;
pub use self::error::{Error, ErrorKind, Result};
pub use self::estimator::*;
pub use self::evaluate::*;
pub use self::inference::*;
pub use self::interop::*;
pub use self::metrics::*;
pub use self::models::*;
pub use self::pipeline::*;
pub use self::preprocess::*;
pub use self::search::*;
pub use self::split::*;

/// Everything in the crate, for `use foldwise::prelude::*`.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        check::*,
        data::*,
        error::{Error, ErrorKind, Result},
        estimator::*,
        evaluate::*,
        grid,
        inference::*,
        interop::*,
        metrics::*,
        models::*,
        pipeline::*,
        preprocess::*,
        search::*,
        split::*,
    };
}

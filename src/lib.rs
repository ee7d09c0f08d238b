//! Cross-validation and model selection: no leaks, no silent wrong numbers, no work done twice.
//!
//! ```
//! use foldwise::prelude::*;
//!
//! let data = foldwise::datasets::iris();
//! let model = Pipeline::new(StandardScaler::new()).then(KnnClassifier::new(5));
//! let scores = cross_val_score(&model, &data, StratifiedKFold::new(10), Accuracy)?;
//! assert!(scores.mean() > 0.9);
//! # Ok::<(), foldwise::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Hold data, with its groups, times and weights | [`Dataset`], [`Rows`] |
//! | Score a model | [`cross_val_score`], [`cross_validate`], [`CrossValidation`] |
//! | Choose a split | [`KFold`], [`StratifiedKFold`], [`HoldOut`], [`TimeSeriesSplit`], [`Splitter`] |
//! | Choose a metric | [`Accuracy`], [`F1`], [`RocAuc`], [`Mse`], [`Scorer`] |
//! | Preprocess inside each fold | [`Pipeline`], [`Columns`], [`Transformer`] |
//! | Tune, then test once | [`GridSearch`], [`grid!`], [`train_test_split`] |
//! | Say how sure a score is | [`generalization_interval`], [`compare`], [`permutation_test_score`] |
//! | Plug in your own model | [`Estimator`], [`Model`] |
//!
//! The guide is in the repository's `docs` folder.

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
mod pages;
mod parallel;
mod pipeline;
mod preprocess;
mod random;
mod search;
mod split;
mod stats;
#[cfg(feature = "serde")]
mod stored;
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

/// The crate's names, for `use foldwise::prelude::*`.
///
/// It leaves out a few that a program seldom has to write, such as [`End`] and [`KeepModels`].
pub mod prelude {
    // A private import hides its name from the globs below.
    #[cfg(feature = "serde")]
    #[expect(hidden_glob_reexports, unused_imports)]
    use crate::__serde;
    #[expect(hidden_glob_reexports, unused_imports)]
    use crate::{Checkpointed, Dropped, End, EveryColumn, KeepModels, OverBudget, OverRows, ParamRange, ParamsRecord};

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

/// The programs in the README and the guide run as doctests.
#[cfg(doctest)]
mod guide {
    macro_rules! pages {
        ($($name:ident: $path:literal,)+) => {$(
            #[doc = include_str!(concat!("../", $path))]
            struct $name;
        )+};
    }

    pages! {
        Readme: "README.md",
        Tutorial: "docs/tutorial.md",
        Splitting: "docs/splitting.md",
        Metrics: "docs/metrics.md",
        Tables: "docs/tables.md",
        Tuning: "docs/tuning.md",
        Uncertainty: "docs/uncertainty.md",
        OwnModels: "docs/own-models.md",
        Checks: "docs/checks.md",
        LongRuns: "docs/long-runs.md",
    }
    #[cfg(feature = "plot")]
    pages! { Plots: "docs/plots.md", }
    #[cfg(feature = "serde")]
    pages! { Saving: "docs/saving.md", }
}

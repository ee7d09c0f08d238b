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
//! | Learn the crate | [`guide`] |
//! | Find the call for your data and question | [`guide::which_call`] |
//! | Hold data, with its groups, times and weights | [`Dataset`], [`data`] |
//! | Score a model | [`cross_val_score`], [`cross_validate`], [`evaluate`] |
//! | Choose a split, a metric or a model | [`split`], [`metrics`], [`models`] |
//! | Preprocess inside each fold | [`Pipeline`], [`preprocess`] |
//! | Tune, then test once | [`GridSearch`], [`train_test_split`], [`search`] |
//! | Bag a model, grow a forest, or stop early | [`compose`] |
//! | Rank, calibrate or blend models, and choose columns | [`compose`] |
//! | Say how sure a score is | [`inference`] |
//! | Plug in your own model, step or wrapper | [`Estimator`], [`estimator`], [`interop`], [`check`] |
//!
//! The [`prelude`] holds the names that programs write.

#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod check;
#[cfg(feature = "compose")]
pub mod compose;
pub mod data;
#[cfg(feature = "datasets")]
pub mod datasets;
pub mod estimator;
pub mod evaluate;
pub mod guide;
pub mod inference;
pub mod interop;
pub mod metrics;
pub mod models;
pub mod pipeline;
#[cfg(feature = "plot")]
pub mod plot;
pub mod prelude;
pub mod preprocess;
#[cfg(feature = "plot")]
pub mod report;
pub mod run;
pub mod search;
pub mod split;

mod error;
#[cfg(feature = "tables")]
mod export;
mod limits;
mod order;
mod pages;
mod parallel;
#[cfg(any(clippy, not(debug_assertions)))]
mod precompiled;
mod random;
mod simd;
mod stats;
#[cfg(feature = "serde")]
mod stored;
mod text;

#[cfg(feature = "sparse")]
pub use sprs;
pub use {ndarray, rand};

#[doc(no_inline)]
pub use self::{
    data::{Dataset, Predictions, Rows},
    estimator::{Estimator, Model, Transform, Transformer},
    evaluate::{
        CrossValidation, HeldOut, Scores, TestSet, Verdict, cross_val_predict, cross_val_score, cross_validate,
        train_test_split,
    },
    metrics::Scorer,
    pipeline::Pipeline,
    search::{GridSearch, Tuned},
    split::{Splits, Splitter},
};
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "models")]
#[doc(no_inline)]
pub use search::BayesSearch;

//! What is fitted, what a fit gives, and how fits share work.
//!
//! Implement [`Estimator`] and [`Model`] for a model, [`Transformer`] and [`Transform`] for a step,
//! [`Grow`] for a model that is fitted round by round, and [`Wrapper`] to change what another estimator does.
//! [`tools`] has what the built-in ones are made with.

mod boxed;
mod boxed_memory;
mod boxed_step;
mod erased;
mod erased_step;
mod first_step;
mod fitting;
mod folds;
mod grow;
mod ignore_weights;
mod likeness;
mod memory;
mod model;
mod one_fold;
mod pointers;
mod rounds;
mod settings;
mod transformer;
mod unlike;
mod until;
mod wrapped;
mod wrapper;

pub use erased::{BoxedEstimator, BoxedModel};
pub use erased_step::{BoxedStep, FittedBoxedStep};
pub(crate) use first_step::{FirstStep, Unlike};
pub(crate) use fitting::{
    SideCopier, cut_folds, ensure_weights_used, fit_checked, may_shortcut, offer_folds, partition, run_candidates,
    run_folds,
};
pub(crate) use folds::Sink;
pub use folds::{Adapt, Fold, Folds, Scaling};
pub use grow::Grow;
pub use ignore_weights::IgnoreWeights;
pub use likeness::Likeness;
pub(crate) use memory::{Allowance, AnyMemory, Entrants, Memory};
pub use model::Model;
pub(crate) use model::{forward_model, predict_all_by_rows};
pub(crate) use one_fold::predict_each;
pub(crate) use pointers::copy;
pub use settings::Estimator;
pub(crate) use transformer::share_steps;
pub use transformer::{Transform, Transformed, TransformedFold, Transformer};
pub use until::{Judge, Judgement, Until};
pub use wrapped::{Wrapped, WrappedModel};
pub use wrapper::Wrapper;

/// For estimators and steps that are made of others, as a pipeline is.
pub mod tools {
    pub use super::fitting::{fit_checked, offer_folds, partition, run_candidates, run_folds};
    pub use super::transformer::share_steps;
}

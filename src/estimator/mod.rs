//! What is fitted, what a fit gives, and how fits share work.
//!
//! Implement [`Estimator`] and [`Model`] for a model, [`Transformer`] and [`Transform`] for a step,
//! [`Grow`] for a model that is fitted round by round, and [`Wrapper`] to change what another estimator does.
//! [`tools`] has what the built-in ones are made with.

mod boxed;
mod boxed_memory;
mod boxed_step;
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
mod wrapper;

pub use boxed::{BoxedEstimator, BoxedModel};
pub use boxed_step::{BoxedStep, FittedBoxedStep};
pub(crate) use fitting::{
    SideCopier, cut_folds, ensure_weights_used, fit_checked, may_shortcut, offer_folds, partition, pick,
    run_candidates, run_folds,
};
pub(crate) use folds::Sink;
pub use folds::{Adapt, Fold, Folds, Scaling};
pub use grow::Grow;
pub use ignore_weights::IgnoreWeights;
pub use likeness::Likeness;
pub(crate) use memory::{Allowance, AnyMemory, Entrants, Memory};
pub use model::Model;
pub(crate) use model::forward_model;
pub(crate) use one_fold::predict_each;
pub(crate) use pointers::copy;
pub use rounds::{Judge, Judgement, Until};
pub use settings::Estimator;
pub(crate) use transformer::share_steps;
pub use transformer::{Transform, Transformed, TransformedFold, Transformer};
pub use wrapper::{Wrapped, WrappedModel, Wrapper};

/// For estimators and steps that are made of others, as a pipeline is.
pub mod tools {
    pub use super::fitting::{fit_checked, offer_folds, partition, run_candidates, run_folds};
    pub use super::transformer::share_steps;
    #[doc(hidden)]
    pub use super::{
        memory::{Entrants, Memory},
        unlike::{FirstStep, Unlike},
    };
}

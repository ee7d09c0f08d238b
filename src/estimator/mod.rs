//! What is fitted, what a fit gives, and how fits share work.

mod boxed;
mod fitting;
mod folds;
mod ignore_weights;
mod model;
mod settings;
mod transformer;

pub use boxed::{BoxedEstimator, BoxedModel};
pub(crate) use fitting::{ensure_weights_used, fit_checked, offer_folds, partition, pick, run_candidates, run_folds};
pub(crate) use folds::Outlet;
pub use folds::{Fold, Folds, Scaling};
pub use ignore_weights::IgnoreWeights;
pub use model::Model;
pub(crate) use model::forward_model;
pub use settings::Estimator;
pub(crate) use transformer::share_steps;
pub use transformer::{Transform, Transformed, TransformedFold, Transformer};

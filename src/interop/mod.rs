//! Models from closures, and from other libraries.

#[cfg(any(feature = "linfa", feature = "smartcore"))]
mod adapter;
mod declared;
mod fn_estimator;
#[cfg(feature = "linfa")]
mod linfa;
#[cfg(feature = "smartcore")]
mod smartcore;

#[cfg(feature = "linfa")]
pub use self::linfa::{Answer, Linfa};
#[cfg(feature = "smartcore")]
pub use self::smartcore::Smartcore;
#[cfg(any(feature = "linfa", feature = "smartcore"))]
pub use adapter::{
    AdaptedClassifier, AdaptedRegressor, AdaptedStep, FittedAdaptedClassifier, FittedAdaptedRegressor,
    FittedAdaptedStep, IntoColumns, Library,
};
pub use fn_estimator::{FnEstimator, FnModel};

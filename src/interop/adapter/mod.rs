//! What the adapters share, whatever the library.

mod classifier;
mod library;
mod regressor;
mod step;

pub use classifier::{AdaptedClassifier, FittedAdaptedClassifier};
pub use library::{IntoColumns, Library};
pub use regressor::{AdaptedRegressor, FittedAdaptedRegressor};
pub use step::{AdaptedStep, FittedAdaptedStep};

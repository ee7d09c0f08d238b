//! Averaging many fits, each to its own draw of the rows: of any estimator, or of random trees.

#[cfg(feature = "models")]
mod forest;
mod members;
mod model;
mod out_of_bag;
mod settings;
#[cfg(feature = "serde")]
mod stored;
mod tally;

#[cfg(feature = "models")]
pub use forest::{ForestClassifier, ForestClassifierModel, ForestRegressor, ForestRegressorModel};
pub use members::BaggingProgress;
pub use model::BaggingModel;
pub use out_of_bag::OutOfBagPredictions;
pub use settings::Bagging;
pub use tally::{Averaged, OfClasses, OfNumbers};

//! How a score changes with the training rows, with a setting, and with each feature shuffled.

mod curve;
mod donors;
mod features;
mod importance;
mod importances;
mod learning;
mod subsample;

pub use curve::{Curve, CurvePoint};
pub use features::{EveryColumn, FeatureSet, FieldSet};
pub use importance::{PermutationImportance, permutation_importance};
pub use importances::{Importance, Importances};
pub use learning::{LearningCurve, learning_curve};
pub(crate) use subsample::{Subsampler, class_codes};

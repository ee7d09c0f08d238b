//! Steps that are learned inside each fold.

mod closure;
mod common;
mod elementwise;
mod fn_step;
mod polynomial;
mod standard_scaler;
mod transformed_target;

pub use elementwise::Elementwise;
pub use fn_step::FnStep;
pub use polynomial::{FittedPolynomialFeatures, PolynomialFeatures};
pub use standard_scaler::{FittedStandardScaler, StandardScaler};
pub use transformed_target::{TransformedTarget, TransformedTargetModel};

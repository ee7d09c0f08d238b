//! Steps that are learned inside each fold.

mod standard_scaler;

pub use standard_scaler::*;

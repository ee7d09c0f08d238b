//! Estimators that are made of others, by resampling.

mod bagging;
mod early_stopping;
#[cfg(feature = "serde")]
mod stored;

pub use bagging::*;
pub use early_stopping::{EarlyStopping, EarlyStoppingModel};

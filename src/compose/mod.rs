//! Estimators that are made of others, by resampling.

mod early_stopping;
#[cfg(feature = "serde")]
mod stored;

pub use early_stopping::{EarlyStopping, EarlyStoppingModel};

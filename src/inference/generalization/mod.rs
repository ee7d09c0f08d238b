//! Confidence intervals for a model's score on new data.

mod hold_outs;
mod nested;
mod settings;
mod study;

pub use settings::{GeneralizationInterval, generalization_interval};

//! Confidence intervals for the score on new data of a way of fitting, and for the difference of two.

mod fold_values;
mod folds;
mod halves;
mod nested;
mod settings;
mod study;

pub use settings::{GeneralizationInterval, compare_estimators, generalization_interval};

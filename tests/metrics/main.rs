//! The metrics, the confusion matrix and the curves.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod forecasts;
mod held_out;
mod labels;
mod many_classes;
mod reference;
mod regression;
mod scorers;
mod scores;
mod small_folds;
mod weights;

//! The steps: against scikit-learn, against arithmetic on paper, and under the rules that they all obey.

#[path = "../common/mod.rs"]
mod common;

mod columns;
mod encoders;
mod functions;
mod imputer;
mod pca;
mod rebalance;
mod rules;
mod scalers;
mod selection;
mod support;
mod target_encoder;
mod transformed_target;
mod with_models;

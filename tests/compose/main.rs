//! Models that grow, and estimators that are made of others.

#[path = "../common/mod.rs"]
mod common;

mod bagging;
mod combining;
mod descent;
mod early_stopping;
mod growing;
mod leaderboard;
mod row_keys;
mod scikit_learn;
mod selection;
mod tables;

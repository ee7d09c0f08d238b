//! Saving and loading: round trips, files from earlier releases, and damaged files.

#![cfg(feature = "serde")]

#[cfg(feature = "models")]
mod bayes;
mod binary;
mod closures;
mod combinations;
#[path = "../common/mod.rs"]
mod common;
mod models;
mod results;
#[cfg(feature = "sparse")]
mod sparse;
mod steps;
mod support;
mod tables;

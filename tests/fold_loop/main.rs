//! The fold loop, pipelines and data sets, seen from outside.

#[path = "../common/mod.rs"]
mod common;

mod data;
mod errors;
mod extensions;
mod held_out;
mod sharing;
mod spies;
mod threads;
mod weights;

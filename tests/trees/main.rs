//! Decision trees.

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod edges;
mod properties;
mod reference;

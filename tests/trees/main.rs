//! Decision trees.

#[path = "../common/cases.rs"]
mod cases;
#[path = "../common/mod.rs"]
mod common;

mod edges;
mod gaps;
mod properties;
mod reference;

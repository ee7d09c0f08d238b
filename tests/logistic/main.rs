//! Logistic regression.

#[path = "../common/cases.rs"]
mod cases;
#[path = "../common/mod.rs"]
mod common;

mod edges;
mod optimum;
mod properties;
mod reference;
mod selection;

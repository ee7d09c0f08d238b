//! The pictures, read back from their SVG text.

#![cfg(feature = "plot")]

#[path = "../common/mod.rs"]
mod common;

mod classes;
mod dependent;
mod files;
mod regression;
mod report;
mod scores;
mod splits;
mod svg;

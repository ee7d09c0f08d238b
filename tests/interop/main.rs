//! Estimators from closures and from smartcore. The tests of linfa's adapter are in `examples/linfa`.

#[path = "../common/mod.rs"]
mod common;

mod closures;
#[cfg(feature = "smartcore")]
mod smartcore;

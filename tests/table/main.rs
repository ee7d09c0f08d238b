//! Tables: built in code, read from files, and encoded.

#[path = "../common/mod.rs"]
mod common;

mod container;
mod encoding;
#[cfg(feature = "csv")]
mod reading;
#[cfg(feature = "csv")]
mod writing;

use foldwise::Result;

/// Checks that this is an error whose message has each of these parts.
#[track_caller]
fn assert_refused<T>(result: Result<T>, parts: &[&str]) {
    let Err(error) = result else { panic!("no error with {parts:?}") };
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}\nlacks one of {parts:?}");
}

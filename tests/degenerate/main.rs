//! Every public entry point, fed degenerate settings and data. An error is fine; a panic, a hang or
//! a NaN in a result is not.

#[path = "../common/mod.rs"]
mod common;

mod adapting;
mod checking;
mod combining;
mod draw;
#[cfg(feature = "plot")]
mod drawing;
mod exporting;
mod extending;
mod fitting;
mod inference;
mod saving;
mod scoring;
mod searching;
#[cfg(feature = "sparse")]
mod sparse;
mod splitting;
mod tables;

use std::panic::{AssertUnwindSafe, catch_unwind};

use draw::Draw;
use foldwise::prelude::*;

/// A name, and a call that gives the text of its result.
type Entry = (&'static str, fn(&Draw) -> Result<String>);

/// Lists entries, each named by its own source. Its result is shown with `Debug`.
macro_rules! entries {
    ($draw:ident; $($call:expr,)+) => {
        &[$((stringify!($call), |$draw: &Draw| Ok(format!("{:?}", $call)))),+]
    };
}

use entries;

/// The variable `DEGENERATE_SCALE` multiplies the number of cases, for a longer hunt.
fn assert_all_survive(cases: u64, entries: &[Entry]) {
    let scale = std::env::var("DEGENERATE_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let mut faults = Vec::new();
    for (name, call) in entries {
        let mut results = 0;
        let fault =
            (0..cases * scale).find_map(|seed| match catch_unwind(AssertUnwindSafe(|| call(&Draw::new(seed)))) {
                Err(_) => Some(format!("seed {seed} panics")),
                Ok(Ok(text)) if text.contains("NaN") => Some(format!("seed {seed} gives {text:.600}")),
                Ok(result) => {
                    results += u64::from(result.is_ok());
                    None
                }
            });
        let fault = fault.or((results == 0).then(|| "no case gave a result".to_owned()));
        faults.extend(fault.map(|fault| format!("{name}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

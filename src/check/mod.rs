//! Checks of users' own estimators, steps and splitters, and an audit of their data for leaks.

mod audit;
mod checker;
mod entry;
mod estimator;
mod growth;
mod hints;
mod inspect;
mod probe;
mod report;
mod shortcuts;
mod snapshot;
#[cfg(feature = "sparse")]
mod sparse;
mod transformer;
mod trials;
mod weights;

pub use audit::{LeakAudit, LeakFinding, audit_leaks};
pub use checker::Checker;
pub use entry::{check_estimator, check_splitter, check_transformer};
pub use inspect::{ColumnValues, Inspect, InspectTarget};
pub use report::{Check, CheckReport};

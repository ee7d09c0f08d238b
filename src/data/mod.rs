//! Data sets, and what models predict for them.

mod context;
mod dataset;
mod fingerprint;
mod label;
mod per_class;
mod predictions;
mod real;
mod row_roles;
mod rows;

pub(crate) use context::{Context, EnclosingRun, Exemptions, Ranks};
pub(crate) use dataset::ensure_valid_weights;
pub use dataset::{ColumnNames, Dataset};
pub use fingerprint::Fingerprint;
pub(crate) use label::{Coded, code_count};
pub use label::{Label, Target};
pub use per_class::{DecisionScores, Probabilities};
pub use predictions::{Predictions, Wants};
pub use real::Real;
pub(crate) use real::{ensure_finite, ensure_finite_matrix, ensure_width};
pub(crate) use row_roles::RowRoles;
pub use rows::{IntoRows, Rows};

//! Data sets, and what models predict for them.

mod abridged;
mod by_row;
mod cells;
mod chunks;
mod coded;
mod context;
mod dataset;
mod debug_text;
mod expansion;
mod features;
mod fingerprint;
mod gaps;
mod groups;
mod history;
mod label;
mod label_ends;
mod number;
mod paused;
mod per_class;
mod predictions;
mod read_log;
mod real;
mod references;
mod roles;
mod rows;
mod series;
mod shared;
mod sharing;
#[cfg(feature = "sparse")]
mod sparse;
#[cfg(feature = "tables")]
mod table;
mod target_reads;
mod unknown_column;

pub(crate) use abridged::{Standing, is_too_large_to_keep};
pub(crate) use by_row::listed;
pub(crate) use cells::Cells;
pub(crate) use chunks::{chunks, is_worth_chunking};
pub(crate) use coded::{Coded, code_count};
pub(crate) use context::{Context, EnclosingRun, Exemptions, Ranks};
pub(crate) use dataset::BareRows;
pub use dataset::Dataset;
pub(crate) use debug_text::stable_text;
#[cfg(feature = "models")]
pub(crate) use expansion::Source;
pub(crate) use expansion::{Block, Expansion, Fill, RareRule};
pub(crate) use features::{Handling, HeldFeatures};
pub use fingerprint::Fingerprint;
pub(crate) use gaps::ensure_no_infinity;
pub(crate) use groups::joined;
pub(crate) use history::{History, Sides};
pub use label::{Label, Target};
pub use number::Number;
pub(crate) use paused::PausedFits;
pub use per_class::{DecisionScores, Probabilities};
pub use predictions::{Predictions, Wants};
pub use real::Real;
pub(crate) use real::{all_finite, ensure_finite, ensure_finite_matrix, ensure_width, first_non_finite_cell};
pub use roles::ColumnNames;
#[doc(hidden)]
pub use roles::RowRoles;
pub(crate) use roles::ensure_valid_weights;
pub use rows::{IntoRows, Rows};
pub use series::RowKeys;
pub(crate) use shared::SharedValues;
#[cfg(all(feature = "sparse", feature = "models"))]
pub(crate) use sparse::ensure_finite_sparse;
#[cfg(feature = "sparse")]
pub(crate) use sparse::{SparseRows, by_rows, to_dense};
#[cfg(feature = "csv")]
pub use table::CsvReader;
#[cfg(feature = "tables")]
pub(crate) use table::civil_time;
#[cfg(feature = "tables")]
pub use table::{Column, ColumnKind, Table};
pub(crate) use unknown_column::unknown_column;

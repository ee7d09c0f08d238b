//! Steps that make or take sparse matrices.

mod densify;
mod join;
#[cfg(feature = "serde")]
mod stored;
mod tf_idf;

pub use densify::Densify;
pub use tf_idf::{FittedTfIdf, Texts, TfIdf};

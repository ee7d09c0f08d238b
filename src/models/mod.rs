//! The built-in models.

#[cfg(feature = "models")]
pub(crate) mod algebra;
mod baseline;
#[cfg(feature = "models")]
mod knn;
#[cfg(feature = "models")]
mod linear;
#[cfg(feature = "models")]
mod logistic;
#[cfg(feature = "models")]
mod prefetch;
#[cfg(feature = "models")]
mod proximal;
#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "models")]
mod tree;
#[cfg(feature = "models")]
mod vectors;

pub use baseline::*;
#[cfg(feature = "models")]
pub use {knn::*, linear::*, logistic::*, tree::*};

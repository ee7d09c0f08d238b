//! The built-in models.

#[cfg(feature = "models")]
pub(crate) mod algebra;
mod baseline;
#[cfg(all(feature = "models", feature = "sparse"))]
mod borrowed;
#[cfg(feature = "models")]
mod knn;
#[cfg(feature = "models")]
mod linear;
#[cfg(feature = "models")]
mod logistic;
mod naive;
#[cfg(feature = "models")]
mod prefetch;
#[cfg(feature = "models")]
mod proximal;
#[cfg(feature = "serde")]
mod stored;
mod totals;
#[cfg(feature = "models")]
mod tree;
#[cfg(feature = "models")]
mod vectors;

pub use baseline::*;
pub use naive::*;
#[cfg(feature = "models")]
pub use {knn::*, linear::*, logistic::*, tree::*};

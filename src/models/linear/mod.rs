//! Least squares, ridge, the lasso and the elastic net.
//!
//! All four are solved on standardised columns (`frame`), with the penalty rescaled to match, so
//! that units never cost accuracy. `problem` picks the solver, and `hooks` shares work between fits.

mod columns;
mod descent;
mod design;
mod dual;
mod expanded;
mod frame;
mod hooks;
mod kernels;
mod lasso;
mod least_squares;
mod leverage;
mod model;
mod moments;
mod newton;
mod orthogonal;
mod penalty;
mod problem;
mod sample;
#[cfg(feature = "sparse")]
mod sparse;
#[cfg(feature = "serde")]
mod stored;
mod system;
mod ties;
mod training_moments;
mod tridiagonal;

pub use lasso::{ElasticNet, Lasso};
pub use least_squares::{LinearRegression, Ridge};
pub use model::LinearModel;

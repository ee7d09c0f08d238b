//! Penalised linear fits that only ever multiply by the matrix: for sparse features, and for logistic
//! fits with an L1 penalty or on nearly sparse arrays. Memory and the time of a pass grow with the stored
//! values alone.
//!
//! `quadratic` minimises a penalised quadratic in the scores of the standardised `columns`: least
//! squares once, and logistic regression once for each Newton step. Coordinate descent finds the
//! coefficients in use, conjugate gradients on that `face` finish, and `ties` picks among equal optima.
//!
//! Parameters are one flat vector: for each output, a coefficient a column and then the intercept.
//! Values for each row are held one output after another.

mod column;
mod columns;
mod curvature;
mod entries;
mod face;
mod quadratic;
#[cfg(feature = "sparse")]
mod sparse;
mod term;
mod ties;

pub(super) use columns::Columns;
pub(super) use curvature::{Curvature, centre_classes};
pub(super) use entries::{Entries, is_nearly_sparse};
pub(super) use quadratic::{Quadratic, Tolerance};
#[cfg(feature = "sparse")]
pub(super) use sparse::{SomeRows, as_dense, is_as_good_as_dense, is_shape_as_good_as_dense, sparse_scores};
pub(super) use term::{OVERWHELMING, Term, weakest};
pub(super) use ties::least_norm;

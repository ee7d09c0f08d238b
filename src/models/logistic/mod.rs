//! Logistic regression, by a quasi-Newton method that reuses Hessians as preconditioners.
//!
//! `design` turns a training set into a `problem`, whose passes over the rows give gradients.
//! `solver` steps through them, with a `history` of steps and the `curvature`, which climbs a
//! `ladder` of ever better Hessians. `fit` sends an L1 penalty, sparse features and large arrays that are
//! nearly sparse to `newton` instead.
//!
//! The solver's parameters are one flat vector: for each output, a coefficient a column and then
//! the intercept. Two classes have one output, the log-odds of the second; more have one each.
//!
//! A constant that is called flat was timed at half and at double its value, and the time moved by at most
//! 15%. The data were those of `benches/peers`, one-hot fields and clusters; "100 classes" is 1,000 × 500.

mod coarse;
mod curvature;
mod design;
mod failure;
mod fit;
mod hessian;
mod history;
mod kernels;
mod ladder;
mod line_search;
mod link;
mod low_rank;
mod model;
mod newton;
mod path;
mod penalty;
mod problem;
mod products;
mod settings;
mod sketch;
mod solver;
#[cfg(feature = "sparse")]
mod sparse;
#[cfg(feature = "serde")]
mod stored;
mod training;

pub use model::LogisticModel;
pub use settings::LogisticRegression;

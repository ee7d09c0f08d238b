//! Logistic regression, by a quasi-Newton method that reuses Hessians as preconditioners.
//!
//! The solver's parameters are one flat vector: for each output, a coefficient a column and then
//! the intercept. Two classes have one output, the log-odds of the second; more have one each.

mod coarse;
mod curvature;
mod design;
mod hessian;
mod history;
mod kernels;
mod ladder;
mod line_search;
mod link;
mod low_rank;
mod model;
mod path;
mod problem;
mod products;
mod settings;
mod sketch;
mod solver;
#[cfg(feature = "serde")]
mod stored;

pub use model::LogisticModel;
pub use settings::LogisticRegression;

//! Bayesian optimisation: a Gaussian process of the scores so far proposes the next candidate.

mod acquisition;
mod domain;
mod draw;
mod halton;
mod kernel;
mod optimiser;
mod outcomes;
mod process;
mod region;
mod settings;
mod space;
mod strategy;

pub use draw::Draw;
pub use settings::BayesSearch;
pub use strategy::Bayes;

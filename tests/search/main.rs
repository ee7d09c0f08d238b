//! Searches, their candidates, and the curves.

#[path = "../common/mod.rs"]
mod common;

mod bayes;
mod candidates;
mod curves;
mod fixtures;
mod grid_search;
mod halving;
mod importance;
mod kept_steps;
mod leaks;
mod nested;
mod racing;
mod selection;
mod strategy;
mod threshold;

//! Observers, stopping and checkpoints.

#[path = "../common/mod.rs"]
mod common;

mod changes;
mod checkpoints;
mod crashes;
mod fixture;
mod observers;
mod resuming;
mod stopping;

//! Estimators that are made of others, by resampling.

mod bagging;
mod calibrated;
mod combinable;
mod declarations;
mod early_stopping;
mod ensemble;
mod leaderboard;
mod members;
mod per_target;
mod selection;
mod stack;
#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "serde")]
mod stored_combinations;

pub use bagging::*;
pub use calibrated::{Calibrated, CalibratedModel};
pub use combinable::Combinable;
pub use early_stopping::{EarlyStopping, EarlyStoppingModel};
pub use ensemble::{Ensemble, EnsembleModel};
pub use leaderboard::{Leaderboard, LeaderboardModel, LeaderboardRow, Standings};
pub use per_target::{PerTarget, PerTargetModel};
pub use selection::*;
pub use stack::{Stack, StackModel};

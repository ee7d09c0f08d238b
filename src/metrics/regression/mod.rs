//! Metrics of predicted quantities.

mod absolute;
mod output;
mod relative;
mod scaled;
mod squared;

pub use absolute::{Mae, MaxError, MedianAbsoluteError, Pinball};
pub use output::Quantity;
pub use relative::{GammaDeviance, Mape, Msle, PoissonDeviance};
pub use scaled::{Mase, Rmsse};
pub use squared::{ExplainedVariance, Mse, R2, Rmse};

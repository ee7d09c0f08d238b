//! Splits that respect the order of time.

mod combinatorial;
mod latest;
mod purged;
mod series;
mod span;
mod timeline;

pub use combinatorial::CombinatorialPurgedKFold;
pub use latest::Latest;
pub use purged::PurgedKFold;
pub use series::TimeSeriesSplit;
pub use span::Span;
pub(super) use timeline::Timeline;

//! How a score changes with the training rows, with a setting, and with each feature shuffled.

mod subsample;

pub(crate) use subsample::Subsampler;

//! Moments, quantiles and tests that several layers share.

mod fill;
mod logistic_line;
mod moments;
mod paired;
mod quantile;
mod rescaled;
mod standardization;
mod student;

pub(crate) use fill::heaviest;
pub(crate) use logistic_line::{Case, LogisticLine};
pub(crate) use moments::{binary_unit, largest_magnitude, mean, sample_std, weighted_mean};
pub(crate) use paired::CorrectedT;
pub(crate) use quantile::{ordered_about, sorted_pairs, sorted_quantile, weighted_median};
pub(crate) use rescaled::Rescaled;
pub(crate) use standardization::{Standardization, is_rounding_noise};
pub(crate) use student::{t_margin, t_p_value};

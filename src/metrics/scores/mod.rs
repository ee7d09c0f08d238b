//! Metrics and curves of predicted probabilities and decision scores.

mod calibration;
mod calibration_line;
mod curves;
mod inputs;
mod losses;
mod ranking;
mod ranking_metrics;
mod saturation;
mod top_k;

pub use calibration::{CalibrationBins, CalibrationCurve};
pub use calibration_line::{CalibrationIntercept, CalibrationSlope};
pub use curves::{PrecisionRecallCurve, RocCurve};
pub(crate) use inputs::ClassScores;
pub use losses::{Brier, ClassLoss, LogLoss};
pub use ranking_metrics::{AveragePrecision, RankingAverage, RocAuc};
pub(crate) use saturation::Untied;
pub use top_k::TopKAccuracy;

//! Metrics of predicted classes.

mod agreement;
mod confusion_matrix;
mod cost;
mod counts;
mod multi_label;
mod printing;
mod ratio;
mod ratio_metrics;
#[cfg(feature = "serde")]
mod stored;

pub use agreement::{Accuracy, BalancedAccuracy, CohenKappa, Mcc};
pub use confusion_matrix::{ConfusionMatrix, Normalize, NormalizedMatrix};
pub use cost::CostMatrix;
pub use counts::ClassCounts;
pub use multi_label::HammingLoss;
#[cfg(feature = "plot")]
pub(crate) use multi_label::is_multi_label;
pub use printing::ClassReport;
pub use ratio::ClassAverage;
pub use ratio_metrics::{F1, FBeta, FalsePositiveRate, Jaccard, Precision, Recall, Specificity};

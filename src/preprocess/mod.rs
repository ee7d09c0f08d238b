//! Steps that are learned inside each fold.

mod closure;
mod columns;
mod common;
mod deferred;
mod elementwise;
mod encode;
mod fn_step;
mod imputer;
mod outcomes;
#[cfg(feature = "models")]
mod pca;
mod polynomial;
mod range_scalers;
mod rebalance;
mod row_wise;
mod select_k_best;
mod selected;
#[cfg(feature = "sparse")]
mod sparse;
mod standard_scaler;
#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "tables")]
mod table;
mod transformed_target;
mod variance_threshold;

pub use columns::*;
pub use elementwise::Elementwise;
pub use encode::*;
pub use fn_step::FnStep;
pub use imputer::{FittedCategoryImputer, FittedImputer, Imputer};
pub use outcomes::{ForClassification, ForRegression, Outcomes, TargetKind};
#[cfg(feature = "models")]
pub use pca::{FittedPca, Pca};
pub use polynomial::{FittedPolynomialFeatures, PolynomialFeatures};
pub use range_scalers::{FittedRangeScaler, MinMaxScaler, RobustScaler};
pub use rebalance::{BalancedWeights, FittedRebalancer, RandomOverSampler, RandomUnderSampler};
pub use select_k_best::{FittedSelectKBest, SelectKBest};
pub use selected::SelectedColumns;
#[cfg(feature = "sparse")]
pub use sparse::*;
pub use standard_scaler::{FittedStandardScaler, StandardScaler};
#[cfg(feature = "tables")]
pub use table::*;
pub use transformed_target::{TransformedTarget, TransformedTargetModel};
pub use variance_threshold::VarianceThreshold;

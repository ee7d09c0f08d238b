//! Cross-validating an estimator, testing it once, and curves of its score.

mod aggregation;
mod answers;
mod backtest;
mod confusion;
mod cross_validation;
mod curves;
mod fold_scorer;
mod held_out;
mod kept;
mod scores;
mod setup;
mod several;
#[cfg(feature = "serde")]
mod stored;
mod test_set;
mod three_way;
mod trials;

pub(crate) use aggregation::Aggregation;
pub(crate) use answers::{Answers, Metric, Truth};
pub use cross_validation::{
    CrossValidation, KeepModels, cross_val_predict, cross_val_predict_proba, cross_val_score, cross_validate,
};
pub use curves::*;
pub(crate) use fold_scorer::{FoldScorer, score_on, training_score};
pub use held_out::HeldOut;
pub use scores::Scores;
pub(crate) use setup::Setup;
pub use test_set::{TestSet, Verdict, train_test_split};
pub use three_way::*;
pub(crate) use trials::{Estimators, Fits, Gathered, Marker, Saving, SearchLog, TrialScores};

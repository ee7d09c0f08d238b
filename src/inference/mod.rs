//! How sure an estimate is: intervals, tests, the bootstrap and the jackknife.

mod bias_variance;
mod chance;
mod classes;
mod compare;
mod draws;
mod evidence;
mod fitting;
mod fold_error;
mod generalization;
mod interval;
mod mcnemar;
mod offers;
mod optimism;
mod options;
mod out_of_bag;
mod overfitting;
mod p_value;
mod prediction;
mod resampling;
mod serial;
mod shuffle;
mod standard_error;
mod subgroups;
mod tested;
mod units;

pub use bias_variance::{BiasVariance, ErrorDecomposition, bias_variance};
pub use chance::{PermutationScores, PermutationTest, permutation_test_score};
pub use compare::{Comparison, ComparisonRow, ComparisonTable, compare, compare_all};
pub use generalization::{GeneralizationInterval, compare_estimators, generalization_interval};
pub use interval::{ConfidenceInterval, wilson_interval};
pub use mcnemar::{McNemar, mcnemar};
pub use optimism::Optimism;
pub use out_of_bag::{OutOfBag, OutOfBagScores, out_of_bag_scores};
pub use overfitting::backtest_overfitting;
pub use prediction::{CvPlus, PredictionIntervals, cv_plus, jackknife_plus};
pub use resampling::{
    BootstrapDistribution, JackknifeEstimate, PermutationOutcome, Resampling, bootstrap, jackknife,
    paired_permutation_test, two_sample_permutation_test,
};
pub use subgroups::{SubgroupRow, SubgroupScores, Subgroups};
pub use tested::compare_verdicts;

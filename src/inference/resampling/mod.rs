//! The bootstrap, the jackknife and permutation tests, for any statistic of any rows.

mod bootstrap;
mod distribution;
mod jackknife;
mod permutation;
mod plan;
mod settings;

pub use bootstrap::bootstrap;
pub use distribution::BootstrapDistribution;
pub(super) use jackknife::jackknife_spread;
pub use jackknife::{JackknifeEstimate, jackknife};
pub use permutation::{PermutationOutcome, paired_permutation_test, two_sample_permutation_test};
pub(super) use plan::Plan;
pub use settings::Resampling;

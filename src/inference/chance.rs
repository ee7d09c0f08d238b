//! Is the model better than chance?

use std::fmt;

use super::draws::stream;
use super::options::draw_methods;
use super::p_value::{shown, tail_shares};
use super::shuffle::Shuffle;
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::Estimator;
use crate::evaluate::{Scores, cross_val_score};
use crate::metrics::{Goal, Scorer};
use crate::random::DEFAULT_SEED;
use crate::run::{RunOptions, run_option_methods};
use crate::split::Splitter;
use crate::stats::mean;
use crate::text::{counted, number};

/// Tests whether a model beats chance, by cross-validating it again on each of some permutations
/// of the targets.
///
/// The null is that the targets have nothing to do with the features. With groups, each group takes
/// another's targets, in their order, so the rows of a group may depend on one another in any way.
/// Weights move with the targets. [`PermutationTest`] has the options, and another null.
///
/// ```
/// # use foldwise::prelude::*;
/// let iris = foldwise::datasets::iris();
/// let test = permutation_test_score(&KnnClassifier::new(5), &iris, StratifiedKFold::new(3), Accuracy, 19)?;
/// assert_eq!(test.p_value(), 0.05); // no permutation did as well
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no permutations, the data has times, or a cross-validation fails.
pub fn permutation_test_score<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
    scorer: impl Scorer<Y>,
    permutations: usize,
) -> Result<PermutationScores> {
    PermutationTest::new(splitter, permutations).run(estimator, data, scorer)
}

/// [`permutation_test_score`] with options.
///
/// ```
/// # use foldwise::prelude::*;
/// let test = PermutationTest::new(KFold::new(5), 9).seed(7).jobs(2);
/// assert_eq!(test.run(&LinearRegression::new(), &foldwise::datasets::ironslag(), Mse)?.fits(), 50);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PermutationTest<S> {
    splitter: S,
    permutations: usize,
    within_groups: bool,
    seed: u64,
    ignoring_time: bool,
    options: RunOptions,
}

impl<S> PermutationTest<S> {
    /// A test whose smallest possible p-value is 1 / (1 + `permutations`).
    pub fn new(splitter: S, permutations: usize) -> Self {
        let options = RunOptions::default();
        Self { splitter, permutations, within_groups: false, seed: DEFAULT_SEED, ignoring_time: false, options }
    }

    /// Shuffles the targets within each group, to ask whether the model tells a group's rows apart.
    /// The null is then that those rows are interchangeable, which visits in a drifting series are not.
    #[must_use]
    pub fn within_groups(mut self) -> Self {
        self.within_groups = true;
        self
    }

    draw_methods!();
    run_option_methods!();

    /// As [`permutation_test_score`].
    ///
    /// # Errors
    /// The same, and for [`within_groups`](Self::within_groups) if the data has no groups.
    pub fn run<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        scorer: impl Scorer<Y>,
    ) -> Result<PermutationScores>
    where
        S: Splitter<X, Y>,
    {
        let count = self.permutations;
        ensure!(count > 0, InvalidSetting, "0 permutations test nothing; 19 can reach p = 0.05, and 999 are usual");
        data.row_roles().ensure_timeless(self.ignoring_time, "permuting the targets")?;
        let shuffle = Shuffle::new(data.len(), data.row_roles(), self.within_groups)?;
        let options = self.options.begin(data)?;
        let scores = options.score(estimator, data, &self.splitter, &scorer)?;
        // Each permutation is split anew, so that stratified folds treat it as they treat the real targets.
        let score = |data: &Dataset<X, Y>| cross_val_score(estimator, data, &self.splitter, &scorer);
        let by_chance = options.map(data, count, estimator.max_concurrent_fits(), &|index, data| {
            let donors = shuffle.donors(&mut stream(self.seed, index));
            let scores = permuted(data, &donors).and_then(|data| score(&data));
            Ok(scores.map_err(|error| error.at(format!("permutation {} of {count}", index + 1)))?.mean())
        })?;
        Ok(PermutationScores { scores, by_chance, manner: shuffle.manner() })
    }
}

/// Gives each row its donor's target and weight. Weights that balance the classes thus still do.
#[inline(never)]
fn permuted<X, Y: Target>(data: &Dataset<X, Y>, donors: &[usize]) -> Result<Dataset<X, Y>> {
    let permuted = data.with_y(donors.iter().map(|&donor| data.y()[donor].clone()))?;
    let Some(weights) = data.weights() else { return Ok(permuted) };
    permuted.with_weights(donors.iter().map(|&donor| weights[donor]))
}

/// A model's score beside its scores on permuted targets, from [`permutation_test_score`].
#[derive(Debug, Clone, PartialEq)]
pub struct PermutationScores {
    scores: Scores,
    by_chance: Vec<f64>,
    manner: &'static str,
}

impl PermutationScores {
    /// The mean score on the real targets.
    pub fn score(&self) -> f64 {
        self.scores.mean()
    }

    /// The mean score on each permutation.
    pub fn permuted_scores(&self) -> &[f64] {
        &self.by_chance
    }

    /// (1 + hits) / (1 + permutations), where a hit scores at least as well, within rounding.
    pub fn p_value(&self) -> f64 {
        tail_shares(self.score(), &self.by_chance, false)[usize::from(self.scores.goal() == Goal::Maximize)]
    }

    /// How many fits it cost.
    pub fn fits(&self) -> usize {
        (self.by_chance.len() + 1) * self.scores.test_sizes().len()
    }
}

impl fmt::Display for PermutationScores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [score, chance] = [self.score(), mean(&self.by_chance)].map(number);
        write!(f, "{} {score} against {chance} by chance, {} ", self.scores.title(), shown(self.p_value()))?;
        write!(f, "({}{}, {} fits)", counted(self.by_chance.len(), "permutation"), self.manner, self.fits())
    }
}

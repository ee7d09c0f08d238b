//! Is the model better than chance?

use std::fmt;

use super::draws::stream;
use super::fitting::score_stage;
use super::options::draw_methods;
use super::p_value::{shown, tail_share};
use super::units::Units;
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::Estimator;
use crate::evaluate::{Scores, cross_val_score};
use crate::metrics::Scorer;
use crate::random::DEFAULT_SEED;
use crate::run::{RunOptions, run_option_methods};
use crate::split::Splitter;
use crate::stats::mean;
use crate::text::{counted, number};

/// Tests whether a model beats chance, by cross-validating it again on each of some permutations
/// of the targets.
///
/// If each group has one target, whole groups swap targets; otherwise rows do, within their group.
/// Weights move with the targets. [`PermutationTest`] has the options.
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
pub fn permutation_test_score<X: Rows, Y: Target + PartialEq>(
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
    seed: u64,
    ignoring_time: bool,
    options: RunOptions,
}

impl<S> PermutationTest<S> {
    /// A test whose smallest possible p-value is 1 / (1 + `permutations`).
    pub fn new(splitter: S, permutations: usize) -> Self {
        Self { splitter, permutations, seed: DEFAULT_SEED, ignoring_time: false, options: RunOptions::default() }
    }

    draw_methods!();
    run_option_methods!();

    /// As [`permutation_test_score`].
    ///
    /// # Errors
    /// The same.
    pub fn run<X: Rows, Y: Target + PartialEq>(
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
        let (units, manner) =
            Units::exchangeable(data.len(), data.row_roles(), None, &|a, b| data.y()[a] == data.y()[b])?;
        let options = self.options.begin(data)?;
        let scores = score_stage(estimator, data, &self.splitter, &scorer, &options)?;
        // Each permutation is split anew, so that stratified folds treat it as they treat the real targets.
        let score = |data: &Dataset<X, Y>| cross_val_score(estimator, data, &self.splitter, &scorer);
        let by_chance = options.map(data, count, estimator.max_concurrent_fits(), &|index, data| {
            let donors = units.shuffled(&mut stream(self.seed, index));
            let scores = permuted(data, &units, &donors).and_then(|data| score(&data));
            Ok(vec![scores.map_err(|error| error.at(format!("permutation {} of {count}", index + 1)))?.mean()])
        })?;
        Ok(PermutationScores { scores, by_chance: by_chance.concat(), manner })
    }
}

/// Gives each unit its donor's target, and scales its weights to its donor's mean weight. Weights
/// that balance the classes thus still do.
fn permuted<X, Y: Target>(data: &Dataset<X, Y>, units: &Units, donors: &[usize]) -> Result<Dataset<X, Y>> {
    let mut y = data.y().to_vec();
    for (unit, &donor) in donors.iter().enumerate() {
        let target = &data.y()[units.rows_of(donor)[0]];
        units.rows_of(unit).iter().for_each(|&row| y[row].clone_from(target));
    }
    let Some(old) = data.weights() else { return data.with_y(y) };
    let mean_weight = |rows: &[usize]| rows.iter().map(|&row| old[row]).sum::<f64>() / rows.len() as f64;
    let mut weights = old.to_vec();
    for (unit, &donor) in donors.iter().enumerate() {
        let [own, given] = [unit, donor].map(|unit| mean_weight(units.rows_of(unit)));
        units.rows_of(unit).iter().for_each(|&row| weights[row] = old[row] / own * given);
    }
    data.with_y(y)?.with_weights(weights)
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
        tail_share(self.score(), &self.by_chance, false, self.scores.goal().merit(1.0))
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

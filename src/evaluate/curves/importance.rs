//! Permutation importance, measured on held-out rows.

use ndarray::Array2;

use super::{EveryColumn, FeatureSet, Importance, Importances};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::{Estimator, Model, fit_checked};
use crate::evaluate::score_on;
use crate::limits::ensure_fits;
use crate::metrics::Scorer;
use crate::random::{DEFAULT_SEED, Random, mix};
use crate::run::{RunOptions, run_option_methods};
use crate::split::Splitter;
use crate::stats;
use crate::text::metric_title;

/// How much each fold's held-out score worsens when one column of its test rows is shuffled.
///
/// It measures what the model relies on, not what causes the target: columns that stand in for each
/// other share their importance, or hide it.
///
/// ```
/// # use foldwise::prelude::*;
/// let iris = foldwise::datasets::iris();
/// let importances = permutation_importance(&KnnClassifier::new(5), &iris, StratifiedKFold::new(5), Accuracy)?;
/// assert_eq!(importances.ranked()[0].name, "petal length");
/// println!("{importances}");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`PermutationImportance::run`].
pub fn permutation_importance<T: Clone + Send + Sync, Y: Target>(
    estimator: &impl Estimator<Array2<T>, Y>,
    data: &Dataset<Array2<T>, Y>,
    splitter: impl Splitter<Array2<T>, Y>,
    scorer: impl Scorer<Y>,
) -> Result<Importances> {
    PermutationImportance::new(scorer).run(estimator, data, splitter)
}

/// [`permutation_importance`] with options, for other kinds of features, or for a fitted model.
///
/// Values are shuffled among one fold's test rows, so none crosses a split. A feature that is
/// constant there, as a group's own traits are when one group is tested at a time, shows no
/// importance.
///
/// ```
/// # use foldwise::prelude::*;
/// let (train, validation) = foldwise::datasets::diabetes().cut(HoldOut::new(0.3))?;
/// let model = Ridge::new(1.0).fit(&train)?;
/// let importances = PermutationImportance::new(R2).repeats(20).run_fitted(&model, &validation)?;
/// assert!(importances.of("bmi").unwrap().mean() > importances.of("age").unwrap().mean());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PermutationImportance<M, F = EveryColumn> {
    scorer: M,
    features: F,
    repeats: usize,
    seed: u64,
    options: RunOptions,
}

impl<M> PermutationImportance<M> {
    /// Importance by this scorer, of each column, from 5 shuffles.
    pub fn new(scorer: M) -> Self {
        Self { scorer, features: EveryColumn, repeats: 5, seed: DEFAULT_SEED, options: RunOptions::default() }
    }
}

impl<M, F> PermutationImportance<M, F> {
    /// Shuffles these features in place of columns, such as a [`FieldSet`](crate::evaluate::FieldSet).
    #[must_use]
    pub fn features<G>(self, features: G) -> PermutationImportance<M, G> {
        let Self { scorer, repeats, seed, options, .. } = self;
        PermutationImportance { scorer, features, repeats, seed, options }
    }

    /// Shuffles each feature this many times in each fold.
    #[must_use]
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Draws other shuffles.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    run_option_methods!();

    /// Fits once a fold, and shuffles that fold's test rows.
    ///
    /// # Errors
    /// If there are no features or repeats, the scorer is pooled, the data cannot be split as asked,
    /// a test side has a single row, a fit fails or a score is undefined.
    pub fn run<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        splitter: impl Splitter<X, Y>,
    ) -> Result<Importances>
    where
        M: Scorer<Y>,
        F: FeatureSet<X>,
    {
        let names = self.checked_names(data)?;
        let splits = data.checked_splits(&splitter)?;
        let by_split = self.options.map_splits(data, &splits, estimator.max_concurrent_fits(), &|_, train, test| {
            let test = shufflable(test)?;
            let model = fit_checked(estimator, train)?;
            let baseline = score_on(&model, &test, &self.scorer)?;
            let mean_loss =
                |feature| Ok(stats::mean(&self.losses(&model, &test, baseline, feature, &names[feature])?));
            Ok((baseline, (0..names.len()).map(mean_loss).collect::<Result<Vec<_>>>()?))
        })?;
        let baseline = stats::mean(&by_split.iter().map(|(baseline, _)| *baseline).collect::<Vec<_>>());
        let by_feature = (0..names.len()).map(|feature| by_split.iter().map(|(_, losses)| losses[feature]).collect());
        Ok(self.importances(data, baseline, names, by_feature))
    }

    /// Shuffles rows that an already fitted model has **not** trained on. On its training rows, the
    /// result would reward the features that it overfits.
    ///
    /// # Errors
    /// If there are no features or repeats, there is a single row, predicting fails or a score is
    /// undefined.
    pub fn run_fitted<X: Rows, Y: Target>(
        &self,
        model: &(impl Model<X, Y> + Sync),
        held_out: &Dataset<X, Y>,
    ) -> Result<Importances>
    where
        M: Scorer<Y>,
        F: FeatureSet<X>,
    {
        let names = self.checked_names(held_out)?;
        let held_out = shufflable(held_out)?;
        let baseline = score_on(model, &held_out, &self.scorer)?;
        // Each job's own seed is not used, so that every feature gets the same shuffles.
        let by_feature = self.options.map(&held_out, names.len(), None, &|feature, _| {
            self.losses(model, &held_out, baseline, feature, &names[feature])
        })?;
        Ok(self.importances(&held_out, baseline, names, by_feature))
    }

    fn checked_names<X, Y>(&self, data: &Dataset<X, Y>) -> Result<Vec<String>>
    where
        F: FeatureSet<X>,
    {
        let names = self.features.names(data);
        ensure!(!names.is_empty(), InvalidData, "there are no features to shuffle; give at least one");
        ensure!(self.repeats > 0, InvalidSetting, "repeats = 0; shuffle each feature at least once");
        ensure_fits::<f64>(&[names.len(), self.repeats], "the importances", "use fewer repeats").map(|()| names)
    }

    /// How much worse than `baseline` the score is after each shuffle of one feature.
    fn losses<X: Rows, Y: Target>(
        &self,
        model: &impl Model<X, Y>,
        test: &Dataset<X, Y>,
        baseline: f64,
        feature: usize,
        name: &str,
    ) -> Result<Vec<f64>>
    where
        M: Scorer<Y>,
        F: FeatureSet<X>,
    {
        let rows: Vec<usize> = (0..test.len()).collect();
        let loss = |repeat: usize| {
            let mut random = Random::new(mix(test.seed(), self.seed), repeat as u64);
            let mut x = test.x().select_rows(&rows, None);
            for row in (1..test.len()).rev() {
                let other = random.below(row + 1);
                if other != row {
                    self.features.swap(&mut x, feature, row, other);
                }
            }
            let loss = self.scorer.goal().merit(baseline - score_on(model, &test.with_features(x)?, &self.scorer)?);
            ensure!(loss.is_finite(), Undefined, "the change in the score overflows; scale the target down");
            // Adding 0 turns -0 into 0.
            Ok(loss + 0.0)
        };
        (0..self.repeats).map(loss).collect::<Result<_>>().map_err(|error| error.at(format!("shuffling {name}")))
    }

    fn importances<X, Y>(
        &self,
        data: &Dataset<X, Y>,
        baseline: f64,
        names: Vec<String>,
        by_feature: impl IntoIterator<Item = Vec<f64>>,
    ) -> Importances
    where
        M: Scorer<Y>,
    {
        let metric = metric_title(&self.scorer.name(), data.weights().is_some());
        let features = names.into_iter().zip(by_feature).map(|(name, values)| Importance { name, values }).collect();
        Importances { metric, baseline, features }
    }
}

/// The rows that take part: one of weight 0 lends its values to no other.
fn shufflable<X: Rows, Y: Target>(test: &Dataset<X, Y>) -> Result<Dataset<X, Y>> {
    let count = test.weights().map_or(test.len(), |weights| weights.iter().filter(|&&weight| weight > 0.0).count());
    ensure!(count >= 2, InvalidSetting, "shuffling needs at least 2 held-out rows, not {count}; use larger folds");
    test.without_weightless_rows()
}

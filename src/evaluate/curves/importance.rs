//! Permutation importance, measured on held-out rows.

use super::donors::Donors;
use super::{EveryColumn, FeatureSet, Importance, Importances};
use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::{Estimator, Model, fit_checked};
use crate::evaluate::{FoldScorer, Scores, score_on};
use crate::limits::ensure_fits;
use crate::metrics::{Scorer, ensure_ranks};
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
pub fn permutation_importance<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<Importances>
where
    EveryColumn: FeatureSet<X>,
{
    PermutationImportance::new(scorer).run(estimator, data, splitter)
}

/// [`permutation_importance`] with options, for other kinds of features, or for a fitted model.
///
/// Each test row takes the feature from a row drawn by weight from all the data, so a trait that is
/// constant within a test side, as a site's is when one site is tested at a time, still counts.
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

    /// Fits once a fold, and tests that fold's rows with each feature shuffled.
    ///
    /// # Errors
    /// If there are no features or repeats, the data cannot be split as asked, a fit fails or a score is undefined.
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
        ensure_ranks(&self.scorer)?;
        let scorer = FoldScorer::new(data, data.checked_splits(&splitter)?, &self.scorer);
        let size = [names.len(), self.repeats, scorer.splits().len()];
        ensure_fits::<Predictions<Y>>(&size, "the shuffled folds' results", "use fewer repeats or folds")?;
        let donors = Donors::new(data)?;
        let (scores, _) =
            scorer.run(&self.options, data, estimator.max_concurrent_fits(), &|split, train, test, score| {
                let model = fit_checked(estimator, train)?;
                score(&model, test)?;
                let rows = scorer.splits().test_rows(split..split + 1);
                for (feature, name) in names.iter().enumerate() {
                    self.each_shuffle((data, &donors), (test, rows), (feature, name), &mut |test| score(&model, test))?;
                }
                Ok(())
            })?;
        let (baseline, shuffled) = (&scores[0], scores[1..].chunks(self.repeats));
        let mean_losses = |shuffles: &[Scores]| {
            let mean_loss = |(index, &baseline): (usize, &f64)| {
                let losses = shuffles.iter().map(|scores| self.loss::<Y>(baseline, scores.values()[index]));
                Ok(stats::mean(&losses.collect::<Result<Vec<_>>>()?))
            };
            baseline.values().iter().enumerate().map(mean_loss).collect::<Result<Vec<_>>>()
        };
        let by_feature = shuffled.map(mean_losses).collect::<Result<Vec<_>>>()?;
        Ok(self.importances(data, baseline.name(), baseline.mean(), names, by_feature))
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
        let (donors, rows) = (Donors::new(held_out)?, Vec::from_iter(0..held_out.len()));
        ensure_ranks(&self.scorer)?;
        let baseline = score_on(model, held_out, &self.scorer)?;
        // Each job's own seed is not used, so that every feature gets the same shuffles.
        let by_feature = self.options.map(held_out, names.len(), None, &|feature, _| {
            let mut losses = Vec::new();
            self.each_shuffle((held_out, &donors), (held_out, &rows), (feature, &names[feature]), &mut |test| {
                self.loss::<Y>(baseline, score_on(model, test, &self.scorer)?).map(|loss| losses.push(loss))
            })?;
            Ok(losses)
        })?;
        Ok(self.importances(held_out, &self.scorer.name(), baseline, names, by_feature))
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

    /// Hands `visit` the `test` side, which is these `rows` of the data, once for each shuffle of a feature.
    fn each_shuffle<X: Rows, Y: Target>(
        &self,
        (data, donors): (&Dataset<X, Y>, &Donors),
        (test, rows): (&Dataset<X, Y>, &[usize]),
        (feature, name): (usize, &str),
        visit: &mut dyn FnMut(&Dataset<X, Y>) -> Result<()>,
    ) -> Result<()>
    where
        F: FeatureSet<X>,
    {
        let own = Vec::from_iter(0..rows.len());
        let shuffle = |repeat: usize| {
            let lenders = donors.draw(rows.len(), &mut Random::new(mix(test.seed(), self.seed), repeat as u64));
            // A feature set can only swap, so the rows and their donors are put in one table.
            let mut both = data.x().select_rows(&[rows, &lenders].concat(), None);
            own.iter().for_each(|&row| self.features.swap(&mut both, feature, row, rows.len() + row));
            visit(&test.with_features(both.select_rows(&own, None))?.named(test.column_names().cloned()))
        };
        (0..self.repeats).try_for_each(shuffle).map_err(|error| error.at(format!("shuffling {name}")))
    }

    /// How much worse than `baseline` a score is.
    fn loss<Y>(&self, baseline: f64, score: f64) -> Result<f64>
    where
        M: Scorer<Y>,
    {
        let loss = self.scorer.goal().merit(baseline - score);
        ensure!(loss.is_finite(), Undefined, "the change in the score overflows; scale the target down");
        // Adding 0 turns -0 into 0.
        Ok(loss + 0.0)
    }

    fn importances<X, Y>(
        &self,
        data: &Dataset<X, Y>,
        metric: &str,
        baseline: f64,
        names: Vec<String>,
        by_feature: impl IntoIterator<Item = Vec<f64>>,
    ) -> Importances {
        let metric = metric_title(metric, data.weights().is_some());
        let features = names.into_iter().zip(by_feature).map(|(name, values)| Importance { name, values }).collect();
        Importances { metric, baseline, features }
    }
}

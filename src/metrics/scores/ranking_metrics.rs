//! Metrics of how well scores put a class's rows above the others.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::inputs::{ANY_SCORES, ClassScores, ScoreTable, nothing_to_rank};
use super::inputs::{compute_on_probabilities, compute_on_scores};
use super::ranking::Ranking;
use crate::data::{Label, Predictions, Real, Wants};
use crate::error::Result;
use crate::metrics::scorer::range_and_needs;
use crate::metrics::sum::RunningSum;
use crate::metrics::{Goal, OfClass, Pooling, Scorer};
use crate::stats::weighted_mean;

/// The area under the ROC curve: the chance that a row of the class scores above one that is not,
/// with a tie as half.
///
/// It ranks the model's probabilities, and its decision scores where those round to 0 or 1 or there
/// are none. It refuses to pool folds, whose scores come from different models, so a run uses the
/// folds that hold every class that it needs.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(RocAuc::of("ill").compute(&["well", "ill", "well", "ill"], &[0.1, 0.3, 0.4, 0.8])?, 0.75);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "roc_auc_score", alias = "Auc")]
pub struct RocAuc<S>(S);

impl RocAuc<RankingAverage> {
    /// The mean AUC of each true class against all the others.
    pub fn one_vs_rest() -> Self {
        Self(RankingAverage { pairwise: false, by_support: false })
    }

    /// The mean AUC of each true class against each other one, which the classes' sizes do not sway.
    pub fn one_vs_one() -> Self {
        Self(RankingAverage { pairwise: true, by_support: false })
    }

    /// Weights each class, or each pair of classes, by its rows.
    #[must_use]
    pub fn weighted_average(self) -> Self {
        Self(RankingAverage { by_support: true, ..self.0 })
    }
}

/// The mean, over the rows of the class, of the precision among the rows that score at least as
/// high. It sums up the precision-recall curve, without interpolation.
///
/// It takes the same input as [`RocAuc`], under the same rules.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(AveragePrecision::of(1).compute(&[1, 0, 0, 1], &[0.9, 0.8, 0.7, 0.6])?, 0.75);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AveragePrecision<S>(S);

impl AveragePrecision<RankingAverage> {
    /// The plain mean over the true classes, each against all the others.
    pub fn macro_average() -> Self {
        Self(RankingAverage { pairwise: false, by_support: false })
    }

    /// The mean over the true classes, each weighted by its rows.
    pub fn weighted_average() -> Self {
        Self(RankingAverage { pairwise: false, by_support: true })
    }
}

/// Marks a ranking metric as an average over the classes that are true in the scored rows.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let probabilities = Probabilities::new([0, 1, 2], array![[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.1, 0.1, 0.8]])?;
/// let scorer: RocAuc<RankingAverage> = RocAuc::one_vs_one();
/// assert_eq!(scorer.compute(&[0, 1, 2], &probabilities)?, 1.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RankingAverage {
    pairwise: bool,
    by_support: bool,
}

impl RankingAverage {
    fn name(self, metric: &str) -> String {
        let average = if self.by_support { "support-weighted" } else { "macro" };
        format!("{average} one-vs-{} {metric}", if self.pairwise { "one" } else { "rest" })
    }

    fn of<Y: Label>(self, table: &ScoreTable<'_, Y>, metric: &str, measure: fn(&Ranking) -> f64) -> Result<f64> {
        let mut supports: BTreeMap<&Y, RunningSum> = BTreeMap::new();
        table.weights.present().for_each(|(row, weight)| supports.entry(&table.truth[row]).or_default().add(weight));
        if supports.len() < 2 {
            return Err(nothing_to_rank(metric, "every row is of one class"));
        }
        let (total, classes) = (table.weights.total(), supports.len() as f64);
        let score_class = |(&class, support): (&&Y, &RunningSum)| {
            let support = support.value();
            let ranking = match table.column_of(class) {
                Some(column) => {
                    let (scores, _) = table.ordering(column);
                    let rows = table.weights.present().map(|(row, weight)| {
                        let truth = &table.truth[row];
                        let weight = self.row_weight(weight, support, || supports[truth].value());
                        (truth == class, scores[row], weight)
                    });
                    Ranking::new(rows, self.pairwise || table.weights.are_given())
                }
                // For a class that training never saw, all rows tie.
                None => {
                    let others = (total - support).max(f64::MIN_POSITIVE);
                    Ranking::new([(true, 0.0, support), (false, 0.0, others)].into_iter(), true)
                }
            };
            let class_weight = match (self.by_support, self.pairwise) {
                (false, _) => 1.0,
                (true, false) => support,
                // The weights of the pairs that the class is in, added up.
                (true, true) => (classes - 2.0) * support + total,
            };
            (measure(&ranking), class_weight)
        };
        let (scores, weights): (Vec<f64>, Vec<f64>) = supports.iter().map(score_class).unzip();
        Ok(weighted_mean(&scores, &weights))
    }

    /// The mean of a class's AUCs against each other class is its AUC against them all, once each
    /// class's rows are reweighted to add up to the weight of their pair. So one sort serves every pair.
    fn row_weight(self, weight: f64, ranked_support: f64, own_support: impl Fn() -> f64) -> f64 {
        if !self.pairwise {
            return weight;
        }
        let own_support = own_support();
        weight / own_support * if self.by_support { ranked_support + own_support } else { 1.0 }
    }
}

macro_rules! ranking_scorer {
    ($metric:ident, $name:literal, $measure:path) => {
        impl<C: Debug> $metric<OfClass<C>> {
            /// The score of one class against all the others.
            pub fn of(class: C) -> Self {
                Self(OfClass(class))
            }

            compute_on_scores!(scores);

            fn on_slices<Y>(&self, truth: &[Y], scores: &[impl Real], weights: Option<&[f64]>) -> Result<f64>
            where
                Y: PartialEq<C>,
            {
                Ok($measure(&ClassScores::of_slice(&self.0.0, truth, scores, weights)?.two_sided_ranking($name)?))
            }
        }

        impl $metric<RankingAverage> {
            compute_on_probabilities!();

            fn on_table<Y: Label>(&self, table: &ScoreTable<'_, Y>) -> Result<f64> {
                self.0.of(table, $name, $measure)
            }
        }

        impl<Y: Label + PartialEq<C>, C: Debug + Send + Sync> Scorer<Y> for $metric<OfClass<C>> {
            fn name(&self) -> String {
                format!("{} of {:?}", $name, self.0.0)
            }

            ranking_scorer!(@rules);
            range_and_needs!(0.0..=1.0, |this, sides| sides.have_class_and_rest(&this.0.0));

            #[inline(never)]
            fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
                Ok($measure(&ClassScores::of_any(&self.0.0, truth, predicted, weights)?.two_sided_ranking($name)?))
            }
        }

        impl<Y: Label> Scorer<Y> for $metric<RankingAverage> {
            fn name(&self) -> String {
                self.0.name($name)
            }

            ranking_scorer!(@rules);
            range_and_needs!(0.0..=1.0, |_, sides| sides.have_classes_to_rank());

            #[inline(never)]
            fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
                self.on_table(&ScoreTable::of_any(truth, predicted, weights)?)
            }
        }
    };
    (@rules) => {
        fn goal(&self) -> Goal {
            Goal::Maximize
        }

        fn wants(&self) -> Wants {
            ANY_SCORES
        }

        fn pooling(&self) -> Pooling {
            Pooling::Refused
        }
    };
}

ranking_scorer!(RocAuc, "ROC AUC", Ranking::area_under_roc);
ranking_scorer!(AveragePrecision, "average precision", Ranking::average_precision);

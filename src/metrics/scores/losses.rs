//! Losses that are least for honest probabilities.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::ops::RangeInclusive;

use super::inputs::{ClassScores, ScoreTable, compute_on_probabilities, compute_on_scores, mean_of_standings};
use crate::data::{Label, Predictions, Real, Wants};
use crate::error::Result;
use crate::metrics::scorer::{NOT_NEGATIVE, range_and_needs};
use crate::metrics::{Goal, Scorer, TestSides};

/// The mean negative log of the probability given to the true class.
///
/// Probabilities are clipped to [`f64::EPSILON`] from 0 and 1, so one row costs at most 36.04. A
/// class that training never saw has probability 0.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let probabilities = Probabilities::new(["cat", "dog"], array![[0.5, 0.5], [0.75, 0.25]])?;
/// let loss = LogLoss.compute(&["cat", "dog"], &probabilities)?;
/// assert!((loss - 8f64.ln() / 2.0).abs() < 1e-15);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "CrossEntropy")]
pub struct LogLoss;

impl LogLoss {
    fn on_table<Y: Label>(&self, table: &ScoreTable<'_, Y>) -> Result<f64> {
        Ok(table.mean(|row, column| surprise(column.map_or(0.0, |column| table.values.at(row, column)))))
    }
}

#[inline]
fn surprise(probability: f64) -> f64 {
    -probability.clamp(f64::EPSILON, 1.0 - f64::EPSILON).ln()
}

/// The Brier score: the mean squared error of the probabilities.
///
/// With two classes it is that of either one, from 0 to 1. With more, counting the model's and the
/// true ones, it is the sum over the classes, from 0 to 2.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let probabilities = Probabilities::new(["dry", "wet"], array![[0.5, 0.5], [0.0, 1.0]])?;
/// assert_eq!(Brier.compute(&["dry", "wet"], &probabilities)?, 0.125);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "brier_score_loss")]
pub struct Brier;

impl Brier {
    fn on_table<Y: Label>(&self, table: &ScoreTable<'_, Y>) -> Result<f64> {
        let sum = table.mean(|row, true_column| table.values.squared_error(row, true_column));
        let truth = table.weights.present().map(|(row, _)| &table.truth[row]);
        let mut classes = BTreeSet::new();
        let over_two = table.classes.iter().chain(truth).any(|class| classes.insert(class) && classes.len() > 2);
        Ok(if over_two { sum } else { sum / 2.0 })
    }

    /// Among more than two classes, a side that shows only two would be halved if its model knew no other.
    fn holds_on_one_scale<Y: Label>(sides: &TestSides<'_, Y>) -> Vec<bool> {
        if sides.data().classes().len() <= 2 {
            sides.suit_a_mean()
        } else {
            sides.each(|side| side.classes().len() > 2)
        }
    }
}

/// The log loss or the Brier score of one class against all the others, from [`LogLoss::of`] or
/// [`Brier::of`]. It also takes that class's probabilities as a plain slice.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(Brier::of("wet").compute(&["dry", "wet"], &[0.5, 1.0])?, 0.125);
/// assert_eq!(LogLoss::of("wet").compute(&["dry", "wet"], &[0.5, 0.5])?, 2f64.ln());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClassLoss<C> {
    loss: Loss,
    class: C,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Loss {
    Log,
    Brier,
}

impl Loss {
    fn name(self) -> &'static str {
        match self {
            Self::Log => "log loss",
            Self::Brier => "Brier score",
        }
    }

    fn mean(self, probabilities: &ClassScores<'_>) -> f64 {
        match self {
            Self::Log => probabilities.mean(|positive, p| surprise(if positive { p } else { 1.0 - p })),
            Self::Brier => probabilities.mean(|positive, p| (p - f64::from(positive)).powi(2)),
        }
    }
}

impl<C: Debug> ClassLoss<C> {
    compute_on_scores!(probabilities);

    fn on_slices<Y: PartialEq<C>>(&self, truth: &[Y], given: &[impl Real], weights: Option<&[f64]>) -> Result<f64> {
        Ok(self.loss.mean(&ClassScores::of_probability_slice(&self.class, truth, given, weights)?))
    }
}

macro_rules! loss_scorer {
    ($metric:ident, $loss:expr, $range:expr, $holds_on:path, $of_standing:expr) => {
        impl $metric {
            /// The loss of one class against all the others.
            pub fn of<C>(class: C) -> ClassLoss<C> {
                ClassLoss { loss: $loss, class }
            }

            compute_on_probabilities!();
        }

        impl<Y: Label> Scorer<Y> for $metric {
            fn name(&self) -> String {
                $loss.name().into()
            }

            loss_scorer!(@rules);
            range_and_needs!($range, |_, sides| $holds_on(sides));

            #[inline(never)]
            fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
                match predicted.standings(truth, true) {
                    Some(standings) => mean_of_standings(standings, weights, $of_standing),
                    None => self.on_table(&ScoreTable::of_probabilities(truth, predicted.probabilities()?, weights)?),
                }
            }
        }
    };
    (@rules) => {
        fn goal(&self) -> Goal {
            Goal::Minimize
        }

        fn wants(&self) -> Wants {
            Wants::PROBABILITIES
        }
    };
}

loss_scorer!(LogLoss, Loss::Log, NOT_NEGATIVE, TestSides::suit_a_mean, |row| surprise(row.value));
loss_scorer!(Brier, Loss::Brier, 0.0..=2.0, Brier::holds_on_one_scale, |row| row.squared_error);

impl<Y: Label + PartialEq<C>, C: Debug + Send + Sync> Scorer<Y> for ClassLoss<C> {
    fn name(&self) -> String {
        format!("{} of {:?}", self.loss.name(), self.class)
    }

    loss_scorer!(@rules);

    fn range(&self) -> RangeInclusive<f64> {
        if self.loss == Loss::Brier { 0.0..=1.0 } else { NOT_NEGATIVE }
    }

    fn holds_on(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
        sides.suit_a_mean()
    }

    #[inline(never)]
    fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
        Ok(self.loss.mean(&ClassScores::of_probabilities(&self.class, truth, predicted.probabilities()?, weights)?))
    }
}

//! The contract of models that grow by rounds, trees or epochs.

use super::{Estimator, Likeness};
use crate::data::{Dataset, Predictions, RowKeys, Wants};
use crate::error::Result;

/// An estimator whose fit is a run of rounds, such as trees or epochs, so that a shorter fit is the start of a
/// longer one. [`fit_by_growing!`](crate::fit_by_growing) makes the [`Estimator`] of it.
///
/// One fit a fold then serves every count in a grid or a validation curve, halving over a budget resumes the
/// fits that go on, and [`EarlyStopping`](crate::compose::EarlyStopping) can choose the count. All of that works
/// through pipelines, wrappers and boxes.
///
/// **A round must not depend on how many are to come,** as it would with a schedule that ends at the last
/// epoch. `check_estimator` tests that.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::Array1;
///
/// /// Starts at 0, and goes halfway to the mean target in each round.
/// struct Halfway(usize);
/// struct Level(f64);
/// # impl Model<Vec<()>, f64> for Level {
/// #     fn predict(&self, x: &Vec<()>) -> Result<Array1<f64>> {
/// #         Ok(Array1::from_elem(x.len(), self.0))
/// #     }
/// # }
/// type Data = Dataset<Vec<()>, f64>;
///
/// impl Grow<Vec<()>, f64> for Halfway {
///     type Progress = f64;
///
///     fn rounds(&self) -> usize {
///         self.0
///     }
///     fn with_rounds(&self, rounds: usize) -> Self {
///         Halfway(rounds)
///     }
///     fn grows_like(&self, _other: &Self) -> bool {
///         true
///     }
///     fn start(&self, _train: &Data) -> Result<f64> {
///         Ok(0.0)
///     }
///     fn grow(&self, level: &mut f64, train: &Data) -> Result<()> {
///         *level = level.midpoint(MeanBaseline.fit(train)?.mean());
///         Ok(())
///     }
///     fn model(&self, level: &f64, _train: &Data) -> Result<Level> {
///         Ok(Level(*level))
///     }
///     fn bytes(&self, _level: &f64) -> usize {
///         8
///     }
/// }
///
/// impl Estimator<Vec<()>, f64> for Halfway {
///     type Model = Level;
///     foldwise::fit_by_growing!(Vec<()>, f64);
/// }
///
/// let data = Dataset::new(vec![(); 20], (0..20).map(f64::from))?;
/// assert_eq!(Halfway(2).fit(&data)?.0, 0.75 * 9.5);
/// assert!(check_estimator(&Halfway(5), &data)?.passed(Check::Growth));
/// # Ok::<(), foldwise::Error>(())
/// ```
pub trait Grow<X, Y>: Estimator<X, Y> + Sized {
    /// A fit that is under way. Every call on it gets the same training set, so it need not hold one.
    type Progress: Send + 'static;

    /// Whether [`model`](Self::model) can be given a fit that has gone past [`rounds`](Self::rounds), and
    /// leaves the later ones out. By default it cannot, and early stopping takes a model at each new best.
    const CAN_REWIND: bool = false;

    /// How many rounds a fit has.
    fn rounds(&self) -> usize;

    /// The same settings with another count.
    #[must_use]
    fn with_rounds(&self, rounds: usize) -> Self;

    /// Whether the settings are the same, but for the count.
    fn grows_like(&self, other: &Self) -> bool;

    /// A fit of no rounds yet.
    ///
    /// # Errors
    /// If the settings or the data do not allow a fit.
    fn start(&self, train: &Dataset<X, Y>) -> Result<Self::Progress>;

    /// Adds one round. A run that is cancelled or out of time stops between rounds.
    ///
    /// # Errors
    /// If the round fails.
    fn grow(&self, progress: &mut Self::Progress, train: &Dataset<X, Y>) -> Result<()>;

    /// The model as it stands, which later rounds must not change.
    ///
    /// # Errors
    /// If it cannot be made.
    fn model(&self, progress: &Self::Progress, train: &Dataset<X, Y>) -> Result<Self::Model>;

    /// About how much memory the fit holds. Halving keeps fits between rungs only as far as they fit its limit.
    fn bytes(&self, progress: &Self::Progress) -> usize;

    /// What the [`model`](Self::model) would predict for the `watched` rows, which have these `keys`. Every call on
    /// one fit has the same rows, so override it if running totals can spare the earlier rounds.
    ///
    /// # Errors
    /// If `watched` does not suit the model.
    fn predict_watched(
        &self,
        progress: &mut Self::Progress,
        train: &Dataset<X, Y>,
        watched: &X,
        keys: RowKeys<'_>,
        wants: Wants,
    ) -> Result<Predictions<Y>> {
        keys.ask(&self.model(progress, train)?, watched, wants)
    }

    /// Whether the two should take a fold one after the other, as they can start from the same
    /// [shared](Dataset::shared) value. By default, if they [grow alike](Self::grows_like), which must imply it.
    fn starts_like(&self, other: &Self) -> bool {
        self.grows_like(other)
    }
}

/// Writes the fit and the hooks of [`Estimator<X, Y>`](Estimator), for a type that is [`Grow`]. The model's type
/// and the declarations, such as `uses_weights`, are left to you.
#[macro_export]
macro_rules! fit_by_growing {
    ($X:ty, $Y:ty) => {
        fn fit(&self, train: &$crate::Dataset<$X, $Y>) -> $crate::Result<Self::Model> {
            $crate::estimator::Until::Round($crate::estimator::Grow::<$X, $Y>::rounds(self)).grow(self, train)
        }

        fn fit_until(
            &self,
            train: &$crate::Dataset<$X, $Y>,
            until: $crate::estimator::Until<'_, $X, $Y>,
        ) -> $crate::Result<Self::Model> {
            until.grow(self, train)
        }

        fn round_count(&self) -> ::std::option::Option<usize> {
            ::std::option::Option::Some($crate::estimator::Grow::<$X, $Y>::rounds(self))
        }

        fn likeness(&self, other: &Self) -> $crate::estimator::Likeness {
            $crate::estimator::Likeness::of_growers::<$X, $Y, Self>(self, other)
        }

        fn shares_work_with(&self, other: &Self) -> bool {
            $crate::estimator::Grow::<$X, $Y>::starts_like(self, other)
        }

        fn across_candidates(
            all: &[&Self],
            train: &$crate::Dataset<$X, $Y>,
            test: &$X,
            fold: $crate::estimator::Fold<'_, $Y>,
        ) where
            $X: $crate::Rows,
            $Y: $crate::data::Target,
        {
            fold.serve_by_growing(all, train, test);
        }
    };
}

impl Likeness {
    #[doc(hidden)]
    pub fn of_growers<X, Y, G: Grow<X, Y>>(one: &G, other: &G) -> Self {
        match one.grows_like(other) {
            true if one.rounds() == other.rounds() => Self::Same,
            true => Self::SameRounds,
            false => Self::Unknown,
        }
    }
}

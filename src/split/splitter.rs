//! The trait behind every splitting scheme.

use std::sync::Arc;

use super::Splits;
use crate::data::{Context, Dataset, History, Rows, Target};
use crate::error::{Result, ensure};

/// A way to cut a data set into training and test sides.
///
/// The fold loop [checks](Splits::check) what any splitter returns, so yours cannot leak by accident.
///
/// ```
/// # use foldwise::prelude::*;
/// struct OddAndEven;
///
/// impl<X, Y> Splitter<X, Y> for OddAndEven {
///     fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
///         let mut splits = Splits::new(data.len());
///         splits.push_complement((0..data.len()).step_by(2));
///         splits.push_complement((1..data.len()).step_by(2));
///         Ok(splits)
///     }
/// }
///
/// let splits = OddAndEven.split(&Dataset::new(vec!['a'; 5], 0..5)?)?;
/// assert_eq!(splits.get(1).unwrap().test(), [1, 3]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a splitter for targets of type `{Y}`",
    note = "pass a splitter such as `KFold::new(5)`"
)]
pub trait Splitter<X, Y>: Send + Sync {
    /// The splits of this data, as positions in it.
    ///
    /// # Errors
    /// If the data cannot be split as asked.
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits>;
}

impl<X, Y, S: Splitter<X, Y> + ?Sized> Splitter<X, Y> for &S {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        (**self).split(data)
    }
}

impl<X, Y> Splitter<X, Y> for Box<dyn Splitter<X, Y> + '_> {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        (**self).split(data)
    }
}

/// Splits that are already made can stand wherever a splitter does, on the same rows.
impl<X, Y> Splitter<X, Y> for Splits {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.check(data).map(|()| self.clone())
    }
}

impl<X, Y> Dataset<X, Y> {
    /// A splitter's splits of this data, to score on, checked against every rule.
    ///
    /// # Errors
    /// If the splitter fails, a split breaks a rule, or the features were made from targets that would be held out.
    pub fn checked_splits(&self, splitter: &(impl Splitter<X, Y> + ?Sized)) -> Result<Splits> {
        let splits = self.valid_splits(splitter)?;
        self.ensure_unread(splits.test_rows(0..splits.len())).map(|()| splits)
    }

    /// The same, whatever the features were made from.
    pub(crate) fn valid_splits(&self, splitter: &(impl Splitter<X, Y> + ?Sized)) -> Result<Splits> {
        // A splitter makes no features, so what it reads is no mark against this data.
        let splits = splitter.split(&self.watched())?;
        splits.check(self).map(|()| splits)
    }

    /// Folds for a fit to make of its own training rows, which ask the same question as the splits
    /// that enclose it: forward in time if the data has times and those splits heed them or cross
    /// groups, and otherwise shuffled, with groups and copies whole. With
    /// [label ends](Self::with_label_ends) they are purged, and blocks of time in place of shuffled.
    ///
    /// There are fewer than `folds` if the data allows only fewer. Forward folds never test the earliest rows.
    ///
    /// # Errors
    /// If the data allows no folds at all.
    pub fn inner_splits(&self, folds: usize) -> Result<Splits> {
        ensure!(folds > 1, InvalidSetting, "inner splits need at least 2 folds, not {folds}; use more");
        super::inner_splits(self, folds, self.seed())
    }

    /// The same rows, on which a fit's [inner splits](Self::inner_splits) ask the same question as these.
    #[must_use]
    pub fn under(&self, splits: &Splits) -> Self {
        self.clone().with_context(Context { exemptions: splits.exemptions(), ..self.context().clone() })
    }
}

impl<X: Rows, Y: Target> Dataset<X, Y> {
    /// Cuts the data into a training part and a held-out part, as early stopping needs.
    ///
    /// For a final test, use `train_test_split`, which locks the held-out part away.
    ///
    /// # Errors
    /// If the splitter fails, breaks a rule, or does not give exactly one split.
    pub fn cut(&self, splitter: impl Splitter<X, Y>) -> Result<(Self, Self)> {
        // Early stopping cannot move an earlier step inside, so this does not ask what steps have read.
        self.cut_at(self.valid_splits(&splitter)?)
    }

    #[inline(never)]
    fn cut_at(&self, splits: Splits) -> Result<(Self, Self)> {
        ensure!(
            splits.len() == 1,
            InvalidSetting,
            "the splitter gives {} splits where one is needed; use `HoldOut`",
            splits.len()
        );
        let (data, split) = (self.under(&splits), splits.at(0));
        let (train, test) = (data.select(&split.train().collect::<Vec<_>>())?, data.select(split.test())?);
        Ok((train, test.with_history(Some(History::new(self, Arc::new(splits))))))
    }
}

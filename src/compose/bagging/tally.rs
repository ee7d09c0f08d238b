//! The running average of members' predictions, for classes and for numbers.

use std::sync::Arc;

use ndarray::{Array1, Array2, Axis};

use crate::data::{Coded, Label, Predictions, Probabilities, Real, Target, Wants};
use crate::error::{Result, error};
use crate::limits::ensure_fits;

/// Marks a [`Bagging`](super::Bagging) of classifiers. It is inferred from the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OfClasses;

/// Marks a [`Bagging`](super::Bagging) of regressors. It is inferred from the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OfNumbers;

/// Asks one member for some kinds of prediction.
type Ask<'a, Y> = &'a dyn Fn(Wants) -> Result<Predictions<Y>>;

/// A target whose predictions can be averaged: a class [`Label`], or a [`Real`] number.
#[diagnostic::on_unimplemented(
    message = "predictions of type `{Self}` cannot be averaged",
    note = "the target must be a class label, `f32` or `f64`"
)]
pub trait Averaged<Kind>: Target {
    /// The classes among these targets, ascending. Numbers have none.
    #[doc(hidden)]
    fn classes(y: &[Self]) -> Arc<[Self]>;

    /// Whether [`classes`](Self::classes) could have given these.
    #[doc(hidden)]
    fn are_classes(classes: &[Self]) -> bool;

    /// One member's say: a row for each row, with one column for each class, or else one in all.
    #[doc(hidden)]
    fn ballot(ask: Ask<'_, Self>, classes: &[Self]) -> Result<Array2<f64>>;

    /// Adds a row's ballot, which is its `count`-th.
    #[doc(hidden)]
    fn add(total: &mut f64, value: f64, count: f64);

    #[doc(hidden)]
    fn outcome(totals: Array2<f64>, classes: &Arc<[Self]>, wants: Wants) -> Predictions<Self>;
}

#[diagnostic::do_not_recommend]
impl<Y: Label> Averaged<OfClasses> for Y {
    fn classes(y: &[Y]) -> Arc<[Y]> {
        Coded::new(y).distinct.into()
    }

    fn are_classes(classes: &[Y]) -> bool {
        !classes.is_empty() && classes.is_sorted_by(|class, next| class < next)
    }

    fn ballot(ask: Ask<'_, Y>, classes: &[Y]) -> Result<Array2<f64>> {
        let unknown = |class| error!(InvalidOutput, "a member predicts {class:?}, which is not a training class");
        let column = |class: &Y| classes.binary_search(class).map_err(|_| unknown(class.clone()));
        if let Ok(table) = ask(Wants::PROBABILITIES)?.probabilities() {
            let mut ballot = Array2::zeros((table.values().nrows(), classes.len()));
            for (class, values) in table.classes().iter().zip(table.values().columns()) {
                ballot.column_mut(column(class)?).assign(&values);
            }
            return Ok(ballot);
        }
        let predicted = ask(Wants::LABELS)?;
        let mut ballot = Array2::zeros((predicted.labels()?.len(), classes.len()));
        for (row, class) in predicted.labels()?.iter().enumerate() {
            ballot[[row, column(class)?]] = 1.0;
        }
        Ok(ballot)
    }

    fn add(total: &mut f64, value: f64, _count: f64) {
        *total += value;
    }

    fn outcome(totals: Array2<f64>, classes: &Arc<[Y]>, wants: Wants) -> Predictions<Y> {
        let sums = totals.sum_axis(Axis(1)).insert_axis(Axis(1));
        let table = Probabilities::trusted(classes.clone(), totals / sums);
        Predictions::new(wants.labels.then(|| table.most_probable()), wants.probabilities.then_some(table), None)
    }
}

#[diagnostic::do_not_recommend]
impl<Y: Real> Averaged<OfNumbers> for Y {
    fn classes(_y: &[Y]) -> Arc<[Y]> {
        Arc::default()
    }

    fn are_classes(classes: &[Y]) -> bool {
        classes.is_empty()
    }

    fn ballot(ask: Ask<'_, Y>, _classes: &[Y]) -> Result<Array2<f64>> {
        let values: Array1<f64> = ask(Wants::LABELS)?.labels()?.iter().map(|value| value.widen()).collect();
        Ok(values.insert_axis(Axis(1)))
    }

    /// A running mean cannot overflow, and is exact where the members agree.
    fn add(mean: &mut f64, value: f64, count: f64) {
        *mean += value / count - *mean / count;
    }

    fn outcome(means: Array2<f64>, _classes: &Arc<[Y]>, wants: Wants) -> Predictions<Y> {
        Predictions::new(wants.labels.then(|| means.iter().map(|&mean| Y::narrow(mean)).collect()), None, None)
    }
}

/// The ballots so far, for some rows. They are added in the members' order, whatever the thread count.
#[derive(Debug, Clone)]
pub(super) struct Tally {
    pub(super) totals: Array2<f64>,
    pub(super) counts: Vec<usize>,
}

impl Tally {
    pub(super) fn new(rows: usize, classes: usize) -> Result<Self> {
        let shape = [rows, classes.max(1)];
        ensure_fits::<f64>(&shape, "the members' votes", "predict fewer rows at a time, or merge classes")?;
        Ok(Self { totals: Array2::zeros(shape), counts: vec![0; rows] })
    }

    /// Adds a ballot that has one row for each of these.
    pub(super) fn add<Y: Averaged<Kind>, Kind>(&mut self, rows: impl Iterator<Item = usize>, ballot: &Array2<f64>) {
        for (row, values) in rows.zip(ballot.rows()) {
            self.counts[row] += 1;
            let count = self.counts[row] as f64;
            self.totals.row_mut(row).zip_mut_with(&values, |total, &value| Y::add(total, value, count));
        }
    }
}

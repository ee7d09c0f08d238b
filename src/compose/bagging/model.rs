//! The fitted members, which predict together.

use std::marker::PhantomData;
use std::sync::Arc;

use ndarray::Array2;

use super::tally::{Averaged, Tally};
use crate::data::{Predictions, RowKeys, Rows, Wants};
use crate::error::Result;
use crate::estimator::{Model, predict_all_by_rows};

/// A fitted [`Bagging`](super::Bagging) or forest, for targets of type `Y`.
///
/// It predicts its members' mean: of their numbers, of their probabilities, or else of their votes for a class.
/// `Kind` is [`OfClasses`](super::OfClasses) or [`OfNumbers`](super::OfNumbers).
#[derive(Debug, Clone, PartialEq)]
pub struct BaggingModel<M, Y, Kind> {
    /// At least one.
    pub(super) members: Vec<M>,
    pub(super) classes: Arc<[Y]>,
    pub(super) kind: PhantomData<fn() -> Kind>,
}

impl<M, Y, Kind> BaggingModel<M, Y, Kind> {
    /// Each bag's model.
    #[doc(alias = "estimators_")]
    pub fn members(&self) -> &[M] {
        &self.members
    }
}

pub(super) fn ballot_of<X: Rows, Y: Averaged<Kind>, Kind>(
    member: &impl Model<X, Y>,
    x: &X,
    keys: RowKeys<'_>,
    classes: &[Y],
) -> Result<Array2<f64>> {
    let ask = |wants| keys.ask(member, x, wants).and_then(|it| it.ensure_rows(x.n_rows()).map(|()| it));
    Y::ballot(&ask, classes)
}

impl<X: Rows, Y: Averaged<Kind>, M: Model<X, Y>, Kind> Model<X, Y> for BaggingModel<M, Y, Kind> {
    crate::predict_by_predict_all!(X, Y);
    predict_all_by_rows!(Y);

    fn predict_rows(&self, x: &X, keys: RowKeys<'_>, wants: Wants) -> Result<Predictions<Y>> {
        let mut tally = Tally::new(x.n_rows(), self.classes.len())?;
        for member in &self.members {
            tally.add::<Y, Kind>(0..x.n_rows(), &ballot_of(member, x, keys, &self.classes)?);
        }
        Ok(Y::outcome(tally.totals, &self.classes, wants))
    }

    fn input_names(&self) -> Option<&[String]> {
        self.members[0].input_names()
    }
}

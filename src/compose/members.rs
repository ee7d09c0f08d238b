//! What an ensemble and a stack both do with their members.

use ndarray::Array2;

use super::Combinable;
use crate::data::{Dataset, RowKeys, Rows, Target, Wants};
use crate::error::{Result, ensure};
use crate::estimator::tools::fit_checked;
use crate::estimator::{Estimator, Model};
use crate::evaluate::{CrossValidation, HeldOut};
use crate::split::Splitter;

pub(super) fn place(member: usize) -> String {
    format!("member {}", member + 1)
}

/// Every member's held-out predictions, of which there is at least one set.
pub(super) fn hold_out<X: Rows, Y: Target>(
    members: &[impl Estimator<X, Y>],
    train: &Dataset<X, Y>,
    splitter: &impl Splitter<X, Y>,
) -> Result<Vec<HeldOut<Y>>> {
    ensure!(!members.is_empty(), InvalidSetting, "there are no members to combine; pass at least one");
    let all = CrossValidation::new(splitter).in_full().run_all(members, train)?;
    all.into_iter().enumerate().map(|(member, held_out)| held_out.map_err(|error| error.at(place(member)))).collect()
}

pub(super) fn refit<X, Y, E: Estimator<X, Y>>(member: usize, estimator: &E, train: &Dataset<X, Y>) -> Result<E::Model> {
    fit_checked(estimator, train).map_err(|error| error.at(place(member)).at("refit"))
}

/// A fitted member's predictions, as [`Combinable::to_matrix`] lays them out.
pub(super) fn predict<X: Rows, Y: Combinable<Kind>, Kind>(
    model: &impl Model<X, Y>,
    x: &X,
    keys: RowKeys<'_>,
    classes: &[Y],
    any_scale: bool,
) -> Result<Array2<f64>> {
    let predicted = keys.ask(model, x, if any_scale { Wants::ALL } else { Wants::LABELS | Wants::PROBABILITIES })?;
    predicted.ensure_rows(x.n_rows())?;
    Y::to_matrix(&predicted, classes, any_scale)
}

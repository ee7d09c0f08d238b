//! An estimator that sees only some of the columns.

use ndarray::Array2;

#[cfg(feature = "tables")]
use crate::data::Table;
use crate::data::{ColumnNames, Dataset, Rows, Target};
use crate::error::{Result, error};
use crate::estimator::tools::{fit_checked, offer_folds};
use crate::estimator::{Estimator, Folds, Model, Scaling, forward_model};

/// Features whose columns can be counted, and [selected](Rows::select_columns).
pub trait Columnar: Rows {
    /// The number of columns.
    fn n_columns(&self) -> usize;

    /// The columns' names, if the features themselves hold them. By default they do not.
    fn own_names(&self) -> Option<&[String]> {
        None
    }
}

impl<T: Clone + Send + Sync> Columnar for Array2<T> {
    fn n_columns(&self) -> usize {
        self.ncols()
    }
}

#[cfg(feature = "sparse")]
impl Columnar for sprs::CsMat<f64> {
    fn n_columns(&self) -> usize {
        self.cols()
    }
}

#[cfg(feature = "tables")]
impl Columnar for Table {
    fn n_columns(&self) -> usize {
        self.n_columns()
    }

    fn own_names(&self) -> Option<&[String]> {
        Some(self.names())
    }
}

/// Unnamed columns are `x0`, `x1` and so on.
pub(super) fn names_at(names: Option<&[String]>, columns: &[usize]) -> ColumnNames {
    let name =
        |&column: &usize| names.and_then(|names| names.get(column)).cloned().unwrap_or_else(|| format!("x{column}"));
    columns.iter().map(name).collect()
}

pub(super) fn select<X: Rows>(x: &X, columns: &[usize]) -> Result<X> {
    x.select_columns(columns).ok_or_else(|| error!(Unsupported, "x gave no columns; implement `Rows::select_columns`"))
}

pub(super) fn narrowed<X: Rows, Y>(data: &Dataset<X, Y>, columns: &[usize]) -> Result<Dataset<X, Y>> {
    let names = names_at(data.column_names().map(|names| &**names), columns);
    Ok(data.with_features(select(data.x(), columns)?)?.named(Some(names)))
}

/// A candidate in a search whose candidates all have the same estimator.
pub(super) struct OnColumns<'a, E> {
    pub(super) estimator: &'a E,
    pub(super) columns: Vec<usize>,
}

pub(super) struct ModelOnColumns<M> {
    pub(super) model: M,
    pub(super) columns: Vec<usize>,
}

impl<X: Rows, Y: Target, E: Estimator<X, Y>> Estimator<X, Y> for OnColumns<'_, E> {
    type Model = ModelOnColumns<E::Model>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let model = fit_checked(self.estimator, &narrowed(train, &self.columns)?)?;
        Ok(ModelOnColumns { model, columns: self.columns.clone() })
    }

    fn name(&self) -> String {
        self.estimator.name()
    }

    fn uses_weights(&self) -> bool {
        self.estimator.uses_weights()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.estimator.max_concurrent_fits()
    }

    fn shares_work_with(&self, _other: &Self) -> bool {
        true
    }

    fn across_folds(all: &[&Self], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        let subsets: Vec<&[usize]> = all.iter().map(|candidate| &candidate.columns[..]).collect();
        all[0].estimator.across_columns(&subsets, data, scaling, folds);
        for (index, candidate) in all.iter().enumerate() {
            if (0..folds.splits().len()).any(|split| folds.is_pending(index, split))
                && let Ok(data) = narrowed(data, &candidate.columns)
            {
                folds.among(&[index], |folds| offer_folds(&[candidate.estimator], &data, scaling, folds));
            }
        }
    }
}

impl<X: Rows, Y, M: Model<X, Y>> Model<X, Y> for ModelOnColumns<M> {
    forward_model!(|this, x, call| {
        let narrow = select(x, &this.columns)?;
        call(&this.model, &narrow).map_err(|error| match error.column().and_then(|column| this.columns.get(column)) {
            Some(&column) => error.in_column(column),
            None => error,
        })
    });
}

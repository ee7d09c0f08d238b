//! A training set, ready for the solver.

use std::sync::Arc;

use ndarray::Array2;

use super::design::Design;
use super::model::LogisticModel;
use crate::data::{Coded, ColumnNames, Dataset, Label, Real};
use crate::error::{NO_TRAINING_WEIGHT, Result, ensure};

/// The classes of a training set, and what else a model keeps of it.
pub(super) struct Classes<Y> {
    pub(super) distinct: Arc<[Y]>,
    pub(super) codes: Vec<usize>,
    column_names: Option<ColumnNames>,
}

impl<Y: Label> Classes<Y> {
    pub(super) fn of_rows<X>(data: &Dataset<X, Y>, rows: &[usize]) -> Result<Self> {
        ensure!(!rows.is_empty(), InvalidData, "{NO_TRAINING_WEIGHT}");
        let y = data.y();
        let Coded { distinct, codes } = Coded::new(&rows.iter().map(|&row| y[row].clone()).collect::<Vec<_>>());
        ensure!(
            distinct.len() > 1,
            InvalidData,
            "the training rows have only one class, {:?}, and logistic regression needs two; use a stratified \
             splitter, or add rows of another class",
            distinct[0]
        );
        Ok(Self { distinct: distinct.into(), codes, column_names: data.column_names().cloned() })
    }

    pub(super) fn model(&self, means: Vec<f64>, parameters: Array2<f64>) -> LogisticModel<Y> {
        LogisticModel { classes: self.distinct.clone(), means, parameters, column_names: self.column_names.clone() }
    }
}

pub(super) struct Training<Y> {
    pub(super) design: Design,
    classes: Classes<Y>,
}

impl<Y: Label> Training<Y> {
    pub(super) fn new<F: Real>(train: &Dataset<Array2<F>, Y>) -> Result<Self> {
        let train = train.without_weightless_rows()?;
        Self::of_rows(&train, 0..train.len())
    }

    /// Of these rows, which may repeat. The other rows must be finite too.
    pub(super) fn of_rows<F: Real>(data: &Dataset<Array2<F>, Y>, rows: impl Iterator<Item = usize>) -> Result<Self> {
        let mut weights = vec![0.0; data.len()];
        rows.for_each(|row| weights[row] += data.weight_of(row));
        let rows: Vec<usize> = (0..data.len()).filter(|&row| weights[row] > 0.0).collect();
        let mut classes = Classes::of_rows(data, &rows)?;
        let codes = std::mem::take(&mut classes.codes);
        let design = Design::new(data.x().view(), &weights, &rows, codes, classes.distinct.len());
        Ok(Self { design: design.map_err(|error| data.locate(error))?, classes })
    }

    /// The model with the solver's parameters for this penalty.
    pub(super) fn model(&self, solved: &[f64], alpha: f64) -> Result<LogisticModel<Y>> {
        Ok(self.classes.model(self.design.means.clone(), self.design.in_user_units(solved, alpha)?))
    }
}

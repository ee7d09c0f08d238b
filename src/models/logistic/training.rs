//! A training set, ready for the solver.

use std::sync::Arc;

use ndarray::Array2;

use super::design::Design;
use super::model::LogisticModel;
use crate::data::{Coded, ColumnNames, Dataset, Label, Real};
use crate::error::{NO_TRAINING_WEIGHT, Result, ensure};

pub(super) struct Training<Y> {
    pub(super) design: Design,
    classes: Arc<[Y]>,
    column_names: Option<ColumnNames>,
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
        ensure!(!rows.is_empty(), InvalidData, "{NO_TRAINING_WEIGHT}");
        let Coded { distinct, codes } = Coded::new(&rows.iter().map(|&row| data.y()[row].clone()).collect::<Vec<_>>());
        ensure!(
            distinct.len() > 1,
            InvalidData,
            "the training rows have only one class, {:?}, and logistic regression needs two; use a stratified \
             splitter, or add rows of another class",
            distinct[0]
        );
        let design = Design::new(data.x().view(), &weights, &rows, codes, distinct.len());
        let design = design.map_err(|error| data.locate(error))?;
        Ok(Self { design, classes: distinct.into(), column_names: data.column_names().cloned() })
    }

    /// The model with the solver's parameters for this penalty.
    pub(super) fn model(&self, solved: &[f64], alpha: f64) -> Result<LogisticModel<Y>> {
        Ok(LogisticModel {
            classes: self.classes.clone(),
            means: self.design.means.clone(),
            parameters: self.design.in_user_units(solved, alpha)?,
            column_names: self.column_names.clone(),
        })
    }
}

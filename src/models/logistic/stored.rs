//! The stored form of a logistic model.

use std::sync::Arc;

use super::LogisticModel;
use crate::data::{ColumnNames, Label};
use crate::error::ensure;
use crate::pipeline::WithClosures;
use crate::stored::{Widths, ensure_ascending, ensure_length, ensure_numbers, matrix_of, rows_of, stored};

stored! {
    LogisticModel<Y: Label> holding Y;
    save |this| {
        classes: Arc<[Y]> = this.classes,
        means: Vec<f64> = this.means,
        // A row for each class, or for the second of two: the coefficients, then the score at the means.
        parameters: Vec<Vec<f64>> = rows_of(&this.parameters),
        column_names: Option<ColumnNames> = this.column_names,
    }
    load {
        ensure!(classes.len() >= 2, Storage, "there are fewer than two `classes`");
        ensure_ascending("classes", classes.iter())?;
        ensure_numbers("means", &means)?;
        column_names.iter().try_for_each(|names| ensure_length("column_names", names, means.len()))?;
        let outputs = if classes.len() == 2 { 1 } else { classes.len() };
        let parameters = matrix_of("parameters", &parameters, [outputs, means.len() + 1])?;
        Ok(Self { classes, means, parameters, column_names })
    }
    widths |this| Widths::of_model(this.means.len())
}

impl<S, Y> WithClosures<S> for LogisticModel<Y> {}

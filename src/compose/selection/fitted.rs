//! The columns that were chosen.

use super::subset::{Columnar, names_at, select};
use crate::data::{ColumnNames, Dataset, ensure_width};
use crate::error::{Result, ensure, error};
use crate::estimator::Transform;

/// A fitted [`ForwardSelection`](super::ForwardSelection) or [`RecursiveElimination`](super::RecursiveElimination).
/// It keeps the chosen columns in their original order.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedSelection {
    pub(in crate::compose) inputs: usize,
    pub(in crate::compose) input_names: Option<ColumnNames>,
    pub(in crate::compose) kept: Vec<usize>,
    pub(in crate::compose) order: Vec<usize>,
    pub(in crate::compose) scores: Vec<(usize, f64)>,
}

impl FittedSelection {
    /// With nothing chosen yet. `count` is how many are to be kept, if that is set.
    pub(super) fn begin<X: Columnar, Y>(train: &Dataset<X, Y>, name: &str, count: Option<usize>) -> Result<Self> {
        let inputs = train.x().n_columns();
        ensure!(count != Some(0), InvalidSetting, "`keep(0)` keeps no column; keep at least one");
        ensure!(inputs > 0, InvalidData, "x has no columns to choose from; give it at least one");
        train.note_step::<Self>(name, false);
        let input_names = train.x().own_names().map(ColumnNames::from).or_else(|| train.column_names().cloned());
        Ok(Self { inputs, input_names, kept: Vec::new(), order: Vec::new(), scores: Vec::new() })
    }

    /// The positions of the columns that it keeps, ascending.
    pub fn kept(&self) -> &[usize] {
        &self.kept
    }

    /// The names of the columns that it keeps. Unnamed ones are `x0`, `x1` and so on.
    pub fn names(&self) -> Vec<String> {
        self.names_at(&self.kept).to_vec()
    }

    /// The positions of the columns that were added, or removed, in that order.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Each number of columns that it came to, with its mean score. The scores are optimistic, since the columns
    /// were chosen on them.
    pub fn scores(&self) -> &[(usize, f64)] {
        &self.scores
    }

    pub(super) fn names_at(&self, columns: &[usize]) -> ColumnNames {
        names_at(self.input_names.as_deref(), columns)
    }

    pub(crate) fn all_names(&self) -> ColumnNames {
        self.names_at(&Vec::from_iter(0..self.inputs))
    }
}

impl<X: Columnar> Transform<X> for FittedSelection {
    type Output = X;

    fn transform(&self, x: &X) -> Result<X> {
        let Some(names) = x.own_names().filter(|_| self.input_names.is_some()) else {
            return ensure_width(x.n_columns(), self.inputs).and_then(|()| select(x, &self.kept));
        };
        let position = |name: &String| {
            let missing = || error!(InvalidData, "x lacks the column {name:?}; name the columns as in training");
            names.iter().position(|known| known == name).ok_or_else(missing)
        };
        select(x, &self.names_at(&self.kept).iter().map(position).collect::<Result<Vec<_>>>()?)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Some(names_at(input.or(self.input_names.as_ref()).map(|names| &**names), &self.kept))
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}

//! Some of a matrix's or a table's columns, by position or by name.

use std::collections::{BTreeMap, BTreeSet};

use ndarray::Array2;

use crate::data::{Dataset, Real, unknown_column};
use crate::error::{Result, ensure, error};
use crate::estimator::Transformer;
use crate::preprocess::SelectedColumns;
use crate::preprocess::common::learns_nothing;
use crate::text::counted;

/// The most columns that can be listed. It makes an endless range, such as `2..`, an error.
const MAX_LISTED: usize = 1_000_000;

/// A step that keeps the listed columns of an `Array2` or a `Table`, gaps and all.
/// [`Columns::at`](crate::preprocess::Columns::at) and [`Columns::named`](crate::preprocess::Columns::named) make one.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[1.0, 2.0, 3.0]], [0])?.with_column_names(["a", "b", "c"])?;
/// assert_eq!(Columns::named(["c", "a"]).fit_transform(&data)?.1.x(), array![[3.0, 1.0]]);
/// assert_eq!(Columns::at(1..3).fit_transform(&data)?.1.x(), array![[2.0, 3.0]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ColumnSubset(Listed);

#[derive(Debug, Clone, PartialEq)]
enum Listed {
    Positions(Vec<usize>),
    Names(Vec<String>),
    Except(Vec<String>),
    TooMany,
}

/// `None` if there are too many.
fn listed<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    let items = (items.size_hint().0 <= MAX_LISTED).then(|| items.take(MAX_LISTED + 1).collect::<Vec<_>>());
    items.filter(|items| items.len() <= MAX_LISTED)
}

impl ColumnSubset {
    pub(super) fn at(positions: impl IntoIterator<Item = usize>) -> Self {
        Self(listed(positions.into_iter()).map_or(Listed::TooMany, Listed::Positions))
    }

    pub(super) fn named(names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self(listed(names.into_iter().map(Into::into)).map_or(Listed::TooMany, Listed::Names))
    }

    pub(super) fn except(names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self(listed(names.into_iter().map(Into::into)).map_or(Listed::TooMany, Listed::Except))
    }

    pub(super) fn resolve(&self, inputs: usize, names: Option<&[String]>) -> Result<SelectedColumns> {
        let kept = match &self.0 {
            Listed::Positions(positions) => positions.clone(),
            Listed::Names(wanted) => positions_of(wanted, names)?,
            Listed::Except(unwanted) => {
                let unwanted = BTreeSet::from_iter(positions_of(unwanted, names)?);
                (0..inputs).filter(|position| !unwanted.contains(position)).collect()
            }
            Listed::TooMany => {
                return Err(error!(
                    InvalidSetting,
                    "over {MAX_LISTED} columns are listed; end the list within the {inputs} that x has"
                ));
            }
        };
        if let Some(column) = kept.iter().find(|&&column| column >= inputs) {
            let columns = counted(inputs, "column");
            return Err(error!(InvalidSetting, "column {column} is out of range; x has {columns}, counted from 0"));
        }
        ensure!(!kept.is_empty(), InvalidSetting, "no columns are listed; pick at least one");
        Ok(SelectedColumns { inputs, kept, input_names: names.map(Into::into) })
    }
}

fn positions_of(wanted: &[String], names: Option<&[String]>) -> Result<Vec<usize>> {
    let unnamed = || error!(InvalidSetting, "the columns have no names; use `with_column_names`, or `Columns::at`");
    let names = names.ok_or_else(unnamed)?;
    let mut positions: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
    names.iter().enumerate().for_each(|(position, name)| positions.entry(name).or_default().push(position));
    let position_of = |name: &String| match positions.get(name).map(Vec::as_slice) {
        Some(&[position]) => Ok(position),
        Some(several) => Err(error!(InvalidSetting, "columns {several:?} are all named {name:?}; use `Columns::at`")),
        None => Err(unknown_column(name, names)),
    };
    wanted.iter().map(position_of).collect()
}

impl<F: Real, Y> Transformer<Array2<F>, Y> for ColumnSubset {
    type Fitted = SelectedColumns;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<SelectedColumns> {
        self.resolve(train.x().ncols(), train.column_names().map(|names| &names[..]))
    }

    fn name(&self) -> String {
        "Columns".to_owned()
    }

    learns_nothing!(Array2<F>);
}

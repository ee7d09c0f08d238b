//! Strata that come from values of the caller's, and not from the target.

use std::sync::Arc;

use super::strata::{Strata, starts};
use crate::data::{Coded, Dataset, Label, Real, ensure_finite, listed};
use crate::error::{Result, error};

/// Marks a splitter that spreads values of your own evenly, whatever the target is.
///
/// ```
/// # use foldwise::prelude::*;
/// let splitter: StratifiedKFold<ByValues> = StratifiedKFold::new(2).by(["Oslo", "Oslo", "Lima", "Lima"]);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ByValues(Option<Arc<Values>>);

/// By the caller's row. An endless list gives none.
#[derive(Debug, PartialEq)]
enum Values {
    Classes { codes: Vec<usize>, names: Vec<String> },
    Labels { codes: Vec<usize>, names: Vec<String>, bounds: Vec<usize> },
    Numbers { numbers: Vec<f64>, bins: usize },
}

fn coded<V: Label>(values: &[V]) -> (Vec<usize>, Vec<String>) {
    let Coded { distinct, codes } = Coded::new(values);
    (codes, distinct.iter().map(|value| format!("{value:?}")).collect())
}

impl ByValues {
    pub(super) fn classes(values: impl Iterator<Item: Label>) -> Self {
        let coded = listed(values).map(|values| coded(&values));
        Self(coded.map(|(codes, names)| Arc::new(Values::Classes { codes, names })))
    }

    pub(super) fn labels<V: Label>(rows: impl Iterator<Item: IntoIterator<Item = V>>) -> Self {
        let rows = listed(rows).and_then(|rows| rows.into_iter().map(|labels| listed(labels.into_iter())).collect());
        Self(rows.map(|mut rows: Vec<Vec<V>>| {
            for labels in &mut rows {
                labels.sort_unstable();
                labels.dedup();
            }
            let (bounds, (codes, names)) = (starts(rows.iter().map(Vec::len).chain([0])), coded(&rows.concat()));
            Arc::new(Values::Labels { codes, names, bounds })
        }))
    }

    pub(super) fn numbers(values: impl Iterator<Item: Real>, bins: usize) -> Self {
        Self(listed(values.map(|value| value.widen())).map(|numbers| Arc::new(Values::Numbers { numbers, bins })))
    }

    pub(super) fn strata<X, Y>(&self, data: &Dataset<X, Y>) -> Result<Arc<Strata>> {
        match self.0.as_deref() {
            None => Err(error!(TooLarge, "the list of values to stratify by is endless; end it with the data")),
            Some(Values::Classes { codes, names }) => Ok(Strata::new(&data.look_up(codes)?, None, names)),
            Some(Values::Labels { codes, names, bounds }) => {
                let indices = data.indices_in(bounds.len() - 1, "list of labels")?;
                let rows = indices.iter().map(|&index| &codes[bounds[index]..bounds[index + 1]]);
                let bounds = starts(rows.clone().map(<[_]>::len).chain([0]));
                Ok(Strata::new(&rows.flatten().copied().collect::<Vec<_>>(), Some(bounds), names))
            }
            Some(Values::Numbers { numbers, bins }) => {
                let numbers = data.look_up(numbers)?;
                ensure_finite(&numbers, "the value to stratify by").map_err(|error| data.locate(error))?;
                Strata::of_bins(&numbers, *bins)
            }
        }
    }
}

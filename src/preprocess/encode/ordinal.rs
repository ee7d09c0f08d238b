//! Each category as its rank.

use std::fmt::Debug;

use ndarray::Array2;

use super::categories::Categorical;
use super::inputs::{Inputs, Unseen};
use super::vocabulary::Vocabulary;
use crate::data::{ColumnNames, Dataset};
use crate::error::{Result, ensure};
use crate::estimator::{Transform, Transformer};
use crate::preprocess::common::weighted_rows;
use crate::preprocess::row_wise::settled_categories;

/// Replaces each category with its rank among those in training, counted from 0. One that training
/// lacks becomes -1.
///
/// Unless an [`order`](Self::order) is given, it is the label type's own, so an enum's variants rank as they are declared. A missing
/// value is a category, and ranks first. It takes the same input as
/// [`OneHotEncoder`](crate::preprocess::OneHotEncoder).
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let encoder = OrdinalEncoder::new().fit(&Dataset::new(vec![100, 20, 3], 0..3)?)?;
/// assert_eq!(encoder.transform(&vec![100, 3, 50])?, array![[2.0], [0.0], [-1.0]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OrdinalEncoder {
    /// Each category's `Debug` text.
    order: Option<Vec<String>>,
    unseen: Unseen,
}

impl OrdinalEncoder {
    /// Ranks the categories that training has.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a category that training lacks an error.
    #[must_use]
    #[doc(alias = "handle_unknown")]
    pub fn refuse_unseen(self) -> Self {
        Self { unseen: Unseen::Refused, ..self }
    }

    /// Ranks the categories of every input in this order, whether training has them or not. Any other is an error,
    /// but for a gap, which is -1.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let grades = Dataset::new(vec![Some("good"), None, Some("poor")], 0..3)?;
    /// let (_, ranks) = OrdinalEncoder::new().order(["poor", "fair", "good"]).fit_transform(&grades)?;
    /// assert_eq!(ranks.x().column(0).to_vec(), [2.0, -1.0, 0.0]);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    pub fn order<L: Debug>(self, categories: impl AsRef<[L]>) -> Self {
        Self { order: Some(categories.as_ref().iter().map(|category| format!("{category:?}")).collect()), ..self }
    }
}

/// A fitted [`OrdinalEncoder`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedOrdinalEncoder {
    pub(super) columns: Vec<Vocabulary>,
    pub(super) inputs: Inputs,
}

impl<X: Categorical, Y> Transformer<X, Y> for OrdinalEncoder {
    type Fitted = FittedOrdinalEncoder;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<FittedOrdinalEncoder> {
        let (x, rows) = (settled_categories(train)?, weighted_rows(train)?);
        let Some(order) = &self.order else {
            let columns = x.columns.iter().map(|column| Vocabulary::ranked(column, &rows)).collect();
            return Ok(FittedOrdinalEncoder { columns, inputs: Inputs::of(train, self.unseen) });
        };
        let listed = Vocabulary::new(order.iter().map(String::as_str).zip(0..));
        ensure!(
            !order.is_empty() && listed.len() == order.len(),
            InvalidSetting,
            "the order is [{}]; list each category once",
            order.join(", ")
        );
        Ok(FittedOrdinalEncoder { columns: vec![listed; x.columns.len()], inputs: Inputs::of(train, Unseen::Unlisted) })
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

impl<X: Categorical> Transform<X> for FittedOrdinalEncoder {
    type Output = Array2<f64>;

    fn transform(&self, x: &X) -> Result<Array2<f64>> {
        let x = self.inputs.read(x, self.columns.len())?;
        let mut output = Array2::zeros((x.rows, self.columns.len()));
        for (input, (known, column)) in self.columns.iter().zip(&x.columns).enumerate() {
            for (cell, rank) in output.column_mut(input).into_iter().zip(self.inputs.slots(known, column, input)?) {
                *cell = rank.map_or(-1.0, |rank| rank as f64);
            }
        }
        Ok(output)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.inputs.names.as_deref()
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.inputs.names(input).cloned()
    }
}

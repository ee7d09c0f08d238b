//! The features that permutation importance shuffles.

use std::fmt;
use std::sync::Arc;

use ndarray::Array2;

use crate::data::Dataset;
#[cfg(feature = "tables")]
use crate::data::Table;

/// The features of `X` that [`PermutationImportance`](crate::evaluate::PermutationImportance) shuffles, one at
/// a time: [`EveryColumn`], a [`FieldSet`], or your own.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::Array2;
///
/// /// Columns that stand in for each other are better shuffled together.
/// struct Position;
///
/// impl FeatureSet<Array2<f64>> for Position {
///     fn names<Y>(&self, _data: &Dataset<Array2<f64>, Y>) -> Vec<String> {
///         vec!["latitude and longitude".into()]
///     }
///     fn swap(&self, x: &mut Array2<f64>, _feature: usize, row: usize, other: usize) {
///         (0..2).for_each(|column| x.swap([row, column], [other, column]));
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not list the features of `{X}`",
    note = "for a `Vec` of structs, name its fields: `.features(FieldSet::new().field(\"age\", |row: &mut T| &mut row.age))`"
)]
pub trait FeatureSet<X>: Sync {
    /// One name a feature.
    fn names<Y>(&self, data: &Dataset<X, Y>) -> Vec<String>;

    /// Exchanges one feature's values between two different rows. All three indices are in range.
    fn swap(&self, x: &mut X, feature: usize, row: usize, other: usize);
}

/// Each column of a [`Table`] or an `Array2`, by its [name](Dataset::with_column_names), or else as `column 0` and
/// so on. It is the default [`FeatureSet`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EveryColumn;

impl<T> FeatureSet<Array2<T>> for EveryColumn {
    fn names<Y>(&self, data: &Dataset<Array2<T>, Y>) -> Vec<String> {
        let numbered = || (0..data.x().ncols()).map(|column| format!("column {column}")).collect();
        data.column_names().map_or_else(numbered, |names| names.to_vec())
    }

    fn swap(&self, x: &mut Array2<T>, feature: usize, row: usize, other: usize) {
        x.swap([row, feature], [other, feature]);
    }
}

#[cfg(feature = "tables")]
impl FeatureSet<Table> for EveryColumn {
    fn names<Y>(&self, data: &Dataset<Table, Y>) -> Vec<String> {
        data.x().names().to_vec()
    }

    fn swap(&self, x: &mut Table, feature: usize, row: usize, other: usize) {
        x.swap_in(feature, row, other);
    }
}

type SwapField<T> = Arc<dyn Fn(&mut T, &mut T) + Send + Sync>;

/// Named fields of the structs in a `Vec`, as a [`FeatureSet`].
///
/// ```
/// # use foldwise::prelude::*;
/// #[derive(Clone)]
/// struct Patient {
///     age: f64,
///     ward: String,
/// }
///
/// let fields = FieldSet::<Patient>::new().field("age", |it| &mut it.age).field("ward", |it| &mut it.ward);
/// let patients = vec![Patient { age: 70.0, ward: "north".into() }; 10];
/// let data = Dataset::new(patients, (0..10).map(f64::from))?;
/// let importances = PermutationImportance::new(Mse).features(fields).run(&MeanBaseline, &data, KFold::new(2))?;
/// assert_eq!(importances.of("ward").unwrap().mean(), 0.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
pub struct FieldSet<T>(Vec<(String, SwapField<T>)>);

impl<T> FieldSet<T> {
    /// No fields yet.
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds a field, of any type.
    #[must_use]
    pub fn field<V>(
        mut self,
        name: impl Into<String>,
        pick: impl Fn(&mut T) -> &mut V + Send + Sync + 'static,
    ) -> Self {
        self.0.push((name.into(), Arc::new(move |row, other| std::mem::swap(pick(row), pick(other)))));
        self
    }
}

impl<T> FeatureSet<Vec<T>> for FieldSet<T> {
    fn names<Y>(&self, _data: &Dataset<Vec<T>, Y>) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    fn swap(&self, x: &mut Vec<T>, feature: usize, row: usize, other: usize) {
        if let Ok([row, other]) = x.get_disjoint_mut([row, other]) {
            (self.0[feature].1)(row, other);
        }
    }
}

impl<T> Default for FieldSet<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for FieldSet<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> fmt::Debug for FieldSet<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}

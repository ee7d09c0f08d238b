//! What belongs to a row besides its features and its target.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::read_log::{Read, Watch};
use super::rows::emptied;
use super::{Context, Rows};
use crate::error::{Result, ensure, error};

/// The names of a matrix's columns, shared between folds.
pub type ColumnNames = Arc<[String]>;

/// All of a data set that does not depend on the types of the features and the target.
#[derive(Clone, Default)]
pub(super) struct Roles {
    /// `None` while the rows are the caller's own, in order.
    pub(super) numbers: Option<Arc<Vec<usize>>>,
    pub(super) may_have_copies: bool,
    /// How many rows the caller's own are.
    pub(super) built_rows: usize,
    /// The numbers of the rows that the caller last selected.
    pub(super) part: Option<Arc<Vec<usize>>>,
    pub(super) groups: Option<Arc<Vec<usize>>>,
    /// How many groups were first given.
    pub(super) group_count: usize,
    pub(super) times: Option<Arc<Vec<i64>>>,
    /// Only with times, and none before its own.
    pub(super) label_ends: Option<Arc<Vec<i64>>>,
    pub(super) weights: Option<Arc<Vec<f64>>>,
    pub(super) column_names: Option<ColumnNames>,
    pub(super) context: Context,
    pub(super) watch: Watch,
    /// What had read targets before the features were made.
    pub(super) informed_by: Vec<Read>,
}

/// Roles that are copied when they change. Every program would otherwise compile the cloning and dropping of each
/// field many times over.
#[derive(Clone)]
pub(super) struct SharedRoles(Arc<Roles>);

impl SharedRoles {
    pub(super) fn of_rows(built_rows: usize) -> Self {
        Self(Arc::new(Roles { built_rows, ..Roles::default() }))
    }

    /// Reuses the buffers of `spare`, if nothing else holds them.
    pub(super) fn select(&self, rows: &[usize], spare: Option<Self>) -> Self {
        Self(Arc::new(self.0.select(rows, spare.and_then(|spare| Arc::into_inner(spare.0)).unwrap_or_default())))
    }
}

impl Deref for SharedRoles {
    type Target = Roles;

    #[inline]
    fn deref(&self) -> &Roles {
        &self.0
    }
}

impl DerefMut for SharedRoles {
    fn deref_mut(&mut self) -> &mut Roles {
        Arc::make_mut(&mut self.0)
    }
}

impl Roles {
    #[inline]
    pub(super) fn number_of(&self, position: usize) -> usize {
        self.numbers.as_ref().map_or(position, |numbers| numbers[position])
    }

    fn select(&self, rows: &[usize], spare: Self) -> Self {
        let numbers = match &self.numbers {
            Some(numbers) => select(&**numbers, rows, spare.numbers),
            None => {
                let mut numbers = emptied(spare.numbers.and_then(Arc::into_inner), rows.len());
                numbers.extend_from_slice(rows);
                Arc::new(numbers)
            }
        };
        Self {
            numbers: Some(numbers),
            may_have_copies: self.may_have_copies || !rows.is_sorted_by(|row, next| row < next),
            built_rows: self.built_rows,
            part: self.part.clone(),
            groups: self.groups.as_ref().map(|all| select(&**all, rows, spare.groups)),
            group_count: self.group_count,
            times: self.times.as_ref().map(|all| select(&**all, rows, spare.times)),
            label_ends: self.label_ends.as_ref().map(|all| select(&**all, rows, spare.label_ends)),
            weights: self.weights.as_ref().map(|all| select(&**all, rows, spare.weights)),
            column_names: self.column_names.clone(),
            context: self.context.clone(),
            watch: self.watch.of_part(),
            informed_by: self.informed_by.clone(),
        }
    }
}

/// A model may still hold on to the spare, which is then left alone.
pub(super) fn select<R: Rows>(all: &R, rows: &[usize], spare: Option<Arc<R>>) -> Arc<R> {
    Arc::new(all.select_rows(rows, spare.and_then(Arc::into_inner)))
}

/// What rows know of one another, so that resampling any [`Rows`] can obey it. Each part has one entry a row.
#[derive(Debug, Clone, Copy, Default)]
pub struct RowRoles<'a> {
    pub(crate) groups: Option<&'a [usize]>,
    pub(crate) copies: Option<&'a [usize]>,
    pub(crate) times: Option<&'a [i64]>,
    pub(crate) weights: Option<&'a [f64]>,
}

impl RowRoles<'_> {
    /// A row of weight 0 counts as removed.
    pub(crate) fn counted_rows(&self, rows: usize) -> Vec<usize> {
        (0..rows).filter(|&row| self.weights.is_none_or(|weights| weights[row] > 0.0)).collect()
    }
}

/// Refuses a weight that is negative or not finite, and a total that overflows.
pub(crate) fn ensure_valid_weights(weights: &[f64]) -> Result<()> {
    if let Some(row) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        let weight = weights[row];
        return Err(error!(InvalidData, "the weight is {weight}; weights must be finite and not negative").in_row(row));
    }
    ensure!(weights.iter().sum::<f64>().is_finite(), InvalidData, "the total weight overflows; scale the weights down");
    Ok(())
}

/// Where each of the columns that a fit saw stands among these.
pub(super) fn positions_among(names: &[String], fitted: &[String]) -> Result<Vec<usize>> {
    let mut positions = BTreeMap::<&str, Vec<usize>>::new();
    names.iter().enumerate().for_each(|(column, name)| positions.entry(name).or_default().push(column));
    let position = |name: &String| match positions.get(name.as_str()).map_or(&[][..], Vec::as_slice) {
        &[column] => Ok(column),
        found => Err(error!(
            InvalidData,
            "the fit saw a column named {name:?}, and x has {} of that name; name the columns as in training",
            found.len()
        )),
    };
    fitted.iter().map(position).collect()
}

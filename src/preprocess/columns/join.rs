//! Several steps on the same rows, with their columns side by side.

use std::collections::BTreeSet;

use super::{Beside, BranchOutput};
use crate::data::{Block, ColumnNames, Dataset, Expansion, Rows, Target};
use crate::error::{Error, Result, ensure};
use crate::estimator::{Scaling, Transform, TransformedFold, Transformer, ensure_weights_used, partition, share_steps};
use crate::preprocess::deferred::blocks_of;

/// Gives the same rows to each of its branches, and puts their columns side by side, as `f64`. If a branch
/// gives a sparse matrix, so does the join.
///
/// A branch is a step or a pipeline of steps, which usually starts by picking
/// [`Columns`](crate::preprocess::Columns). One that changes rows or weights is an error, since the branches
/// would no longer line up: rebalance before or after the join.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let prepare = Join::new(
///     Pipeline::new(Columns::at([0])).then(MinMaxScaler::new()),
///     Pipeline::new(Columns::at([1])).then(OneHotEncoder::new()),
/// )
/// .and(Columns::at([2]));
/// let data = Dataset::new(array![[10.0, 7.0, 5.0], [30.0, 4.0, 6.0]], [0, 1])?;
/// let (_, table) = prepare.fit_transform(&data)?;
/// assert_eq!(table.x(), array![[0.0, 0.0, 1.0, 5.0], [1.0, 1.0, 0.0, 6.0]]);
/// assert_eq!(table.column_names().unwrap()[..], ["x0", "x1=4", "x1=7", "x2"]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "FeatureUnion", alias = "ColumnTransformer")]
pub struct Join<Left, Right> {
    pub(in crate::preprocess) left: Left,
    pub(in crate::preprocess) right: Right,
    places: Places,
}

impl<Left, Right> Join<Left, Right> {
    /// Two branches.
    pub fn new(left: Left, right: Right) -> Self {
        Self { left, right, places: [Place(Some(1)), Place(Some(2))] }
    }

    /// A join that the user did not write, so that a branch's number would tell them nothing.
    #[cfg(feature = "tables")]
    pub(in crate::preprocess) fn unnumbered(left: Left, right: Right) -> Self {
        Self { left, right, places: [Place(None); 2] }
    }

    /// One more branch, whose columns come last.
    pub fn and<Next>(self, next: Next) -> Join<Self, Next> {
        let places = [Place(None), Place(self.places[1].0.map(|number| number + 1))];
        Join { left: self, right: next, places }
    }

    fn takes_weights_of<X, Y>(&self, data: &Dataset<X, Y>) -> bool
    where
        Left: Transformer<X, Y>,
        Right: Transformer<X, Y>,
    {
        data.weights().is_none() || (self.left.uses_weights() && self.right.uses_weights())
    }
}

/// A branch's number, for errors. The earlier branches of a longer join number themselves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Place(pub(super) Option<usize>);

type Places = [Place; 2];

impl Place {
    pub(super) fn of(self, error: Error) -> Error {
        match self.0 {
            Some(number) => error.at(format!("branch {number}")),
            None => error,
        }
    }
}

/// A fitted [`Join`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedJoin<Left, Right> {
    pub(in crate::preprocess) left: Left,
    pub(in crate::preprocess) right: Right,
    pub(super) places: Places,
    pub(in crate::preprocess) widths: [usize; 2],
}

impl<Left, Right> FittedJoin<Left, Right> {
    /// The first fitted branch; after [`Join::and`], the join of all but the last.
    pub fn left(&self) -> &Left {
        &self.left
    }

    /// The last fitted branch.
    pub fn right(&self) -> &Right {
        &self.right
    }
}

/// A fold's training set and test features, after a branch.
type BranchFold<Z, Y> = Result<(Dataset<Z, Y>, Z)>;

fn side_by_side<L: Beside<R>, R: BranchOutput>(left: &L, right: &R) -> Result<L::Joined> {
    let (rows, others) = (left.n_rows(), right.n_rows());
    ensure!(rows == others, InvalidOutput, "the branches made {rows} and {others} rows; give one row for each");
    Ok(left.beside(right))
}

/// A column without a name is called after its position in the output.
fn joined_names(names: [Option<&ColumnNames>; 2], widths: [usize; 2]) -> ColumnNames {
    let given =
        names.into_iter().zip(widths).flat_map(|(names, width)| (0..width).map(move |column| names?.get(column)));
    given.enumerate().map(|(column, name)| name.cloned().unwrap_or_else(|| format!("x{column}"))).collect()
}

fn joined<X, Y, L: Beside<R>, R: BranchOutput>(
    input: &Dataset<X, Y>,
    left: &Dataset<L, Y>,
    right: &Dataset<R, Y>,
) -> Result<Dataset<L::Joined, Y>> {
    let names = Some(joined_names([left.column_names(), right.column_names()], [width(left), width(right)]));
    if left.expansion().or(right.expansion()).is_some()
        && let Some(blocks) = joined_blocks((left, Scaling::None), (right, Scaling::None))
    {
        return Ok(input.with_x(L::Joined::without_columns(input.len()))?.expanding(blocks).named(names));
    }
    Ok(input.with_x(side_by_side(left.x(), right.x())?)?.named(names))
}

/// Without writing out an expansion.
fn width<Z: BranchOutput, Y>(output: &Dataset<Z, Y>) -> usize {
    output.expansion().map_or_else(|| output.x().width(), Expansion::width)
}

/// `None` unless each is dense or an expansion.
fn joined_blocks<L: BranchOutput, R: BranchOutput, Y>(
    left: (&Dataset<L, Y>, Scaling),
    right: (&Dataset<R, Y>, Scaling),
) -> Option<Vec<Block>> {
    Some([blocks_of(left.0, left.1)?, blocks_of(right.0, right.1)?].concat())
}

fn joined_fold<X, Y, L: Beside<R>, R: BranchOutput>(
    train: &Dataset<X, Y>,
    places: Places,
    left: &BranchFold<L, Y>,
    right: &BranchFold<R, Y>,
) -> BranchFold<L::Joined, Y> {
    let (left_train, left_test) = left.as_ref().map_err(|error| places[0].of(error.clone()))?;
    let (right_train, right_test) = right.as_ref().map_err(|error| places[1].of(error.clone()))?;
    Ok((joined(train, left_train, right_train)?, side_by_side(left_test, right_test)?))
}

pub(in crate::preprocess) fn ensure_same_rows<X, Z, Y>(input: &Dataset<X, Y>, output: &Dataset<Z, Y>) -> Result<()> {
    ensure!(
        output.has_rows_of(input) && input.weights() == output.weights(),
        Unsupported,
        "this branch changes the rows or their weights, so it would not line up with the others; move that step \
         before or after the `Join`"
    );
    Ok(())
}

fn fit_branch<X, Y, Z: Rows, T>(branch: &T, place: Place, train: &Dataset<X, Y>) -> Result<(T::Fitted, Dataset<Z, Y>)>
where
    T: Transformer<X, Y, Fitted: Transform<X, Output = Z>>,
{
    let fit = || {
        ensure_weights_used(train, branch.uses_weights(), || branch.name())?;
        let (fitted, output) = branch.fit_transform(train)?;
        ensure_same_rows(train, &output).map(|()| (fitted, output))
    };
    fit().map_err(|error| place.of(train.locate(error)))
}

/// One side of some joins, in one fold: each distinct branch's output, and the candidates that have it.
fn share_branches<X: Rows, Y: Target, Z: Rows, T>(
    branches: &[&T],
    train: &Dataset<X, Y>,
    test: &X,
    emit: &mut dyn FnMut(BTreeSet<usize>, BranchFold<Z, Y>),
) where
    T: Transformer<X, Y, Fitted: Transform<X, Output = Z>>,
{
    share_steps(branches, train, test, &mut |same, result| {
        let checked = result.and_then(|fold| ensure_same_rows(train, &fold.0).map(|()| fold));
        emit(same.iter().copied().collect(), checked);
    });
}

impl<X, Y, L: Beside<R>, R: BranchOutput, Left, Right> Transformer<X, Y> for Join<Left, Right>
where
    Left: Transformer<X, Y, Fitted: Transform<X, Output = L>>,
    Right: Transformer<X, Y, Fitted: Transform<X, Output = R>>,
{
    type Fitted = FittedJoin<Left::Fitted, Right::Fitted>;

    /// Only transforming the rows shows whether a branch changes them.
    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Fitted> {
        Ok(self.fit_transform(train)?.0)
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Dataset<L::Joined, Y>)> {
        train.fit_step(
            || "Join".into(),
            false,
            |train| {
                let (left, left_output) = fit_branch(&self.left, self.places[0], train)?;
                let (right, right_output) = fit_branch(&self.right, self.places[1], train)?;
                let widths = [width(&left_output), width(&right_output)];
                Ok((
                    FittedJoin { left, right, places: self.places, widths },
                    joined(train, &left_output, &right_output)?,
                ))
            },
        )
    }

    /// It refuses weights itself, naming the branch.
    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.left.is_deterministic() && self.right.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        [self.left.max_concurrent_fits(), self.right.max_concurrent_fits()].into_iter().flatten().min()
    }

    fn same_as(&self, other: &Self) -> bool {
        self.left.same_as(&other.left) && self.right.same_as(&other.right)
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.left.shares_work_with(&other.left) && self.right.shares_work_with(&other.right)
    }

    /// Each distinct branch is fitted once, whatever it is paired with.
    fn across_candidates(
        all: &[&Self],
        train: &Dataset<X, Y>,
        test: &X,
        emit: &mut dyn FnMut(&[usize], Result<TransformedFold<Self, X, Y>>),
    ) where
        X: Rows,
        Y: Target,
    {
        let (lefts, rights): (Vec<_>, Vec<_>) = all.iter().map(|join| (&join.left, &join.right)).unzip();
        if !all.iter().all(|join| join.takes_weights_of(train)) {
            return;
        }
        // The outputs of the side with fewer distinct branches are held, while the other's pass by.
        let left_is_held = partition(&lefts, Left::same_as).len() <= partition(&rights, Right::same_as).len();
        let mut pair = |on_left: &BTreeSet<usize>, left: &Result<_>, on_right: &BTreeSet<usize>, right: &Result<_>| {
            let same: Vec<usize> = on_left.intersection(on_right).copied().collect();
            if let Some(&first) = same.first() {
                emit(&same, joined_fold(train, all[first].places, left, right));
            }
        };
        if left_is_held {
            let mut held = Vec::new();
            share_branches(&lefts, train, test, &mut |same, left| held.push((same, left)));
            share_branches(&rights, train, test, &mut |on_right, right| {
                held.iter().for_each(|(on_left, left)| pair(on_left, left, &on_right, &right));
            });
        } else {
            let mut held = Vec::new();
            share_branches(&rights, train, test, &mut |same, right| held.push((same, right)));
            share_branches(&lefts, train, test, &mut |on_left, left| {
                held.iter().for_each(|(on_right, right)| pair(&on_left, &left, on_right, right));
            });
        }
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<L::Joined, Y>, Scaling)> {
        if pending != Scaling::None || !self.takes_weights_of(data) {
            return None;
        }
        let ((left, on_left), (right, on_right)) = (self.left.defer(data, pending)?, self.right.defer(data, pending)?);
        let scaling = if width(&left) == 0 { on_right } else { on_left };
        // More models apply a scaler that is the same for every column.
        if matches!(scaling, Scaling::None | Scaling::Standard) && (on_right == scaling || width(&right) == 0) {
            return Some((joined(data, &left, &right).ok()?, scaling));
        }
        let blocks = joined_blocks((&left, on_left), (&right, on_right))?;
        Some((data.with_x(L::Joined::without_columns(data.len())).ok()?.expanding(blocks), Scaling::ByColumn))
    }
}

impl<X, L: Beside<R>, R: BranchOutput, Left, Right> Transform<X> for FittedJoin<Left, Right>
where
    Left: Transform<X, Output = L>,
    Right: Transform<X, Output = R>,
{
    type Output = L::Joined;

    fn transform(&self, x: &X) -> Result<L::Joined> {
        let left = self.left.transform(x).map_err(|error| self.places[0].of(error))?;
        let right = self.right.transform(x).map_err(|error| self.places[1].of(error))?;
        side_by_side(&left, &right)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.left.input_names().or(self.right.input_names())
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        let (left, right) = (self.left.column_names(input), self.right.column_names(input));
        Some(joined_names([left.as_ref(), right.as_ref()], self.widths))
    }
}

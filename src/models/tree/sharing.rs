//! Fitting either kind of tree: alone, for many depths at once, or for many folds or bags from one sort.

use ndarray::{Array2, ArrayView2};

use super::grow::{Limits, Sample, Weights};
use super::nodes::Tree;
use super::sorted::SortedColumns;
use crate::data::{ColumnNames, Dataset, Predictions, Real, Rows, Target, Wants, ensure_no_infinity};
use crate::error::Result;
use crate::estimator::{Fold, Folds, Scaling};
use crate::order::order_of;

/// Picking a fold out of the sorted whole beats sorting it while it holds one row in this many.
const SPARSEST_FOLD: usize = 16;

/// The settings of a classification or a regression tree.
pub(super) trait Grower<Y>: Sync {
    /// The targets as the criterion reads them.
    type Targets: Sync;
    /// What the nodes predict.
    type Outputs;

    fn limits(&self) -> Limits;
    fn targets(y: &[Y]) -> Result<Self::Targets>;
    fn grow(&self, sample: Sample<'_>, targets: &Self::Targets, limits: Limits) -> (Tree, Self::Outputs);
    fn predictions(outputs: &Self::Outputs, nodes: &[usize], wants: Wants) -> Result<Predictions<Y>>;
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Fitted<Outputs> {
    pub(super) tree: Tree,
    pub(super) outputs: Outputs,
    pub(super) column_names: Option<ColumnNames>,
}

pub(super) fn fit<F: Real, Y: Target, G: Grower<Y>>(
    settings: &G,
    limits: Limits,
    train: &Dataset<Array2<F>, Y>,
) -> Result<Fitted<G::Outputs>> {
    limits.check()?;
    let train = train.without_weightless_rows()?;
    let (sorted, targets) = prepare::<F, Y, G>(&train, limits).map_err(|error| train.locate(error))?;
    let (tree, outputs) = grow_on(settings, limits, &train, sorted, &targets, train.seed());
    Ok(Fitted { tree, outputs, column_names: train.column_names().cloned() })
}

/// Sorts once, and gives a fit to the rows that `copies` counts.
pub(super) fn on_bags<F: Real, Y: Target, G: Grower<Y>>(
    settings: G,
    train: &Dataset<Array2<F>, Y>,
) -> Result<impl Fn(&[u32], u64) -> Fitted<G::Outputs> + Sync> {
    settings.limits().check()?;
    let (sorted, targets) = prepare::<F, Y, G>(train, settings.limits()).map_err(|error| train.locate(error))?;
    Ok(move |copies: &[u32], seed| {
        let (tree, outputs) = grow_on(&settings, settings.limits(), train, sorted.resampled(copies), &targets, seed);
        Fitted { tree, outputs, column_names: train.column_names().cloned() }
    })
}

pub(super) fn across_candidates<F: Real, Y: Target, G: Grower<Y>>(
    all: &[&G],
    train: &Dataset<Array2<F>, Y>,
    test: &Array2<F>,
    fold: Fold<'_, Y>,
) {
    if test.ncols() == train.x().ncols()
        && ensure_no_infinity(test.view()).is_ok()
        && let Ok(fitted) = fit(all[0], deepest(all, fold), train)
    {
        emit_depths(all, &fitted.tree, &fitted.outputs, test.view(), fold);
    }
}

/// Held-out rows are sorted along with the rest, but a fold sees only its own rows' order.
pub(super) fn across_folds<F: Real, Y: Target, G: Grower<Y>>(
    all: &[&G],
    data: &Dataset<Array2<F>, Y>,
    scaling: Scaling,
    folds: Folds<'_, Y>,
) {
    let splits = folds.splits();
    let trained: usize = splits.iter().map(|split| split.train_len()).sum();
    let pays = splits.len() > 1 && trained / splits.len() >= data.len() / SPARSEST_FOLD;
    if scaling != Scaling::None || !pays || all[0].limits().check().is_err() {
        return;
    }
    let Ok((sorted, targets)) = prepare::<F, Y, G>(data, all[0].limits()) else { return };
    folds.for_each(|fold| {
        let split = splits.at(fold.index());
        let mut copies = vec![0; data.len()];
        split.train().filter(|&row| data.weight_of(row) > 0.0).for_each(|row| copies[row] += 1);
        if copies.iter().any(|&count| count > 0) {
            let seed = data.context().in_fold(fold.index(), splits.exemptions()).seed;
            let (tree, outputs) = grow_on(all[0], deepest(all, fold), data, sorted.resampled(&copies), &targets, seed);
            emit_depths(all, &tree, &outputs, data.x().select_rows(split.test(), None).view(), fold);
        }
    });
}

fn prepare<F: Real, Y, G: Grower<Y>>(
    data: &Dataset<Array2<F>, Y>,
    limits: Limits,
) -> Result<(SortedColumns, G::Targets)> {
    let x = data.x();
    ensure_no_infinity(x.view())?;
    let targets = G::targets(data.y())?;
    Ok((SortedColumns::new(&|row, column| x[[row, column]].widen(), x.dim(), limits.columns_per_split)?, targets))
}

/// Grows a tree on those rows of `data` that `sorted` lists.
fn grow_on<F: Real, Y, G: Grower<Y>>(
    settings: &G,
    limits: Limits,
    data: &Dataset<Array2<F>, Y>,
    sorted: SortedColumns,
    targets: &G::Targets,
    seed: u64,
) -> (Tree, G::Outputs) {
    let (x, weights) = (data.x(), &Weights::new(data.weights(), data.len(), sorted.column(0)));
    let sample = Sample { x: &|row, column| x[[row, column]].widen(), columns: x.ncols(), sorted, weights, seed };
    settings.grow(sample, targets, limits)
}

/// The limits of the one tree that serves every pending candidate.
fn deepest<Y, G: Grower<Y>>(all: &[&G], fold: Fold<'_, Y>) -> Limits {
    let depths = (0..all.len()).filter(|&index| fold.is_pending(index)).map(|index| all[index].limits().max_depth);
    Limits { max_depth: depths.max().unwrap_or(0), ..all[0].limits() }
}

/// A shallower tree is the top of a deeper one, so the test rows go down once, stopping at each depth.
fn emit_depths<F: Real, Y, G: Grower<Y>>(
    all: &[&G],
    tree: &Tree,
    outputs: &G::Outputs,
    test: ArrayView2<'_, F>,
    fold: Fold<'_, Y>,
) {
    let depth_of = |candidate: usize| all[candidate].limits().max_depth;
    let by_depth = order_of(all.len(), &|a, b| depth_of(a).cmp(&depth_of(b)));
    let (mut nodes, mut reached) = (vec![0; test.nrows()], 0);
    for candidate in by_depth.into_iter().filter(|&candidate| fold.is_pending(candidate)) {
        tree.descend(test, &mut nodes, depth_of(candidate) - reached);
        reached = depth_of(candidate);
        fold.emit(candidate, G::predictions(outputs, &nodes, fold.wants()));
    }
}

//! Fitting candidates on folds: their shortcuts first, then the plain loop for what is left.
//!
//! The fold loop starts here, and a pipeline comes back here for its remaining steps. What needs no estimator's
//! type is in functions of its own, so that a program does not compile it for each.

use std::sync::Mutex;

use super::{Estimator, Fold, Folds, Scaling};
use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::{Error, Result, ensure, error};
use crate::order::{holds_for_all, pick};
use crate::parallel::lock;
use crate::split::Splits;

/// How many of the latest classes an item is compared with. It keeps a huge grid from taking
/// quadratic time, at the price of some sharing.
const CLASSES_SEARCHED: usize = 1024;

/// With this many groups for each thread, one slow group holds the rest up by a quarter at most.
const GROUPS_A_THREAD: usize = 4;

/// The indices of the items, in classes of those that are `alike`.
pub fn partition<T>(all: &[&T], alike: impl Fn(&T, &T) -> bool) -> Vec<Vec<usize>> {
    classes_of(all.len(), &|one, other| alike(all[one], all[other]))
}

fn classes_of(count: usize, alike: &dyn Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut classes: Vec<Vec<usize>> = Vec::new();
    for index in 0..count {
        match classes.iter_mut().rev().take(CLASSES_SEARCHED).find(|class| alike(class[0], index)) {
            Some(class) => class.push(index),
            None => classes.push(vec![index]),
        }
    }
    classes
}

/// Refuses weighted data for a step or estimator that would ignore the weights.
pub(crate) fn ensure_weights_used<X, Y>(
    data: &Dataset<X, Y>,
    uses_weights: bool,
    name: impl FnOnce() -> String,
) -> Result<()> {
    if uses_weights || data.weights().is_none() { Ok(()) } else { Err(ignores_weights(name())) }
}

fn ignores_weights(name: String) -> Error {
    error!(
        Unsupported,
        "the data has weights, but {name} does not declare that it uses them; have its `uses_weights` return \
         true, or wrap it in `IgnoreWeights` to fit it without them"
    )
}

/// One plain fit, under the rule on weights, with errors in the caller's row numbers.
///
/// # Errors
/// If the fit fails, or would ignore the data's weights.
#[inline(never)]
pub fn fit_checked<X, Y, E: Estimator<X, Y>>(estimator: &E, train: &Dataset<X, Y>) -> Result<E::Model> {
    ensure_weights_used(train, estimator.uses_weights(), || estimator.name())?;
    estimator.fit(&train.watched()).map_err(|error| train.locate(error))
}

/// A shortcut is not offered weights that it would ignore; the plain fit then gives the error.
pub(crate) fn may_shortcut<X, Y, E: Estimator<X, Y>>(group: &[&E], data: &Dataset<X, Y>) -> bool {
    data.weights().is_none() || holds_for_all(group.len(), &|member| group[member].uses_weights())
}

/// Offers all the rows at once to each group of candidates that share work, if they apply this `scaling`.
#[inline(never)]
pub fn offer_folds<X: Rows, Y: Target, E: Estimator<X, Y>>(
    all: &[&E],
    data: &Dataset<X, Y>,
    scaling: Scaling,
    folds: Folds<'_, Y>,
) {
    for_each_group(&partition(all, E::shares_work_with), folds.over(data.row_keys()), &|members, folds| {
        let group = pick(all, members);
        let can_scale = scaling == Scaling::None || holds_for_all(group.len(), &|it| group[it].applies(scaling));
        if can_scale && may_shortcut(&group, data) && folds.has_pending() {
            folds.timed(&|folds| E::across_folds(&group, data, scaling, folds));
        }
    });
}

#[inline(never)]
fn for_each_group<Y>(groups: &[Vec<usize>], folds: Folds<'_, Y>, work: &(dyn Fn(&[usize], Folds<'_, Y>) + Sync)) {
    let offer = |index: usize, folds: Folds<'_, Y>| folds.among(&groups[index], |folds| work(&groups[index], folds));
    // One shortcut may do all the work while the others decline, so each of a few gets every thread.
    if groups.len() < GROUPS_A_THREAD * rayon::current_num_threads() {
        (0..groups.len()).for_each(|index| offer(index, folds));
    } else {
        folds.for_each_job(groups.len(), &offer);
    }
}

/// Runs whatever is pending, one fold of one group of sharing candidates at a time.
#[inline(never)]
pub fn run_folds<X: Rows, Y: Target, E: Estimator<X, Y>>(all: &[&E], data: &Dataset<X, Y>, folds: Folds<'_, Y>) {
    cut_folds(all, data, folds, &|members, train, test, fold| run_group(&pick(all, members), train, test, fold));
}

/// Takes the indices of a group of candidates, and one fold's training set and test features.
type OnFold<'a, X, Y> = &'a (dyn Fn(&[usize], &Dataset<X, Y>, &X, Fold<'_, Y>) + Sync);

/// Hands `work` each fold of each group of sharing candidates that has a result pending.
pub(crate) fn cut_folds<X: Rows, Y: Target, E: Estimator<X, Y>>(
    all: &[&E],
    data: &Dataset<X, Y>,
    folds: Folds<'_, Y>,
    work: OnFold<'_, X, Y>,
) {
    if folds.has_pending() {
        cut_for_groups(&partition(all, E::shares_work_with), data, folds, work);
    }
}

#[inline(never)]
fn cut_for_groups<X: Rows, Y: Target>(
    groups: &[Vec<usize>],
    data: &Dataset<X, Y>,
    folds: Folds<'_, Y>,
    work: OnFold<'_, X, Y>,
) {
    let copier = SideCopier::new(data, folds.splits());
    let splits = folds.splits().len();
    folds.over(data.row_keys()).for_each_job(groups.len() * splits, &|unit, folds| {
        let members = &groups[unit / splits];
        folds.among(members, |folds| {
            folds.visit(unit % splits, &|fold| {
                let done = copier.with_sides(fold.index(), data.x(), &|train, test| work(members, train, test, fold));
                if let Err(error) = done {
                    (0..members.len()).for_each(|candidate| fold.emit(candidate, Err(error.clone())));
                }
            });
        });
    });
}

/// Runs whatever is pending within one fold.
#[inline(never)]
pub fn run_candidates<X: Rows, Y: Target, E: Estimator<X, Y>>(
    all: &[&E],
    train: &Dataset<X, Y>,
    test: &X,
    fold: Fold<'_, Y>,
) {
    let groups = partition(all, E::shares_work_with);
    in_one_fold(&groups, fold, &|members, fold| run_group(&pick(all, members), train, test, fold));
}

#[inline(never)]
fn in_one_fold<Y>(groups: &[Vec<usize>], fold: Fold<'_, Y>, work: &(dyn Fn(&[usize], Fold<'_, Y>) + Sync)) {
    fold.for_each_job(groups.len(), &|index, fold| fold.among(&groups[index], |fold| work(&groups[index], fold)));
}

#[inline(never)]
fn run_group<X: Rows, Y: Target, E: Estimator<X, Y>>(group: &[&E], train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>) {
    if may_shortcut(group, train) && fold.any_pending() {
        fold.timed(&|fold| E::across_candidates(group, &train.watched(), test, fold));
    }
    fit_plainly(group.len(), train, fold, &|it, fold| fold.predicted_by(&fit_checked(group[it], train)?, test));
}

type Predict<'a, Y> = &'a (dyn Fn(usize, Fold<'_, Y>) -> Result<Predictions<Y>> + Sync);

#[inline(never)]
fn fit_plainly<X: Rows, Y: Target>(count: usize, train: &Dataset<X, Y>, fold: Fold<'_, Y>, predict: Predict<'_, Y>) {
    if !fold.any_pending() {
        return;
    }
    fold.for_each_job(count, &|candidate, fold| {
        if fold.is_due(candidate) {
            let predicted = fold.timed_for(candidate, || predict(candidate, fold));
            fold.emit(candidate, predicted.map_err(|error| train.name_column(error)));
        }
    });
}

/// Copies out the sides of splits, into the buffers of earlier ones. A test side is a `T`: features, or a data set.
pub(crate) struct SideCopier<'a, X, Y, T> {
    data: &'a Dataset<X, Y>,
    splits: &'a Splits,
    spares: Mutex<Vec<Sides<X, Y, T>>>,
}

struct Sides<X, Y, T> {
    train_rows: Vec<usize>,
    train: Dataset<X, Y>,
    test: T,
}

impl<'a, X: Rows, Y: Target, T: Rows> SideCopier<'a, X, Y, T> {
    pub(crate) fn new(data: &'a Dataset<X, Y>, splits: &'a Splits) -> Self {
        Self { data, splits, spares: Mutex::default() }
    }

    /// Runs `work` on one split's training set, and its test rows out of `all`.
    pub(crate) fn with_sides<R>(&self, index: usize, all: &T, work: &dyn Fn(&Dataset<X, Y>, &T) -> R) -> Result<R> {
        let sides = self.copy(index, all)?;
        let result = work(&sides.train, &sides.test);
        lock(&self.spares).push(sides);
        Ok(result)
    }

    #[inline(never)]
    fn copy(&self, index: usize, all: &T) -> Result<Sides<X, Y, T>> {
        let split = self.splits.at(index);
        let spare = lock(&self.spares).pop();
        let (mut train_rows, train, test) =
            spare.map_or_else(Default::default, |spare| (spare.train_rows, Some(spare.train), Some(spare.test)));
        train_rows.clear();
        train_rows.reserve(split.train_len());
        split.train_runs().for_each(|run| train_rows.extend(run));

        let context = self.data.context().in_fold(index, self.splits.exemptions());
        let train = self.data.select_rows(&train_rows, train).with_context(context).into_watched();
        let test = all.select_rows(split.test(), test);
        for (asked, given) in [(train.len(), train.x().n_rows()), (split.test().len(), test.n_rows())] {
            ensure!(asked == given, InvalidOutput, "`select_rows` was asked for {asked} rows but gave {given}");
        }
        Ok(Sides { train_rows, train, test })
    }
}

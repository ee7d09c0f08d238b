//! Sharing work across candidates and across folds.

use std::borrow::Cow;

use ndarray::Array2;

use super::all_rows::AllRows;
use super::finder::Finder;
use super::large_splits::LargeSplits;
use super::questions::{MOST_ANSWERS, Questions};
use super::settings::{Settings, Weighting};
use super::small_splits::SmallSplits;
use super::task::{Task, predictions, prepare, probability_columns, queries};
use super::training::Features;
use crate::data::{Dataset, Real, Target, is_worth_chunking};
use crate::estimator::{Fold, Folds, Scaling};
use crate::split::Splits;

/// The indices and settings of the candidates that suit this many rows, in the order that is
/// quickest to count. The others are left for `fit` to refuse.
fn usable(all: &[Settings], rows: usize, is_pending: &dyn Fn(usize) -> bool) -> (Vec<usize>, Vec<Settings>) {
    let mut usable: Vec<usize> = (0..all.len()).filter(|&i| is_pending(i) && all[i].check(rows).is_ok()).collect();
    usable.sort_by_key(|&index| (all[index].weighting == Weighting::Distance, all[index].k));
    usable.into_iter().map(|index| (index, all[index])).unzip()
}

/// The splits for which a shortcut pays, whether they are small, and the most rows that one holds out.
fn worth_serving(splits: &Splits, width: usize) -> Option<(Vec<usize>, bool, usize)> {
    let small = SmallSplits::among(splits);
    let are_small = small.is_some();
    let chosen = small.or_else(|| LargeSplits::among(splits, width))?;
    let most_held_out = chosen.iter().map(|&split| splits.at(split).test().len()).max()?;
    Some((chosen, are_small, most_held_out))
}

/// One search serves every `k` and weighting. `None` leaves bad input, and very large tables, to the plain loop.
pub(super) fn across_candidates<F: Real, Y: Target, T: Task<Y>>(
    all: &[Settings],
    train: &Dataset<Array2<F>, Y>,
    test: &Array2<F>,
    fold: Fold<'_, Y>,
) -> Option<()> {
    let train = train.without_weightless_rows().ok()?;
    let (indices, settings) = usable(all, train.len(), &|candidate| fold.is_pending(candidate));
    let (first, wants) = (settings.first()?, fold.wants());
    let (task, training) = prepare::<F, Y, T>(&train).ok()?;
    let probabilities = probability_columns(&training, wants);
    if is_worth_chunking(test.nrows(), probabilities) {
        return None;
    }
    let x = queries(test, &training, wants).ok()?;
    let finder = Finder::unscaled(&training, first, x.rows);

    let at_once = (MOST_ANSWERS / (x.rows * (1 + probabilities)).max(1)).max(1);
    for (indices, candidates) in indices.chunks(at_once).zip(settings.chunks(at_once)) {
        let questions = Questions { candidates, probabilities };
        let table = finder.answer_rows(&training, &x, questions);
        for (position, &candidate) in indices.iter().enumerate() {
            fold.emit(candidate, predictions(&task, questions.answers_of(position, &table), wants));
        }
    }
    Some(())
}

/// Serves the splits that train on all the rows that they do not test. `None` declines them all.
pub(super) fn across_folds<F: Real, Y: Target, T: Task<Y>>(
    all: &[Settings],
    data: &Dataset<Array2<F>, Y>,
    scaling: Scaling,
    folds: Folds<'_, Y>,
) -> Option<()> {
    let (splits, wants) = (folds.splits(), folds.wants());
    let (chosen, are_small, most_held_out) = worth_serving(splits, data.x().ncols())?;
    let weighted = data.without_weightless_rows().ok()?;
    let (indices, candidates) = usable(all, weighted.len().saturating_sub(most_held_out), &|_| true);
    if candidates.is_empty() {
        return None;
    }
    let (task, training) = prepare::<F, Y, T>(&weighted).ok()?;
    let has_all = weighted.len() == data.len();
    let x = if has_all { Cow::Borrowed(&training.x) } else { Cow::Owned(Features::new(data.x()).ok()?) };

    let questions = Questions { candidates: &candidates, probabilities: probability_columns(&training, wants) };
    let emit = |split: usize, table: &[f64]| {
        for (position, &candidate) in indices.iter().enumerate() {
            folds.emit(candidate, split, predictions(&task, questions.answers_of(position, table), wants));
        }
    };
    let rows = AllRows::new(&x, data.weights(), &training, questions);
    if are_small {
        SmallSplits::new(&rows, scaling)?.run(splits, &chosen, &|split| folds.any_pending(split), &emit);
    } else {
        let large = LargeSplits::new(&rows, scaling)?;
        folds.for_each(|fold| {
            let split = fold.index();
            if let Some(table) = chosen.binary_search(&split).ok().and_then(|_| large.answer(splits.at(split).test())) {
                emit(split, &table);
            }
        });
    }
    Some(())
}

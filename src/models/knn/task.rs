//! Fitting, predicting and the two shortcuts, written once for classes and for numbers.

use std::fmt;
use std::sync::OnceLock;

use ndarray::Array2;

use super::ballot::{Answers, Questions};
use super::distance::Metric;
use super::finder::Finder;
use super::leave_out::{LeaveOut, small_splits};
use super::settings::{Settings, Weighting};
use super::training::{Features, Targets, Training};
use crate::data::{Dataset, Predictions, Real, Target, Wants, ensure_width};
use crate::error::{Result, error};
use crate::estimator::{Fold, Folds, Scaling};
use crate::limits::ensure_fits;

/// The most answers that one search holds, unless a single candidate has more. It is 64 MiB.
const MOST_ANSWERS: usize = 1 << 23;

/// Turns one kind of target into codes or numbers, and answers back into predictions.
pub(super) trait Task<Y>: Sized + Sync {
    fn encode(y: &[Y]) -> Result<(Self, Targets)>;
    fn decode(&self, answers: Answers<'_>, wants: Wants) -> Predictions<Y>;
}

/// The rows must have positive weights.
fn prepare<F: Real, Y, T: Task<Y>>(train: &Dataset<Array2<F>, Y>) -> Result<(T, Training<'_>)> {
    let x = Features::new(train.x()).map_err(|error| train.locate(error))?;
    let (task, targets) = T::encode(train.y()).map_err(|error| train.locate(error))?;
    Ok((task, Training { x, targets, weights: train.weights().map(<[_]>::to_vec), epsilon: F::epsilon().widen() }))
}

fn unscaled_finder(training: &Training<'_>, settings: &Settings, queries: usize) -> Finder {
    Finder::new(training, Metric::new(settings.distance, vec![1.0; training.x.width]), queries)
}

fn probability_columns(training: &Training<'_>, wants: Wants) -> usize {
    match training.targets {
        Targets::Classes { count, .. } if wants.probabilities => count,
        _ => 0,
    }
}

fn queries<'a, F: Real>(x: &'a Array2<F>, training: &Training<'_>, wants: Wants) -> Result<Features<'a>> {
    ensure_width(x.ncols(), training.x.width)?;
    let size = [x.nrows(), 1 + probability_columns(training, wants)];
    ensure_fits::<f64>(&size, "the predictions", "predict fewer rows at a time")?;
    Features::new(x)
}

fn predictions<Y>(task: &impl Task<Y>, answers: Answers<'_>, wants: Wants) -> Result<Predictions<Y>> {
    match answers.iter().position(|(answer, _)| answer.is_nan()) {
        None => Ok(task.decode(answers, wants)),
        Some(row) => {
            Err(error!(InvalidData, "the distance to a neighbour overflows; scale the columns down").in_row(row))
        }
    }
}

/// A fitted model: the settings and the training rows. The first prediction builds the index.
#[derive(Clone)]
pub(super) struct Fitted<T> {
    pub(super) task: T,
    pub(super) settings: Settings,
    pub(super) training: Training<'static>,
    finder: OnceLock<Finder>,
}

impl<T> Fitted<T> {
    pub(super) fn new<F: Real, Y: Target>(settings: Settings, train: &Dataset<Array2<F>, Y>) -> Result<Self>
    where
        T: Task<Y>,
    {
        let train = train.without_weightless_rows()?;
        settings.check(train.len())?;
        let (task, training) = prepare(&train)?;
        Ok(Self { task, settings, training: training.into_owned(), finder: OnceLock::new() })
    }

    pub(super) fn predict<F: Real, Y>(&self, x: &Array2<F>, wants: Wants) -> Result<Predictions<Y>>
    where
        T: Task<Y>,
    {
        let Self { task, settings, training, finder } = self;
        let x = queries(x, training, wants)?;
        let questions = Questions { candidates: &[*settings], probabilities: probability_columns(training, wants) };
        let table =
            finder.get_or_init(|| unscaled_finder(training, settings, usize::MAX)).answer(training, &x, questions);
        predictions(task, questions.answers_of(0, &table), wants)
    }
}

impl<T: PartialEq> PartialEq for Fitted<T> {
    fn eq(&self, other: &Self) -> bool {
        (&self.task, &self.settings, &self.training) == (&other.task, &other.settings, &other.training)
    }
}

impl<T> fmt::Debug for Fitted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} on {} × {}", self.settings, self.training.x.rows, self.training.x.width)
    }
}

/// The indices and settings of the candidates that suit this many rows, in the order that is
/// quickest to count. The others are left for `fit` to refuse.
fn usable(all: &[Settings], rows: usize, is_pending: impl Fn(usize) -> bool) -> (Vec<usize>, Vec<Settings>) {
    let mut usable: Vec<usize> = (0..all.len()).filter(|&i| is_pending(i) && all[i].check(rows).is_ok()).collect();
    usable.sort_by_key(|&index| (all[index].weighting == Weighting::Distance, all[index].k));
    usable.into_iter().map(|index| (index, all[index])).unzip()
}

/// One search serves every `k` and weighting. `None` leaves bad input for the plain loop to report.
pub(super) fn across_candidates<F: Real, Y: Target, T: Task<Y>>(
    all: &[Settings],
    train: &Dataset<Array2<F>, Y>,
    test: &Array2<F>,
    fold: Fold<'_, Y>,
) -> Option<()> {
    let train = train.without_weightless_rows().ok()?;
    let (indices, settings) = usable(all, train.len(), |candidate| fold.is_pending(candidate));
    let (first, wants) = (settings.first()?, fold.wants());
    let (task, training) = prepare::<F, Y, T>(&train).ok()?;
    let x = queries(test, &training, wants).ok()?;
    let finder = unscaled_finder(&training, first, x.rows);

    let probabilities = probability_columns(&training, wants);
    let at_once = (MOST_ANSWERS / (x.rows * (1 + probabilities)).max(1)).max(1);
    for (indices, candidates) in indices.chunks(at_once).zip(settings.chunks(at_once)) {
        let questions = Questions { candidates, probabilities };
        let table = finder.answer(&training, &x, questions);
        for (position, &candidate) in indices.iter().enumerate() {
            fold.emit(candidate, predictions(&task, questions.answers_of(position, &table), wants));
        }
    }
    Some(())
}

/// One index serves every split that holds out few rows. `None` declines them all.
pub(super) fn across_folds<F: Real, Y: Target, T: Task<Y>>(
    all: &[Settings],
    data: &Dataset<Array2<F>, Y>,
    scaling: Scaling,
    folds: Folds<'_, Y>,
) -> Option<()> {
    let (splits, wants) = (folds.splits(), folds.wants());
    let chosen = small_splits(splits)?;
    let most_held_out = chosen.iter().map(|&split| splits.at(split).test().len()).max()?;
    let weighted = data.without_weightless_rows().ok()?;
    let (indices, candidates) = usable(all, weighted.len().saturating_sub(most_held_out), |_| true);
    let distance = candidates.first()?.distance;
    let (task, training) = prepare::<F, Y, T>(&weighted).ok()?;
    let x = Features::new(data.x()).ok()?;

    let questions = Questions { candidates: &candidates, probabilities: probability_columns(&training, wants) };
    let emit = |split: usize, table: &[f64]| {
        for (position, &candidate) in indices.iter().enumerate() {
            folds.emit(candidate, split, predictions(&task, questions.answers_of(position, table), wants));
        }
    };
    let leave_out = LeaveOut::new((&x, data.weights()), &training, distance, scaling)?;
    leave_out.run(splits, &chosen, questions, &|split| folds.any_pending(split), &emit);
    Some(())
}

/// Writes the settings' methods and the `Estimator` impl, which differ only in their types.
macro_rules! knn_estimator {
    ($estimator:ident, $target:ident, $model:ident, $task:ty) => {
        impl $estimator {
            /// Uses the `k` nearest rows by Euclidean distance, each with an equal vote. A fit fails
            /// if `k` is 0 or exceeds the training rows of positive weight.
            pub fn new(k: usize) -> Self {
                Self(Settings::new(k))
            }

            /// Sets how much each neighbour counts.
            #[must_use]
            #[doc(alias = "weights")]
            pub fn weighting(self, weighting: $crate::Weighting) -> Self {
                Self(Settings { weighting, ..self.0 })
            }

            /// Sets how rows are compared.
            #[must_use]
            #[doc(alias = "metric")]
            pub fn distance(self, distance: $crate::Distance) -> Self {
                Self(Settings { distance, ..self.0 })
            }
        }

        impl<F: Real, Y: $target> $crate::Estimator<Array2<F>, Y> for $estimator {
            type Model = $model<Y>;

            fn fit(&self, train: &$crate::Dataset<Array2<F>, Y>) -> Result<Self::Model> {
                Fitted::new(self.0, train).map($model)
            }

            fn uses_weights(&self) -> bool {
                true
            }

            fn shares_work_with(&self, other: &Self) -> bool {
                self.0.shares_search_with(&other.0)
            }

            fn across_candidates(
                all: &[&Self],
                train: &$crate::Dataset<Array2<F>, Y>,
                test: &Array2<F>,
                fold: $crate::Fold<'_, Y>,
            ) {
                let all: Vec<Settings> = all.iter().map(|candidate| candidate.0).collect();
                super::task::across_candidates::<F, Y, $task>(&all, train, test, fold);
            }

            fn across_folds(
                all: &[&Self],
                data: &$crate::Dataset<Array2<F>, Y>,
                scaling: $crate::Scaling,
                folds: $crate::Folds<'_, Y>,
            ) {
                let all: Vec<Settings> = all.iter().map(|candidate| candidate.0).collect();
                super::task::across_folds::<F, Y, $task>(&all, data, scaling, folds);
            }
        }
    };
}

pub(super) use knn_estimator;

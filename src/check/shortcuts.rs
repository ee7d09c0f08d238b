//! Holding an estimator's two hooks to the plain loop.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Mutex;
use std::time::Duration;

use super::report::Outcome;
use super::snapshot::{ReadTargets, Snapshot, difference};
use super::trials::{Scheme, Schemes, scaled, scalings, setting, sides, spread};
use super::weights::{weightings, with_other_targets};
use super::{Check, CheckReport, Checker};
use crate::data::{Dataset, Predictions, Rows, Target, Wants};
use crate::error::Result;
use crate::estimator::{Fold, Folds, Scaling, Sink};
use crate::parallel::lock;
use crate::split::Splits;
use crate::text::counted;

/// The most splits of one scheme that are compared with the plain loop, and that have their targets changed.
const SPLITS_COMPARED: usize = 24;
const SPLITS_TAMPERED: usize = 2;

/// By candidate and split.
type Emitted<Y> = BTreeMap<(usize, usize), Result<Predictions<Y>>>;
type Plain<'a, X, Y> = &'a dyn Fn(usize, &Dataset<X, Y>, &X) -> Result<Predictions<Y>>;
type AcrossCandidates<'a, X, Y> = &'a (dyn Fn(&Dataset<X, Y>, &X, Fold<'_, Y>) + Sync);
type AcrossFolds<'a, X, Y> = &'a dyn Fn(&Dataset<X, Y>, Scaling, Folds<'_, Y>);

/// The candidates, without their type.
pub(super) struct Shortcuts<'a, X, Y> {
    pub(super) plain: Plain<'a, X, Y>,
    pub(super) across_candidates: AcrossCandidates<'a, X, Y>,
    pub(super) across_folds: AcrossFolds<'a, X, Y>,
    /// One for each candidate.
    pub(super) places: &'a [String],
    pub(super) uses_weights: bool,
    pub(super) is_deterministic: bool,
    pub(super) read: ReadTargets<Y>,
    pub(super) tolerance: f64,
}

/// One setting in which a hook is called.
struct Trial<'a, X, Y> {
    data: &'a Dataset<X, Y>,
    scheme: &'a Scheme,
    scaling: Scaling,
}

impl<X: Rows + 'static, Y: Target + PartialEq + Debug> Shortcuts<'_, X, Y> {
    pub(super) fn run(
        &self,
        checker: &Checker,
        report: &mut CheckReport,
        data: &Dataset<X, Y>,
        schemes: &Schemes,
    ) -> Result<()> {
        let weightings = weightings(data, self.uses_weights && !checker.skips(Check::Weights))?;
        let mut each =
            |check, schemes: &[&Scheme], scalings: &[Scaling], run: &dyn Fn(&Trial<'_, X, Y>) -> Result<usize>| {
                checker.run(report, check, || {
                    if !self.is_deterministic {
                        return Ok(Outcome::NOT_DETERMINISTIC);
                    }
                    let mut compared = 0;
                    for data in &weightings {
                        for scheme in schemes {
                            for &scaling in scalings {
                                compared += run(&Trial { data, scheme, scaling })?;
                            }
                        }
                    }
                    Ok(Outcome::of_shortcut(compared))
                })
            };
        let (all, scalings) = ([&schemes.folds, &schemes.thinned, &schemes.finest], scalings(data.x()));
        each(Check::AcrossCandidates, &all[..2], &[Scaling::None], &|trial| {
            let hook = self.across_candidates;
            self.equals_plain_loop(Check::AcrossCandidates, trial, &|folds| {
                folds.for_each(|fold| {
                    let (train, test) = sides(trial.data, folds.splits(), fold.index());
                    hook(&train, &test, fold);
                });
            })
        })?;
        each(Check::HeldOutTargets, &all, scalings, &|trial| self.ignores_held_out_targets(trial))?;
        each(Check::AcrossFolds, &all, scalings, &|trial| {
            let hook = |folds: Folds<'_, Y>| (self.across_folds)(trial.data, trial.scaling, folds);
            self.equals_plain_loop(Check::AcrossFolds, trial, &hook)
        })
    }

    /// What a hook emits when only the `pending` splits are. It gets one thread, as a GPU's model may need.
    fn record(&self, splits: &Splits, pending: &[usize], wants: Wants, hook: &dyn Fn(Folds<'_, Y>)) -> Emitted<Y> {
        let recorder = Recorder { splits, pending, emitted: Mutex::default() };
        hook(Folds::new(splits, wants, self.places.len(), 1, &recorder));
        std::mem::take(&mut *lock(&recorder.emitted))
    }

    /// The splits are judged together, since a lone prediction near 0 gives a tolerance no scale.
    fn snapshot<'a>(&self, parts: impl Iterator<Item = &'a Predictions<Y>>, wants: Wants) -> Snapshot
    where
        Y: 'a,
    {
        Snapshot::of_predictions(&Predictions::stack(&parts.cloned().collect::<Vec<_>>()), wants, self.read)
    }

    /// How a candidate's results differ from those expected, on the splits that both have.
    fn difference(&self, actual: &Emitted<Y>, expected: &Emitted<Y>, candidate: usize, wants: Wants) -> Option<String> {
        let mut pairs = Vec::new();
        for (key, actual) in actual.range((candidate, 0)..(candidate + 1, 0)) {
            match (actual, expected.get(key)) {
                (Ok(actual), Some(Ok(expected))) => pairs.push((actual, expected)),
                (Ok(_), Some(Err(error))) => return difference(&Ok(Snapshot::default()), &Err(error.clone()), 0.0),
                (Err(error), Some(Ok(_))) => return difference(&Err(error.clone()), &Ok(Snapshot::default()), 0.0),
                _ => {}
            }
        }
        let expected = self.snapshot(pairs.iter().map(|pair| pair.1), wants);
        self.snapshot(pairs.iter().map(|pair| pair.0), wants).difference(&expected, self.tolerance)
    }

    fn expect_equal(&self, check: Check, pair: [&Emitted<Y>; 2], wants: Wants, when: &str, remedy: &str) -> Result<()> {
        self.places.iter().enumerate().try_for_each(|(candidate, place)| {
            let difference = self.difference(pair[0], pair[1], candidate, wants);
            check.expect_none(difference, when, remedy).map_err(|error| error.at(place))
        })
    }

    /// Gives the number of results compared.
    fn equals_plain_loop(&self, check: Check, trial: &Trial<'_, X, Y>, hook: &dyn Fn(Folds<'_, Y>)) -> Result<usize> {
        let Trial { data, scheme, scaling } = *trial;
        let pending = spread(scheme.splits.len(), SPLITS_COMPARED);
        let remedy = match check {
            Check::AcrossCandidates => {
                "emit what `fit` and `predict` give, or decline. In a pipeline, look at each step's `same_as`. If \
                 a solver is iterative, state its `Checker::tolerance`"
            }
            _ => {
                "emit what `fit` and `predict` give, or decline such splits and scalings. In a pipeline, look at \
                 each step's `defer` and `same_as`. If a solver is iterative, state its `Checker::tolerance`"
            }
        };
        let mut plain = Emitted::new();
        // A hook may take another path when less is wanted.
        for wants in [Wants::ALL, Wants::LABELS, Wants::PROBABILITIES] {
            let has_probabilities = || plain.values().flatten().any(|one| one.holds().probabilities);
            if !wants.labels && !has_probabilities() {
                continue;
            }
            let emitted = self.record(&scheme.splits, &pending, wants, hook);
            for &(candidate, split) in emitted.keys() {
                plain.entry((candidate, split)).or_insert_with(|| {
                    let (train, test) = scaled(sides(data, &scheme.splits, split), scaling)?;
                    (self.plain)(candidate, &train, &test)
                });
            }
            self.expect_equal(check, [&emitted, &plain], wants, &setting(scheme, data, scaling), remedy)?;
        }
        Ok(plain.values().flatten().count())
    }

    /// Gives the number of results compared.
    fn ignores_held_out_targets(&self, trial: &Trial<'_, X, Y>) -> Result<usize> {
        let Trial { data, scheme, scaling } = *trial;
        let mut compared = 0;
        for split in spread(scheme.splits.len(), SPLITS_TAMPERED) {
            let run = |data: &Dataset<X, Y>| {
                self.record(&scheme.splits, &[split], Wants::ALL, &|folds| (self.across_folds)(data, scaling, folds))
            };
            let before = run(data);
            if before.is_empty() {
                continue;
            }
            let train: Vec<usize> = scheme.splits.at(split).train().collect();
            let after = run(&with_other_targets(data, |row| train.binary_search(&row).is_err())?);
            self.expect_equal(
                Check::HeldOutTargets,
                [&after, &before],
                Wants::ALL,
                &format!("{}, when the targets outside a split's training rows change", setting(scheme, data, scaling)),
                "use only the targets of `Split::train`; subtract from a total only if the split `is_complement`",
            )?;
            compared += after.iter().filter(|(key, result)| result.is_ok() && before.contains_key(key)).count();
        }
        Ok(compared)
    }
}

impl Outcome {
    pub(super) fn of_shortcut(compared: usize) -> Self {
        match compared {
            0 => Self::Skipped("the shortcut is absent, or always declined"),
            _ => Self::Passed(counted(compared, "result") + " compared"),
        }
    }
}

/// Stands where the fold loop would, and keeps the first result for each candidate and pending split.
struct Recorder<'a, Y> {
    splits: &'a Splits,
    /// Ascending.
    pending: &'a [usize],
    emitted: Mutex<Emitted<Y>>,
}

impl<Y: Target> Sink<Predictions<Y>> for Recorder<'_, Y> {
    fn is_pending(&self, candidate: usize, split: usize) -> bool {
        self.pending.binary_search(&split).is_ok() && !lock(&self.emitted).contains_key(&(candidate, split))
    }

    fn is_due(&self, candidate: usize, split: usize) -> bool {
        self.is_pending(candidate, split)
    }

    fn emit(&self, candidate: usize, split: usize, result: Result<Predictions<Y>>) {
        if self.pending.binary_search(&split).is_ok() {
            let rows = self.splits.at(split).test().len();
            let checked = result.and_then(|predictions| predictions.ensure_rows(rows).map(|()| predictions));
            lock(&self.emitted).entry((candidate, split)).or_insert(checked);
        }
    }

    fn spent(&self, _split: usize, _time: Duration) {}
}

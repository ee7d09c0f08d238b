//! The checks of steps.

use super::checker::place;
use super::probe::{Fitted, Probe};
use super::report::Outcome;
use super::snapshot::{ReadTargets, Snapshot, difference};
use super::trials::{Schemes, Sides, scaled, scalings, setting, sides};
use super::weights::weightings;
use super::{Check, CheckReport, Checker, Inspect};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::estimator::{Scaling, Transform, Transformed, Transformer, ensure_weights_used, partition};
use crate::order::pick;

pub(super) struct Steps<'a, T, X, Y> {
    pub(super) all: &'a [&'a T],
    pub(super) data: &'a Dataset<X, Y>,
    pub(super) read: ReadTargets<Y>,
    pub(super) checker: &'a Checker,
}

impl<X: Rows + 'static, Y: Target + PartialEq, T: Transformer<X, Y>> Steps<'_, T, X, Y>
where
    Transformed<T, X, Y>: Inspect + 'static,
{
    pub(super) fn check(&self) -> Result<CheckReport> {
        let Self { all, data, checker, .. } = *self;
        let schemes = Schemes::of(data)?;
        let (train, test) = schemes.one_fold(data);
        let mut report = CheckReport::new();
        for (index, &step) in all.iter().enumerate() {
            let fit = |train: &Dataset<X, Y>| -> Result<Fitted<'_, X>> {
                ensure_weights_used(train, step.uses_weights(), || step.name())?;
                let fitted = step.fit(train).map_err(|error| train.locate(error))?;
                Ok(Box::new(move |x| Self::output(&fitted, x)))
            };
            let (uses_weights, is_deterministic) = (step.uses_weights(), step.is_deterministic());
            let tolerance = checker.tolerance;
            let probe = Probe { fit: &fit, train: &train, test: &test, uses_weights, is_deterministic, tolerance };
            let every_way = || self.every_way(step, &probe);
            probe.run(checker, &mut report, &every_way).map_err(|error| error.at(self.place(index)))?;
        }

        let uses_weights = all.iter().all(|step| step.uses_weights()) && !checker.skips(Check::Weights);
        let weightings = weightings(data, uses_weights)?;
        let mut each = |check, run: &dyn Fn(&Dataset<X, Y>) -> Result<usize>, outcome: fn(usize) -> Outcome| {
            checker.run(&mut report, check, || match all.iter().all(|step| step.is_deterministic()) {
                true => weightings.iter().map(run).sum::<Result<usize>>().map(outcome),
                false => Ok(Outcome::NOT_DETERMINISTIC),
            })
        };
        let of_pairs =
            |pairs| if pairs > 0 { Outcome::PASSED } else { Outcome::Skipped("no two say that they are the same") };
        each(Check::SameAs, &|data| self.same_as(&schemes.one_fold(data)), of_pairs)?;
        each(Check::AcrossCandidates, &|data| self.across_candidates(&schemes.one_fold(data)), Outcome::of_shortcut)?;
        each(Check::Defer, &|data| self.defer(data, &schemes), Outcome::of_shortcut)?;
        Ok(report)
    }

    fn place(&self, index: usize) -> String {
        place(self.all[index].name(), index, self.all.len())
    }

    fn output(fitted: &T::Fitted, x: &X) -> Result<Snapshot> {
        Ok(Snapshot::of_features(&fitted.transform(x)?))
    }

    fn snapshot(&self, fold: Result<Sides<Transformed<T, X, Y>, Y>>) -> Result<Snapshot> {
        fold.map(|(train, test)| Snapshot::of_fold(&train, &test, self.read))
    }

    /// What a pipeline hands the next step, without shortcuts.
    fn plain(&self, index: usize, (train, test): &Sides<X, Y>) -> Result<Snapshot> {
        let fitted = self.all[index].fit_transform(train);
        self.snapshot(fitted.and_then(|(fitted, train)| Ok((train, fitted.transform(test)?))))
    }

    fn expect_equal(
        &self,
        check: Check,
        index: usize,
        pair: [&Result<Snapshot>; 2],
        when: &str,
        remedy: &str,
    ) -> Result<()> {
        let difference = difference(pair[0], pair[1], self.checker.tolerance);
        check.expect_none(difference, when, remedy).map_err(|error| error.at(self.place(index)))
    }

    /// Pipelines train through `fit_transform`, and users call `fit`.
    fn every_way(&self, step: &T, probe: &Probe<'_, X, Y>) -> Result<()> {
        let (fitted, _) = step.fit_transform(probe.train).map_err(|error| Check::Output.blame(error))?;
        let change = difference(&Self::output(&fitted, probe.test), &probe.after(probe.train), probe.tolerance);
        let change = change.filter(|_| probe.is_deterministic);
        Check::Output.expect_none(change, "after `fit_transform`", "have it learn what `fit` does")
    }

    /// Gives the number of pairs compared.
    fn same_as(&self, fold: &Sides<X, Y>) -> Result<usize> {
        let outputs: Vec<_> = (0..self.all.len()).map(|index| self.plain(index, fold)).collect();
        let mut pairs = 0;
        for (one, &step) in self.all.iter().enumerate() {
            for other in (0..self.all.len()).filter(|&other| other != one && step.same_as(self.all[other])) {
                let when = format!("though it says that it is the same as candidate {}", other + 1);
                let pair = [&outputs[one], &outputs[other]];
                self.expect_equal(Check::SameAs, one, pair, &when, "compare every setting in `same_as`")?;
                pairs += 1;
            }
        }
        Ok(pairs)
    }

    /// Gives the number of results compared.
    fn across_candidates(&self, fold: &Sides<X, Y>) -> Result<usize> {
        let mut emitted = Vec::new();
        for group in partition(self.all, T::shares_work_with) {
            T::across_candidates(&pick(self.all, &group), &fold.0, &fold.1, &mut |same, result| {
                let snapshot = self.snapshot(result);
                emitted.extend(same.iter().filter_map(|&member| Some((*group.get(member)?, snapshot.clone()))));
            });
        }
        for (index, actual) in &emitted {
            let remedy = "emit what `fit_transform` and `transform` give, or nothing";
            self.expect_equal(
                Check::AcrossCandidates,
                *index,
                [actual, &self.plain(*index, fold)],
                "in one fold",
                remedy,
            )?;
        }
        Ok(emitted.len())
    }

    /// Gives the number of results compared.
    fn defer(&self, data: &Dataset<X, Y>, schemes: &Schemes) -> Result<usize> {
        let mut compared = 0;
        for (index, step) in self.all.iter().enumerate() {
            for &pending in scalings(data.x()) {
                // A pipeline drops an answer with other rows.
                let deferred = step.defer(data, pending).filter(|(output, _)| output.len() == data.len());
                // Only built-in steps leave anything else, and `check_estimator` tries those with a model.
                let Some((output, scaling @ (Scaling::None | Scaling::Standard))) = deferred else { continue };
                for scheme in [&schemes.folds, &schemes.thinned] {
                    for split in 0..scheme.splits.len() {
                        let actual = self.snapshot(scaled(sides(&output, &scheme.splits, split), scaling));
                        let fold = scaled(sides(data, &scheme.splits, split), pending);
                        let expected = fold.and_then(|fold| self.plain(index, &fold));
                        let remedy = match pending {
                            Scaling::None => "return `None` from `defer` if the step learns anything",
                            _ => "return `None` from `defer` while a scaling is pending",
                        };
                        let when = setting(scheme, data, pending);
                        self.expect_equal(Check::Defer, index, [&actual, &expected], &when, remedy)?;
                        compared += 1;
                    }
                }
            }
        }
        Ok(compared)
    }
}

//! The two methods that judge by the spread of one set of folds: random hold-outs, and forward folds.

use std::collections::BTreeSet;

use super::fold_values::fold_values;
use super::study::{Finding, Question, Study, contrast};
use crate::data::{Rows, Target};
use crate::error::{Error, Result, ensure, error};
use crate::inference::draws::stream;
use crate::inference::fold_error::FoldShape;
use crate::inference::units::Units;
use crate::limits::ensure_fits;
use crate::metrics::Pooling;
use crate::split::{Splits, Splitter, TimeSeriesSplit};
use crate::text::counted;

/// A hold-out tests one unit in this many.
const TESTED_ONE_IN: usize = 10;

/// By default the rows are cut into this many stretches of time, and the later half are tested. A
/// ranking metric is scored on each alone, so it gets fewer.
const STRETCHES: usize = 40;
const FEW_STRETCHES: usize = 12;

impl<X: Rows, Y: Target> Study<X, Y> {
    pub(super) fn by_hold_outs(&self, question: &Question<'_, X, Y>, count: usize) -> Result<Finding> {
        ensure!(count >= 2, InvalidSetting, "the corrected t needs at least 2 splits, not {count}; 25 are usual");
        ensure_fits::<usize>(&[count, self.data.len() / TESTED_ONE_IN + 8], "the splits", "use fewer")?;
        self.units.ensure_at_least(TESTED_ONE_IN, "an interval from 90/10 splits")?;
        let (units, mut splits, random) = (self.stratified_units(), self.no_splits(), &mut stream(question.seed, 0));
        let (all, tested) = (units.len() as u128, units.len().div_ceil(TESTED_ONE_IN) as u128);
        for _ in 0..count {
            // Even steps from a random start give each stratum its share, and every unit the same
            // chance, so that rounding favours no class.
            let (order, start) = (units.shuffled(random), random.below(units.len()) as u128);
            splits.push_complement(
                units.rows_in((0..tested).map(|step| order[((start + step * all) / tested) as usize])),
            );
        }
        self.by_folds(question, &splits, false, ["corrected t".into(), self.covers(TESTED_ONE_IN)])
    }

    pub(super) fn by_forward_folds(
        &self,
        question: &Question<'_, X, Y>,
        given: Option<TimeSeriesSplit>,
    ) -> Result<Finding> {
        let splits = match given {
            Some(splitter) => splitter.split(&self.data)?,
            None => self.later_half(question.scorer.pooling() == Pooling::Refused)?,
        };
        ensure!(splits.len() > 1, InvalidSetting, "one forward fold has no spread; use several, such as 20");
        let covers = format!(
            "the score on what comes next, of a model refitted as time goes on, over periods like the latest {}",
            counted(splits.test_span(0..splits.len()).len(), "row")
        );
        self.by_folds(question, &splits, true, [counted(splits.len(), "forward fold"), covers])
    }

    fn later_half(&self, ranks: bool) -> Result<Splits> {
        let times = Units::in_time_order(self.data.len(), self.data.row_roles());
        times.ensure_at_least(8, "an interval from forward folds")?;
        let stretches = (if ranks { FEW_STRETCHES } else { STRETCHES }).min(times.len()).min(self.units.len());
        let own_folds = |error: Error| {
            Error::new(error.kind(), format!("{error}; give the folds as `GeneralizationInterval::forward(splitter)`"))
        };
        let all = TimeSeriesSplit::new(stretches - 1).split(&self.data).map_err(own_folds)?;
        let mut later = Splits::new(self.data.len());
        for split in all.iter().filter(|split| 2 * split.train_len() + split.test().len() >= self.data.len()) {
            later.push(split.train(), split.test().iter().copied());
        }
        Ok(later)
    }

    fn by_folds(
        &self,
        question: &Question<'_, X, Y>,
        splits: &Splits,
        is_forward: bool,
        words: [String; 2],
    ) -> Result<Finding> {
        let Question { scorer, ref options, .. } = *question;
        let found = question.each(|contender| {
            fold_values(
                scorer,
                &self.data,
                splits,
                &contender.predictions(&self.data, splits, scorer.wants(), options)?,
            )
        })?;
        Finding::of_folds(found, splits, is_forward, &scorer.name(), words)
    }
}

impl Finding {
    /// From each contender's estimate and fold values, by the metric of this name.
    fn of_folds(
        found: Vec<(f64, Vec<f64>)>,
        splits: &Splits,
        is_forward: bool,
        name: &str,
        [method, covers]: [String; 2],
    ) -> Result<Self> {
        let (estimates, by_contender): (Vec<f64>, Vec<Vec<f64>>) = found.into_iter().unzip();
        let value = |fold: usize| contrast(by_contender.iter().map(|values| values[fold]));
        let values: Vec<f64> = (0..by_contender[0].len()).map(value).collect();
        let tested = splits.test_span(0..splits.len()).len() as f64;
        let test_to_train = tested / splits.len() as f64 / splits.mean_train_len();
        let overlap = || {
            (tested / splits.test_rows(0..splits.len()).iter().collect::<BTreeSet<_>>().len() as f64).ceil() as usize
        };
        let shape = FoldShape { test_to_train, overlap_in_time: is_forward.then(overlap) };
        let one_fold = || error!(Undefined, "{name} is defined on only one fold; use a metric that can be pooled");
        let error = shape.standard_error(&values).ok_or_else(one_fold)?;
        Ok(Self { estimates, error, method, covers, fits: splits.len() })
    }
}

//! The nested cross-validation interval of Bates, Hastie and Tibshirani.
//!
//! Each outer fold shows how far a cross-validation of the other folds is from the score of the
//! model fitted on them. That gap's square, less the outer fold's own variance, estimates the
//! squared error of cross-validation.

use super::fold_values::{MOST_PIECES, holds_on, score_at};
use super::study::{Contender, Finding, Question, Study};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::inference::draws::stream;
use crate::inference::resampling::jackknife_spread;
use crate::inference::standard_error::StandardError;
use crate::inference::units::Units;
use crate::limits::ensure_fits;
use crate::metrics::{Pooling, Scorer};
use crate::random::Random;
use crate::run::RunOptions;
use crate::stats::mean;
use crate::text::counted;

/// The fold and the jackknife piece of each row.
type Places = [(usize, usize)];

impl<X: Rows, Y: Target> Study<X, Y> {
    pub(super) fn nested(&self, question: &Question<'_, X, Y>, folds: usize, repeats: usize) -> Result<Finding> {
        let Question { contenders, scorer, seed, ref options } = *question;
        ensure!(contenders.len() == 1, Unsupported, "the nested interval is of one model; use `compare_estimators`");
        ensure!(
            folds >= 3 && repeats > 0,
            InvalidSetting,
            "the nested interval needs at least 3 folds and 1 repeat, but has {folds} and {repeats}; 5 and 25 are usual"
        );
        ensure!(
            scorer.pooling() != Pooling::Always,
            Unsupported,
            "the nested interval scores each fold on its own; pass the metric without `Pooled`"
        );
        self.units.ensure_at_least(folds.saturating_mul(2), &format!("a nested interval with {folds} folds"))?;
        ensure_fits::<[usize; 4]>(&[folds, self.data.len().max(repeats)], "the folds", "use fewer folds or repeats")?;

        let units = self.stratified_units();
        let repeat = |repeat: usize, data: &Dataset<X, Y>| {
            let places = deal(&units, data.len(), folds, &mut stream(seed, repeat));
            let found = self.outer_folds(contenders[0], scorer, data, &places, folds);
            found.map_err(|error| error.at(format!("repeat {} of {repeats}", repeat + 1)))
        };
        let found = options.map(&self.data, repeats, question.fit_limit(), &repeat)?;
        let (inner, outer, spreads): (Vec<f64>, Vec<f64>, Vec<f64>) = found.into_iter().flatten().collect();

        let (k, root_count) = (folds as f64, (inner.len() as f64).sqrt());
        let gap = inner.iter().zip(&outer).map(|(inner, outer)| inner - outer).fold(0.0, f64::hypot) / root_count;
        let noise = spreads.into_iter().fold(0.0, f64::hypot) / root_count;
        // Rescaled from the rows of K - 1 folds to all of them.
        let error = ((k - 1.0) / k * (gap - noise).max(0.0)).sqrt() * (gap + noise).sqrt();
        // No less than if all rows' losses were independent, and no more than one fold's alone.
        let error = error.max(noise / k.sqrt()).min(noise);
        let bias = (1.0 + (k - 2.0) / k) * (mean(&inner) - mean(&outer));
        let all = counted(self.units.len(), self.units.noun);
        Ok(Finding {
            estimates: vec![mean(&inner) - bias],
            error: StandardError::of_units(error, self.units.effective(self.data.weights()), f64::INFINITY),
            method: "nested cross-validation".into(),
            covers: format!("the score on new data of the model fitted on these {all}"),
            fits: repeats * folds * (folds + 1) / 2,
        })
    }

    /// For each outer fold in turn: the inner mean score, the outer score, and its standard error.
    fn outer_folds(
        &self,
        estimator: &dyn Contender<X, Y>,
        scorer: &dyn Scorer<Y>,
        data: &Dataset<X, Y>,
        places: &Places,
        folds: usize,
    ) -> Result<Vec<(f64, f64, f64)>> {
        // One fit without two folds serves as an inner fit for both. A fold paired with itself is outer.
        let pairs = || (0..folds).flat_map(|one| (one..folds).map(move |other| (one, other)));
        let mut splits = self.no_splits();
        for (one, other) in pairs() {
            splits.push_complement((0..places.len()).filter(|&row| places[row].0 == one || places[row].0 == other));
        }
        ensure!(
            !holds_on(scorer, data, &splits).contains(&false),
            Undefined,
            "{} is undefined, or another quantity, on a fold this small; use fewer folds, or the default interval",
            scorer.name()
        );
        let by_split = estimator.predictions(data, &splits, scorer.wants(), &RunOptions::default())?;
        let mut found = vec![(0.0, 0.0, 0.0); folds];
        for (((one, other), split), predicted) in pairs().zip(&splits).zip(&by_split) {
            let score = |keep: &dyn Fn(usize) -> bool| {
                let positions: Vec<usize> = (0..split.test().len()).filter(|&at| keep(split.test()[at])).collect();
                score_at(scorer, data, split.test(), predicted, &positions)
            };
            if one == other {
                let pieces = split.test().iter().map(|&row| places[row].1).max().unwrap_or(0);
                let without = (0..=pieces).map(|piece| score(&|row| places[row].1 != piece));
                found[one].1 = score(&|_| true)?;
                found[one].2 = jackknife_spread(&without.collect::<Result<Vec<_>>>()?);
            } else {
                found[one].0 += score(&|row| places[row].0 == other)? / (folds - 1) as f64;
                found[other].0 += score(&|row| places[row].0 == one)? / (folds - 1) as f64;
            }
        }
        Ok(found)
    }
}

fn deal(units: &Units, n_rows: usize, folds: usize, random: &mut Random) -> Box<Places> {
    let mut places = vec![(0, 0); n_rows];
    for (position, unit) in units.shuffled(random).into_iter().enumerate() {
        let place = (position % folds, position / folds % MOST_PIECES);
        units.rows_of(unit).iter().for_each(|&row| places[row] = place);
    }
    places.into()
}

//! The check that weights mean what they should: 0 removes a row, and 2 repeats it.

use std::iter::repeat_n;

use super::Check;
use super::probe::Probe;
use super::report::Outcome;
use super::snapshot::difference;
use crate::data::{Dataset, Rows, Target};
use crate::error::{ErrorKind, Result};
use crate::random::{DEFAULT_SEED, Random};

const REMEDY: &str = "count each row `Dataset::weights` times, or have `uses_weights` return false";
const SHUFFLES: u64 = 8;

/// One of these for each row, in equal shares and a fixed random order.
fn dealt(rows: usize, values: &[usize]) -> Vec<usize> {
    let mut dealt: Vec<usize> = values.iter().copied().cycle().take(rows).collect();
    Random::new(DEFAULT_SEED, 1).shuffle(&mut dealt);
    dealt
}

/// The data with each row's weight multiplied by a factor.
fn reweighted<X, Y>(data: &Dataset<X, Y>, factors: &[usize]) -> Result<Dataset<X, Y>> {
    let weight = |row: usize| data.weight_of(row) * factors[row] as f64;
    data.clone().with_weights((0..data.len()).map(weight))
}

fn repeated<X: Rows, Y: Target>(data: &Dataset<X, Y>, counts: &[usize]) -> Result<Dataset<X, Y>> {
    data.select(&counts.iter().enumerate().flat_map(|(row, &count)| repeat_n(row, count)).collect::<Vec<_>>())
}

/// The data as it is and, for shortcuts that would be offered them, with uneven weights.
pub(super) fn weightings<X, Y>(data: &Dataset<X, Y>, uses_weights: bool) -> Result<Vec<Dataset<X, Y>>> {
    let weighted = uses_weights.then(|| reweighted(data, &dealt(data.len(), &[1, 2, 5, 1, 3, 0])));
    Ok([data.clone()].into_iter().chain(weighted.transpose()?).collect())
}

/// The targets, with each chosen row's replaced by the next one that differs from it.
pub(super) fn with_other_targets<X, Y: Target + PartialEq>(
    data: &Dataset<X, Y>,
    is_chosen: impl Fn(usize) -> bool,
) -> Result<Dataset<X, Y>> {
    let y = data.y();
    let other = |row: usize| y[row..].iter().chain(y).find(|&target| *target != y[row]);
    data.with_y((0..y.len()).map(|row| is_chosen(row).then(|| other(row)).flatten().unwrap_or(&y[row]).clone()))
}

fn with_features_of<X: Rows, Y>(data: &Dataset<X, Y>, rows: &[usize]) -> Result<Dataset<X, Y>> {
    Ok(data.with_features(data.x().select_rows(rows, None))?.named(data.column_names().cloned()))
}

pub(super) fn check<X: Rows, Y: Target + PartialEq>(probe: &Probe<'_, X, Y>) -> Result<Outcome> {
    if !probe.uses_weights {
        return Ok(Outcome::Skipped("it does not declare that it uses weights"));
    }
    if !probe.is_deterministic {
        return probe.feels_weights().map(|()| Outcome::NOT_DETERMINISTIC);
    }
    let train = probe.train;
    let (kept, counts) = (dealt(train.len(), &[1, 1, 0, 1]), dealt(train.len(), &[1, 2, 5]));
    let (masked, weighted) = (reweighted(train, &kept)?, reweighted(train, &counts)?);
    if probe.after(&weighted).is_err_and(|error| error.kind() == ErrorKind::Unsupported) {
        return Ok(Outcome::Skipped("a part of it refuses weights"));
    }
    let on_removal = probe.change(&masked, &repeated(train, &kept)?);
    let on_repeating = probe.change(&weighted, &repeated(train, &counts)?);
    if on_removal.is_none() && on_repeating.is_none() {
        return Ok(Outcome::PASSED);
    }
    if probe.draws_by_position()? {
        probe.ignores_weightless_rows(&masked, &kept)?;
        return Ok(Outcome::Passed("it draws or splits rows, so only that rows of weight 0 have no say".to_owned()));
    }
    Check::Weights.expect_none(on_removal, "with rows of weight 0 in place of removed ones", REMEDY)?;
    let on_repeating = if probe.counts_rows(&counts)? { None } else { on_repeating };
    Check::Weights.expect_none(on_repeating, "with weights in place of repeated rows", REMEDY)?;
    Ok(Outcome::Passed("a setting counts rows, so weights were moved between copies of a row".to_owned()))
}

impl<X: Rows, Y: Target + PartialEq> Probe<'_, X, Y> {
    fn change(&self, actual: &Dataset<X, Y>, expected: &Dataset<X, Y>) -> Option<String> {
        difference(&self.after(actual), &self.after(expected), self.tolerance)
    }

    /// Whether the result depends on where rows stand, as with sampling or inner folds. Removing
    /// or repeating a row then changes the draw.
    fn draws_by_position(&self) -> Result<bool> {
        let train = self.train.clone().without_weights();
        for stream in 0..SHUFFLES {
            let mut rows: Vec<usize> = (0..train.len()).collect();
            Random::new(DEFAULT_SEED, stream).shuffle(&mut rows);
            // Groups and times stay in place, so that inner folds that follow them change too.
            let shuffled = with_features_of(&train, &rows)?.with_y(rows.iter().map(|&row| train.y()[row].clone()))?;
            if self.change(&shuffled, &train).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What can be asked of a fit that is not deterministic. Each row gets a twin, and a rival with another
    /// target. If repeating the rivals always changes the result and weighting them never does, weights are ignored.
    fn feels_weights(&self) -> Result<()> {
        const TRIALS: usize = 3;
        let rivals = with_other_targets(self.train, |_| true)?;
        let y = self.train.y().iter().zip(rivals.y()).flat_map(|(own, rival)| [own, own, rival].map(Y::clone));
        let plain = repeated(self.train, &vec![3; self.train.len()])?.with_y(y)?;
        let counts = [1, 1, 8].repeat(self.train.len());
        let (weighted, copied) = (reweighted(&plain, &counts)?, repeated(&plain, &counts)?);
        let is_ignored = |_| self.change(&weighted, &plain).is_none() && self.change(&copied, &plain).is_some();
        if (0..TRIALS).all(is_ignored) {
            return Err(
                Check::Weights.failure(format!("repeating rows changes it, but weighting them does not; {REMEDY}"))
            );
        }
        Ok(())
    }

    fn ignores_weightless_rows(&self, masked: &Dataset<X, Y>, kept: &[usize]) -> Result<()> {
        let sources: Vec<usize> = (0..kept.len()).map(|row| if kept[row] == 0 { 0 } else { row }).collect();
        let change = self.change(&with_features_of(masked, &sources)?, masked);
        Check::Weights.expect_none(change, "when the features of rows of weight 0 change", REMEDY)?;
        // Other targets would move stratified folds, so they are tried only if features have no say at all.
        if self.change(&with_features_of(self.train, &sources)?, self.train).is_some() {
            return Ok(());
        }
        let change = self.change(&with_other_targets(masked, |row| kept[row] == 0)?, masked);
        Check::Weights.expect_none(change, "when the targets of rows of weight 0 change", REMEDY)
    }

    /// Whether repeating differs from weighting only through a setting such as `k` or a leaf size:
    /// weights have an effect, and two copies of a row act by their total weight.
    fn counts_rows(&self, counts: &[usize]) -> Result<bool> {
        let skewed: Vec<usize> = counts.iter().map(|count| count.pow(3)).collect();
        let even = vec![1; counts.len()];
        if self.change(&reweighted(self.train, &skewed)?, &reweighted(self.train, &even)?).is_none() {
            return Ok(false);
        }
        let pairs = repeated(self.train, &vec![2; counts.len()])?;
        let halves: Vec<usize> = counts.iter().flat_map(|&count| [count + 1, count + 1]).collect();
        let lopsided: Vec<usize> = counts.iter().flat_map(|&count| [1, 2 * count + 1]).collect();
        let [lopsided, halves] =
            [reweighted(&pairs, &lopsided)?, reweighted(&pairs, &halves)?].map(|it| self.after(&it));
        // Boosters round each row's weighted gradient to `f32`, so two ways to part a weight differ by that much.
        Ok(difference(&lopsided, &halves, self.tolerance.max(f32::EPSILON.into())).is_none())
    }
}

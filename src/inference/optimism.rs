//! How much of a search's best score is luck: the bootstrap bias correction of Tsamardinos,
//! Greasidou and Borboudakis, on the table of fold scores.

use std::fmt;
use std::ops::Range;

use super::draws::{fill_below, stream};
use super::p_value::ROUNDING;
use crate::error::{Result, ensure};
use crate::evaluate::Scores;
use crate::metrics::Goal;
use crate::random::DEFAULT_SEED;
use crate::search::{Dropped, SearchRow, Tuned};
use crate::stats::mean;
use crate::text::{counted, number};

const DRAWS: usize = 1000;

impl<P, M> Tuned<P, M> {
    /// The winner's score with most of the luck of winning taken out, at no new fits.
    ///
    /// Each of 1,000 draws resamples the folds, picks the best candidate on those drawn, and scores
    /// it on the others. A search keeps no predictions, so it draws folds where the original method
    /// draws rows. With repeated k-fold, a draw keeps to one repeat. After racing, which leaves gaps in
    /// the table, each fold instead scores the candidate that led on the other folds run by then.
    ///
    /// **Some optimism remains.** One fold's test rows train the other folds' models, so a chance
    /// pattern in the data favours the same candidate in every fold, and no resampling of the scores
    /// can tell that from merit. Tuning k-NN on 40 rows of noise, about a fifth of the luck is left.
    /// Passing the search to [`cross_val_score`](crate::cross_val_score) leaves none.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let search = GridSearch::new(1..30, |&k| KnnClassifier::new(k), StratifiedKFold::new(10), Accuracy);
    /// let tuned = search.fit(&foldwise::datasets::iris())?;
    /// assert!(tuned.optimism()?.corrected_score() < tuned.best_scores().mean());
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the scores are pooled or not from several folds, or the winner was chosen by halving or a
    /// selection rule. Also unless the splits show that a repeat tests no row twice, which rules out
    /// repeated hold-outs, purged folds and overlapping horizons.
    pub fn optimism(&self) -> Result<Optimism> {
        let (rows, best) = (self.table().rows(), self.best_scores());
        let dropped: Vec<&Dropped> = rows.iter().filter_map(|row| row.dropped()).collect();
        ensure!(
            dropped.iter().all(|dropped| dropped.is_of_whole_folds()) && self.table().best_row().rank() == Some(1),
            Unsupported,
            "the correction replays picking the best mean, but this search dropped candidates on part of the data or \
             chose by another rule; pass the search to `cross_val_score` for an honest score"
        );
        let finished: Vec<&[f64]> = rows.iter().filter_map(|row| row.scores().ok()).map(Scores::values).collect();
        let repeats = repeats(best)?;
        let optimism = match dropped.is_empty() {
            true => by_bootstrap(&finished, best, &repeats),
            false => by_replay(rows, best, repeats[0].len()),
        };
        ensure!((best.mean() - optimism).is_finite(), Undefined, "the correction overflows; work in larger units");
        Ok(Optimism { title: best.title(), best: best.mean(), optimism, candidates: finished.len() + dropped.len() })
    }
}

fn by_bootstrap(candidates: &[&[f64]], best: &Scores, repeats: &[Range<usize>]) -> f64 {
    let mut gaps = Vec::with_capacity(DRAWS);
    for (draw, folds) in repeats.iter().cycle().take(DRAWS).enumerate() {
        let (mut random, mut drawn) = (stream(DEFAULT_SEED, draw), vec![0; folds.len()]);
        let missed: Vec<usize> = loop {
            fill_below(&mut random, folds.len(), &mut drawn);
            let mut is_drawn = vec![false; folds.len()];
            drawn.iter().for_each(|&fold| is_drawn[fold] = true);
            if is_drawn.contains(&false) {
                break (0..folds.len()).filter(|&fold| !is_drawn[fold]).collect();
            }
        };
        let mean_on = |values: &[f64], some: &[usize]| {
            some.iter().map(|fold| values[folds.start + fold] / some.len() as f64).sum::<f64>()
        };
        let winner = leader(candidates.iter().map(|values| mean_on(values, &drawn)), best.goal());
        // The real winner's mean on the missed folds averages to its own mean, so taking the gap
        // leaves the expectation as it is, and gives exactly 0 for a winner that always wins.
        gaps.push(mean_on(best.values(), &missed) - mean_on(candidates[winner], &missed));
    }
    mean(&gaps)
}

/// The winner's lead, on each of the first repeat's `folds`, over a candidate picked without that fold.
fn by_replay(rows: &[SearchRow], best: &Scores, folds: usize) -> f64 {
    // A race takes forward folds from the latest back, and dropped candidates' values are in its order.
    let as_raced = |values: &[f64]| match best.overlap_in_time() {
        Some(_) => values.iter().rev().copied().collect(),
        None => values.to_vec(),
    };
    // In the table's order, so that a tie does not go to the candidate that lasted.
    let raced = |row: &SearchRow| match row.dropped() {
        Some(dropped) => Some(dropped.values().to_vec()),
        None => row.scores().ok().map(|scores| as_raced(scores.values())),
    };
    let all: Vec<Vec<f64>> = rows.iter().filter_map(raced).collect();
    let winner = as_raced(best.values());
    let gap = |fold: usize| {
        let running: Vec<&Vec<f64>> = all.iter().filter(|values| values.len() > fold).collect();
        // No fold before the next drop had a say in who was still running.
        let shared = running.iter().map(|values| values.len()).fold(folds, usize::min);
        let others = (0..shared).filter(|&other| other != fold);
        let means = running.iter().map(|values| others.clone().map(|other| values[other] / shared as f64).sum());
        winner[fold] - running[leader(means, best.goal())][fold]
    };
    mean(&(0..folds).map(gap).collect::<Vec<_>>())
}

/// The first of the best scores, within rounding.
fn leader(scores: impl Iterator<Item = f64>, goal: Goal) -> usize {
    let merits: Vec<f64> = scores.map(|score| goal.merit(score)).collect();
    let top = merits.iter().copied().fold(f64::MIN, f64::max);
    merits.iter().position(|&merit| merit >= top - ROUNDING * top.abs()).unwrap_or(0)
}

/// The values of each pass over the rows. Across passes, drawn and missed folds would share rows.
fn repeats(scores: &Scores) -> Result<Vec<Range<usize>>> {
    let sizes = scores.test_sizes();
    let rows = sizes.iter().zip(scores.train_sizes()).map(|(test, train)| test + train).max().unwrap_or(0);
    let (mut repeats, mut start, mut tested) = (Vec::new(), 0, 0);
    for (fold, size) in sizes.iter().enumerate() {
        tested += size;
        let is_last = fold + 1 == sizes.len();
        let ends = if scores.overlap_in_time() == Some(1) {
            is_last
        } else {
            tested == rows || (is_last && start == 0 && tested < rows)
        };
        if ends {
            // A fold on which the metric is undefined has no value.
            let value = |split: usize| scores.folds().partition_point(|span| span.start < split);
            repeats.push(value(start)..value(fold + 1));
            (start, tested) = (fold + 1, 0);
        }
    }
    ensure!(
        !scores.is_pooled()
            && start == sizes.len()
            && repeats.len() == scores.repeats()
            && repeats.iter().all(|folds| folds.len() > 1),
        Unsupported,
        "the correction needs a score for each of several folds whose test rows do not overlap; search with `KFold`, \
         `StratifiedKFold` or `TimeSeriesSplit`, on folds large enough not to be `Pooled`"
    );
    Ok(repeats)
}

/// A search's best score, before and after [correcting](Tuned::optimism) for the luck of winning.
#[derive(Debug, Clone, PartialEq)]
pub struct Optimism {
    title: String,
    best: f64,
    optimism: f64,
    candidates: usize,
}

impl Optimism {
    /// The winner's mean score less the corrected one. For a loss it is negative.
    pub fn bias(&self) -> f64 {
        self.optimism
    }

    /// The score to expect on new data from the candidate that such a search picks. It is still a
    /// little [optimistic](Tuned::optimism).
    pub fn corrected_score(&self) -> f64 {
        self.best - self.optimism
    }
}

impl fmt::Display for Optimism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [corrected, best] = [self.corrected_score(), self.best].map(number);
        let candidates = counted(self.candidates, "candidate");
        writeln!(f, "{} {corrected}, corrected from {best} as the best of {candidates} (no new fits)", self.title)?;
        write!(f, "  this removes only part of the luck; cross-validating the search removes it all")
    }
}

//! How much of a search's best score is luck: the bootstrap bias correction of Tsamardinos,
//! Greasidou and Borboudakis, on the table of fold scores.

use std::fmt;
use std::ops::Range;

use super::draws::{fill_below, stream};
use super::p_value::ROUNDING;
use crate::error::{Result, ensure};
use crate::evaluate::Scores;
use crate::random::DEFAULT_SEED;
use crate::search::Tuned;
use crate::stats::mean;
use crate::text::{counted, number};

const DRAWS: usize = 1000;

impl<P, M> Tuned<P, M> {
    /// The winner's score with most of the luck of winning taken out, at no new fits.
    ///
    /// Each of 1,000 draws resamples the folds, picks the best candidate on those drawn, and scores
    /// it on the others. A search keeps no predictions, so it draws folds where the original method
    /// draws rows. With repeated k-fold, a draw keeps to one repeat.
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
    /// If the scores are pooled or not from several folds, or the winner was chosen other than by
    /// the best mean among all candidates: by racing, halving or a selection rule. Also unless the
    /// folds' sizes show that a repeat tests no row twice, which rules out repeated hold-outs, purged
    /// folds and a short sliding window.
    pub fn optimism(&self) -> Result<Optimism> {
        let (rows, best) = (self.table().rows(), self.best_scores());
        ensure!(
            rows.iter().all(|row| row.dropped().is_none()) && self.table().best_row().rank() == Some(1),
            Unsupported,
            "the correction replays picking the best mean of all candidates, but this search dropped some or chose \
             by another rule; pass the search to `cross_val_score` for an honest score"
        );
        let candidates: Vec<&[f64]> = rows.iter().filter_map(|row| row.scores().ok()).map(Scores::values).collect();
        let optimism = optimism(&candidates, best)?;
        Ok(Optimism { title: best.title(), best: best.mean(), optimism, candidates: candidates.len() })
    }
}

fn optimism(candidates: &[&[f64]], best: &Scores) -> Result<f64> {
    let repeats = repeats(best)?;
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
        let merits: Vec<f64> = candidates.iter().map(|values| best.goal().merit(mean_on(values, &drawn))).collect();
        let top = merits.iter().copied().fold(f64::MIN, f64::max);
        let winner = merits.iter().position(|&merit| merit >= top - ROUNDING * top.abs()).unwrap_or(0);
        // The real winner's mean on the missed folds averages to its own mean, so taking the gap
        // leaves the expectation as it is, and gives exactly 0 for a winner that always wins.
        gaps.push(mean_on(best.values(), &missed) - mean_on(candidates[winner], &missed));
    }
    let optimism = mean(&gaps);
    ensure!((best.mean() - optimism).is_finite(), Undefined, "the correction overflows; work in larger units");
    Ok(optimism)
}

/// The folds of each pass over the rows. Across passes, drawn and missed folds would share rows.
fn repeats(scores: &Scores) -> Result<Vec<Range<usize>>> {
    let sizes = scores.test_sizes();
    let rows = sizes.iter().zip(scores.train_sizes()).map(|(test, train)| test + train).max().unwrap_or(0);
    let (mut repeats, mut start, mut tested) = (Vec::new(), 0, 0);
    for (fold, size) in sizes.iter().enumerate() {
        tested += size;
        if tested == rows || (fold + 1 == sizes.len() && start == 0 && tested < rows) {
            repeats.push(start..fold + 1);
            (start, tested) = (fold + 1, 0);
        }
    }
    ensure!(
        !scores.is_pooled()
            && start == sizes.len()
            && repeats.len() == scores.repeats()
            && repeats.iter().all(|folds| folds.len() > 1),
        Unsupported,
        "the correction needs a score for each of several folds whose sizes show that their test rows do not \
         overlap; search with `KFold`, `StratifiedKFold` or a `TimeSeriesSplit` with no window, and a metric without \
         `Pooled`"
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
        write!(f, "{} {corrected}, corrected from {best} as the best of {candidates} (no new fits)", self.title)
    }
}

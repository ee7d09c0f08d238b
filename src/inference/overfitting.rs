//! How often the winner of a search is no better than the rest on other rows.

use std::collections::BTreeMap;

use crate::error::{Result, ensure};
use crate::evaluate::Scores;
use crate::search::SearchTable;
use crate::split::{Splits, combinations};
use crate::stats::{binary_unit, largest_magnitude, mean};

/// More blocks than this are merged with their neighbours. It gives 12,870 halves.
const MOST_BLOCKS: usize = 16;

/// The probability of backtest overfitting: how often the candidate that wins on half of the folds
/// falls below the median candidate on the other half. It is near 0.5 if the search picks by luck,
/// and near 0 if the winner's lead lasts. It costs no fits.
///
/// The tested rows are cut into at most 16 blocks along the edges of the `splits`, which must be the
/// search's. Every half of the blocks is tried, with the folds that test only inside it against those
/// that test only outside. A place exactly at the median counts half, and failed candidates are left
/// out. The method is Bailey, Borwein, López de Prado and Zhu's.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::diabetes();
/// let splits = PurgedKFold::new(10, 0).split(&data)?;
/// let tuned = GridSearch::new([1.0, 1e6, 1e8], |&alpha| Ridge::new(alpha), &splits, Mse).fit(&data)?;
/// assert_eq!(backtest_overfitting(tuned.table(), &splits)?, 0.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the splits are not the search's, fewer than two candidates were scored, any was dropped or left
/// unfinished, the scores are pooled, or no half of the blocks has folds both inside and outside it.
#[doc(alias = "PBO", alias = "CSCV")]
pub fn backtest_overfitting(search: &SearchTable, splits: &Splits) -> Result<f64> {
    let candidates = fully_scored(search, splits)?;
    let (blocks, blocks_of_split) = blocks(splits);
    let unit = binary_unit(largest_magnitude(candidates.iter().flat_map(|scores| scores.values())));
    // For each set of blocks, each candidate's total over the folds that test that set.
    let mut totals = BTreeMap::<u32, Vec<f64>>::new();
    for (value, folds) in candidates[0].folds().iter().enumerate() {
        let totals = totals.entry(blocks_of_split[folds.start]).or_insert_with(|| vec![0.0; candidates.len()]);
        let merits = candidates.iter().map(|scores| scores.goal().merit(scores.values()[value]) / unit);
        totals.iter_mut().zip(merits).for_each(|(total, merit)| *total += merit);
    }
    let totals: Vec<_> = totals.into_iter().collect();
    let total_within = |half: u32| {
        let within = totals.iter().filter(|(tested, _)| tested & !half == 0).map(|(_, totals)| totals.clone());
        within.reduce(|sums, totals| sums.iter().zip(totals).map(|(sum, total)| sum + total).collect())
    };
    let halves = combinations(blocks, blocks / 2).map(|half| half.iter().map(|block| 1 << block).sum::<u32>());
    let sides = halves.filter_map(|half| total_within(half).zip(total_within(!half)));
    let outcomes = sides.flat_map(|(one, other)| [share_overfitted(&one, &other), share_overfitted(&other, &one)]);
    let outcomes: Vec<f64> = outcomes.collect();
    ensure!(
        !outcomes.is_empty(),
        Unsupported,
        "no half of the tested rows has one of the {} folds wholly inside it and another wholly outside; use \
         `PurgedKFold` with 8 to 16 folds, or test at most half of the blocks at a time",
        splits.len()
    );
    Ok(mean(&outcomes))
}

fn fully_scored<'a>(search: &'a SearchTable, splits: &Splits) -> Result<Vec<&'a Scores>> {
    let best = search.best_scores();
    ensure!(
        best.fingerprint() == splits.fingerprint(),
        InvalidSplit,
        "the search was scored on other splits; pass those that its splitter makes of its data"
    );
    ensure!(
        !best.is_pooled(),
        Unsupported,
        "{} has no value for each fold, so the folds cannot be halved; use larger folds, and no `Pooled`",
        best.name()
    );
    ensure!(
        !search.is_partial() && search.rows().iter().all(|row| row.dropped().is_none()),
        Unsupported,
        "some candidates were not scored on every fold, and the rest are no fair sample; search without racing, \
         halving or stopping"
    );
    let candidates: Vec<_> = search.rows().iter().filter_map(|row| row.scores().ok()).collect();
    ensure!(candidates.len() > 1, Undefined, "1 candidate was scored, so nothing was chosen; search among more");
    Ok(candidates)
}

/// The number of blocks, and those that each split tests, as bits. Rows that the same splits test share a block.
fn blocks(splits: &Splits) -> (usize, Vec<u32>) {
    // Each split parts every set of rows that it tests from the rest of that set. 0 is never tested.
    let (mut set_of_row, mut first_split) = (vec![0; splits.n_rows()], vec![0]);
    for (index, split) in splits.iter().enumerate() {
        let mut parted = BTreeMap::new();
        for &row in split.test() {
            let set = set_of_row[row];
            set_of_row[row] = *parted.entry(set).or_insert_with(|| {
                first_split.push(if set == 0 { index } else { first_split[set] });
                first_split.len() - 1
            });
        }
    }
    let mut sets: Vec<_> = set_of_row.iter().filter(|&&set| set > 0).map(|&set| (first_split[set], set)).collect();
    sets.sort_unstable();
    sets.dedup();
    let (count, mut bit_of_set) = (sets.len().min(MOST_BLOCKS), vec![0; first_split.len()]);
    sets.iter().enumerate().for_each(|(rank, &(_, set))| bit_of_set[set] = 1 << (rank * count / sets.len()));
    let bits = splits.iter().map(|split| split.test().iter().fold(0, |bits, &row| bits | bit_of_set[set_of_row[row]]));
    (count, bits.collect())
}

/// The share of the candidates that tie for the best merit on one side that are below the median on the other.
fn share_overfitted(chosen_on: &[f64], judged_on: &[f64]) -> f64 {
    let best = chosen_on.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut ascending = judged_on.to_vec();
    ascending.sort_unstable_by(f64::total_cmp);
    let overfitted = |(_, &merit): (_, &f64)| {
        let worse = ascending.partition_point(|&other| other < merit);
        let better = ascending.len() - ascending.partition_point(|&other| other <= merit);
        0.5 + 0.5 * f64::from(better.cmp(&worse) as i8)
    };
    let winners = chosen_on.iter().zip(judged_on).filter(|&(&merit, _)| merit == best);
    mean(&winners.map(overfitted).collect::<Vec<_>>())
}

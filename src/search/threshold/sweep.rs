//! Scoring every threshold in one pass over sorted outputs.

use crate::data::Target;
use crate::error::Result;
use crate::evaluate::Truth;
use crate::metrics::{Goal, Scorer};
use crate::search::ranking::ranked;
use crate::stats::largest_magnitude;

/// How many thresholds are scored both ways before the short way is trusted.
const PROBES: usize = 5;
/// How many thresholds are tried where each costs a pass over the rows.
const COARSE_THRESHOLDS: usize = 256;
/// How far two orders of summing the same weights may move a score, relative to the largest.
const AGREEMENT: f64 = 1e-9;

/// A held-out row of positive weight.
pub(super) struct Case {
    pub(super) output: f64,
    pub(super) is_positive: bool,
    pub(super) weight: f64,
}

/// Scores rows, each a truth, a decision and a weight. The flag says whether the weights are passed on.
type Score<'a> = &'a dyn Fn(&mut dyn Iterator<Item = (bool, bool, f64)>, bool) -> Result<f64>;

/// The best threshold and its score. `classes` has the negative class, then the positive.
pub(super) fn best_threshold<Y: Target>(
    cases: Vec<Case>,
    classes: &[Y; 2],
    scorer: &dyn Scorer<Y>,
    weighted: bool,
    neutral: f64,
) -> Result<(f64, f64)> {
    let score: Score<'_> = &|rows, weighted| {
        let (mut y, mut predicted, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for (truth, decision, weight) in rows {
            y.push(classes[usize::from(truth)].clone());
            predicted.push(classes[usize::from(decision)].clone());
            weights.push(weight);
        }
        let span = 0..y.len();
        let truth = Truth { y, weights: weighted.then_some(weights), numbers: span.clone().collect(), history: None };
        truth.score(scorer, span, &predicted.into())
    };
    Sweep::new(cases, score, scorer.goal(), weighted, neutral).best()
}

struct Sweep<'a> {
    /// By ascending output. At least one.
    cases: Vec<Case>,
    score: Score<'a>,
    goal: Goal,
    weighted: bool,
    /// Each threshold, with the number of cases below it. The nearest to neutral comes first.
    cuts: Vec<(f64, usize)>,
}

impl<'a> Sweep<'a> {
    fn new(mut cases: Vec<Case>, score: Score<'a>, goal: Goal, weighted: bool, neutral: f64) -> Self {
        cases.sort_by(|a, b| a.output.total_cmp(&b.output));
        let cut = |below: usize| {
            let threshold = match (below.checked_sub(1).map(|last| cases[last].output), cases.get(below)) {
                (Some(low), Some(high)) if low == high.output => return None,
                (Some(low), Some(high)) => low.midpoint(high.output).max(low.next_up()),
                (Some(highest), None) => highest.next_up().max(neutral),
                (None, lowest) => lowest?.output.min(neutral),
            };
            Some((threshold, below))
        };
        let mut cuts: Vec<_> = (0..=cases.len()).filter_map(cut).collect();
        cuts.sort_by(|a, b| (a.0 - neutral).abs().total_cmp(&(b.0 - neutral).abs()));
        Self { cases, score, goal, weighted, cuts }
    }

    /// The best threshold and its score. Among ties, the nearest to neutral wins.
    fn best(&self) -> Result<(f64, f64)> {
        let by_cells = self.scores_by_cells();
        let fast = self.winner(&by_cells).filter(|&winner| {
            let largest = largest_magnitude(by_cells.iter().flatten());
            self.spread(PROBES).into_iter().chain([winner]).all(|cut| match (by_cells[cut], self.score_by_rows(cut)) {
                (Some(short), Ok(long)) => (short - long).abs() <= AGREEMENT * largest,
                (short, long) => short.is_none() && long.is_err(),
            })
        });
        // A scorer that ignores weights, or counts rows, cannot be given four cells in their place.
        let winner = fast.or_else(|| {
            let mut by_rows = vec![None; self.cuts.len()];
            self.spread(COARSE_THRESHOLDS).into_iter().for_each(|cut| by_rows[cut] = self.score_by_rows(cut).ok());
            self.winner(&by_rows)
        });
        let cut = winner.unwrap_or(0);
        let score = self.score_by_rows(cut).map_err(|error| error.at("no threshold could be scored"))?;
        Ok((self.cuts[cut].0, score))
    }

    fn winner(&self, scores: &[Option<f64>]) -> Option<usize> {
        let scored = scores.iter().enumerate().filter_map(|(cut, score)| Some((cut, [(*score)?])));
        ranked(scored, self.goal).first().map(|&(cut, _)| cut)
    }

    /// Up to `count` cuts, evenly spread from the lowest to the highest.
    fn spread(&self, count: usize) -> Vec<usize> {
        let mut ascending: Vec<usize> = (0..self.cuts.len()).collect();
        ascending.sort_unstable_by_key(|&cut| self.cuts[cut].1);
        let mut cuts: Vec<usize> =
            (0..count).map(|step| ascending[step * (ascending.len() - 1) / (count - 1)]).collect();
        cuts.dedup();
        cuts
    }

    /// A row of weight 2 counts as two rows, so the confusion matrix's four cells, as four weighted
    /// rows, have the score of all the rows.
    fn scores_by_cells(&self) -> Vec<Option<f64>> {
        // Summed from each end, since subtracting from a total would leave dust in an empty cell.
        let below = running_weights(self.cases.iter());
        let above = running_weights(self.cases.iter().rev());
        let score = |&(_, count): &(f64, usize)| {
            let by_decision = [below[count], above[self.cases.len() - count]];
            let cells = [(false, false), (false, true), (true, false), (true, true)]
                .map(|(truth, decision)| (truth, decision, by_decision[usize::from(decision)][usize::from(truth)]));
            (self.score)(&mut cells.into_iter().filter(|cell| cell.2 > 0.0), true).ok()
        };
        self.cuts.iter().map(score).collect()
    }

    fn score_by_rows(&self, cut: usize) -> Result<f64> {
        let row = |case: &Case| (case.is_positive, case.output >= self.cuts[cut].0, case.weight);
        (self.score)(&mut self.cases.iter().map(row), self.weighted)
    }
}

/// The negative and the positive weight among the first 0, 1, 2 and so on of the cases.
fn running_weights<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<[f64; 2]> {
    let totals = cases.scan([0.0; 2], |totals, case| {
        totals[usize::from(case.is_positive)] += case.weight;
        Some(*totals)
    });
    [[0.0; 2]].into_iter().chain(totals).collect()
}

//! The order of rows whose probabilities were rounded into ties near 0 or 1.

use ndarray::{Array1, ArrayView1};

/// Nearer than this to 0 or 1, a tie is put down to rounding. Further in, even `f32` tells apart
/// log-odds that differ by 0.001.
const MARGIN: f64 = 1e-4;

fn is_saturated(probability: f64) -> bool {
    probability.min(1.0 - probability) < MARGIN
}

/// Orders by probability, and where that is saturated, then by decision score.
pub(super) fn rank_key(probability: f64, decision_score: f64) -> (f64, f64) {
    // Adding 0 turns -0 into 0.
    (probability + 0.0, if is_saturated(probability) { decision_score + 0.0 } else { 0.0 })
}

/// Rows ranked by [`rank_key`].
pub(crate) struct Untied {
    /// Each row's rank, from 0. Rows that still tie share one.
    pub(super) ranks: Array1<f64>,
    /// The probability at each rank.
    pub(super) probabilities: Vec<f64>,
}

impl Untied {
    /// `None` if the decision scores break no tie.
    pub(crate) fn new(probabilities: ArrayView1<'_, f64>, decision_scores: ArrayView1<'_, f64>) -> Option<Self> {
        let keys = || probabilities.iter().zip(decision_scores).map(|(&p, &score)| rank_key(p, score)).zip(0..);
        // The saturated rows are checked first, as they are mostly few.
        let saturated = sorted(keys().filter(|&((probability, _), _)| is_saturated(probability)).collect());
        saturated.windows(2).find(|pair| pair[0].0.0 == pair[1].0.0 && pair[0].0 != pair[1].0)?;

        let mut untied = Self { ranks: Array1::zeros(probabilities.len()), probabilities: Vec::new() };
        for tied in sorted(keys().collect()).chunk_by(|one, next| one.0 == next.0) {
            tied.iter().for_each(|&(_, row)| untied.ranks[row] = untied.probabilities.len() as f64);
            untied.probabilities.push(tied[0].0.0);
        }
        Some(untied)
    }
}

fn sorted(mut rows: Vec<((f64, f64), usize)>) -> Vec<((f64, f64), usize)> {
    rows.sort_unstable_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    rows
}

//! Whether a shortcut can answer for a real scaler, whose rounding it does not reproduce.
//!
//! That rounding moves a distance by up to `4.4e-16` of the query's size. The constants follow from this bound.

use super::questions::Questions;
use super::settings::Weighting;

/// A distance above this share of the size keeps its first nine digits. A nearer one is blurred.
const LEAST_SHARP: f64 = 1e-6;

/// A distance above this share of the size keeps its first six. Rows rounded to `f32` are about 25 times as far apart.
const LEAST_RANKED: f64 = 1e-9;

/// Two such distances in this ratio keep their order, with a tenfold margin.
pub(super) const LEAST_RATIO: f64 = 1.0 + 1e-5;

/// `distances` are those of a shortlist that reaches `LEAST_RATIO` times as far as the last neighbour.
///
/// Blurred neighbours must keep their places. If votes go by distance, the shares of two would be
/// blurred too; one alone leaves the sharp ones shares that are right to 1e-9, and a copy leaves them none.
pub(super) fn is_resolved(distances: impl Iterator<Item = f64>, size: f64, questions: Questions<'_>) -> bool {
    let mut near: Vec<f64> = distances.filter(|&distance| distance < LEAST_SHARP * size).collect();
    near.sort_unstable_by(f64::total_cmp);
    let (copies, blurred) = near.split_at(near.partition_point(|&distance| distance == 0.0));
    let Some(&nearest) = blurred.first() else { return true };
    let shares_votes = copies.is_empty()
        && blurred.len() > 1
        && questions.candidates.iter().any(|candidate| candidate.weighting == Weighting::Distance && candidate.k > 1);
    let keep_places = blurred.windows(2).take(questions.largest_k()).all(|pair| pair[1] > LEAST_RATIO * pair[0]);
    nearest >= LEAST_RANKED * size && keep_places && !shares_votes
}

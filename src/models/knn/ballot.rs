//! Counting a neighbourhood's votes, for any number of settings in one sweep.

use super::neighbourhood::{Neighbourhood, SUMMING_ERROR, Tier};
use super::points::Vote;
use super::questions::Questions;
use super::settings::{Settings, Weighting};
use super::training::Targets;

struct Votes {
    /// By class.
    weights: Vec<f64>,
    sum: f64,
}

impl Votes {
    fn clear(&mut self) {
        self.weights.fill(0.0);
        self.sum = 0.0;
    }

    #[inline]
    fn add(&mut self, votes: &[Vote], factor: f64) {
        for vote in votes {
            self.weights[vote.class] += factor * vote.weight;
            self.sum += factor * vote.sum;
        }
    }

    fn set_to_multiple(&mut self, other: &Self, factor: f64) {
        self.weights.iter_mut().zip(&other.weights).for_each(|(weight, other)| *weight = factor * other);
        self.sum = factor * other.sum;
    }
}

/// It is reused from query to query.
pub(super) struct Ballot {
    /// `None` for classes.
    target_unit: Option<f64>,
    /// Of the tiers that lie wholly within the first `k` places.
    whole: Votes,
    /// Of those, and the tier that shares the last places.
    shared: Votes,
}

impl Ballot {
    pub(super) fn new(targets: &Targets, target_unit: f64) -> Self {
        let tally = || Votes { weights: vec![0.0; targets.class_count()], sum: 0.0 };
        let target_unit = matches!(targets, Targets::Numbers(_)).then_some(target_unit);
        Self { target_unit, whole: tally(), shared: tally() }
    }

    pub(super) fn count(&mut self, near: &Neighbourhood, questions: Questions<'_>, answers: &mut [f64]) {
        let (mut counted, mut before) = (0, None::<&Settings>);
        let answers = answers.chunks_exact_mut(1 + questions.probabilities);
        for (candidate, answer) in questions.candidates.iter().zip(answers) {
            let Settings { k, weighting, .. } = *candidate;
            if before.replace(candidate).is_none_or(|before| before.weighting != weighting || before.k > k) {
                self.whole.clear();
                counted = 0;
            }
            let votes = |tier: &Tier| &near.votes[tier.votes.clone()];
            while let Some(tier) = near.tiers.get(counted).filter(|tier| tier.places.end <= k) {
                self.whole.add(votes(tier), closeness(near, tier, weighting));
                counted += 1;
            }
            let (tally, tiers) = match near.tiers.get(counted).filter(|tier| tier.places.start < k) {
                None => (&self.whole, &near.tiers[..counted]),
                Some(tier) => {
                    // The others are scaled up, not the tier down, so that counts stay whole and equal
                    // probabilities are equal to the bit.
                    self.shared.set_to_multiple(&self.whole, tier.places.len() as f64);
                    self.shared.add(votes(tier), (k - tier.places.start) as f64 * closeness(near, tier, weighting));
                    (&self.shared, &near.tiers[..=counted])
                }
            };
            answer[0] = match self.target_unit {
                _ if tiers[tiers.len() - 1].distance == f64::INFINITY => f64::NAN,
                Some(unit) => (tally.sum / tally.weights[0] * unit).clamp(f64::MIN, f64::MAX),
                None => winner(&tally.weights, near, tiers, weighting) as f64,
            };
            if questions.probabilities > 0 {
                let total: f64 = tally.weights.iter().sum();
                answer[1..].iter_mut().zip(&tally.weights).for_each(|(share, weight)| *share = weight / total);
            }
        }
    }
}

/// Relative to the nearest tier's, so that it cannot overflow, and is 0 beyond an exact match.
#[inline]
fn closeness(near: &Neighbourhood, tier: &Tier, weighting: Weighting) -> f64 {
    if weighting == Weighting::Uniform || tier.places.start == 0 { 1.0 } else { near.tiers[0].distance / tier.distance }
}

#[inline]
fn winner(weights: &[f64], near: &Neighbourhood, tiers: &[Tier], weighting: Weighting) -> usize {
    let nearest = tiers[0].distance;
    let inexact = weighting == Weighting::Distance && nearest > 0.0;
    let slack = SUMMING_ERROR + if inexact { near.tolerance.at(nearest) / nearest } else { 0.0 };
    let enough = weights.iter().fold(0.0, |most, &weight| if weight > most { weight } else { most }) * (1.0 - slack);
    let (mut leaders, mut leader) = (0, 0);
    for (class, &weight) in weights.iter().enumerate() {
        leaders += usize::from(weight >= enough);
        leader += usize::from(weight >= enough) * class;
    }
    if leaders == 1 {
        return leader;
    }
    break_tie((0..weights.len()).filter(|&class| weights[class] >= enough).collect(), near, tiers)
}

/// Of these ascending classes, the one that leads in the nearest tier that tells them apart.
fn break_tie(mut tied: Vec<usize>, near: &Neighbourhood, tiers: &[Tier]) -> usize {
    let mut weights = Vec::new();
    for tier in tiers {
        if tied.len() == 1 {
            break;
        }
        weights.clear();
        weights.resize(tied.len(), 0.0);
        for vote in &near.votes[tier.votes.clone()] {
            if let Ok(index) = tied.binary_search(&vote.class) {
                weights[index] += vote.weight;
            }
        }
        let enough = weights.iter().copied().fold(0.0, f64::max) * (1.0 - SUMMING_ERROR);
        let mut leads = weights.iter().map(|&weight| weight >= enough);
        tied.retain(|_| leads.next() == Some(true));
    }
    tied[0]
}

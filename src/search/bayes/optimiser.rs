//! Proposing the next candidate, from the outcomes so far.
//!
//! A few values of the boldness, the kernel's priors and the scaling of losses were compared on YAHPO Gym
//! (Pfisterer and others, 2022), on other instances than the guide reports. Those for families were compared on
//! the pipelines of benches/bayes.py, with other seeds and four more data sets. The other constants are untuned.

use super::acquisition::promising;
use super::domain::{Domain, Point, position_in};
use super::halton::halton;
use super::kernel::Kernel;
use super::outcomes::{Outcome, sample_of};
use super::process::{Process, Sample};
use super::region::Region;
use super::space::AnySpace;
use crate::error::Result;

/// Steps that the kernel takes for each batch, from where the last left it.
const KERNEL_STEPS: usize = 5;
/// Trials take turns to minimise the predicted loss less this many standard deviations. Smaller values
/// stayed in local optima.
const BOLDNESS: [f64; 3] = [4.0, 3.0, 2.0];
/// One trial in this many goes to another family than the leader's, if there is one.
const RIVALS_TURN: usize = 4;
/// A candidate this close to a trial in every setting, as a share of its range, only polishes that trial.
const NEAR: f64 = 0.02;
/// With this many trials, a model of families counts half the deviation at a corner. With more, it counts more.
const THIN: f64 = 15.0;

/// Where proposals come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sampling {
    Model,
    Random,
    SpaceFilling,
}

/// What is known when a candidate is proposed.
#[derive(Clone, Copy)]
pub(super) struct Evidence<'a> {
    pub(super) outcomes: &'a [Outcome],
    /// Taken, and not yet scored.
    pub(super) pending: &'a [Point],
    /// The standard error of a difference between good candidates.
    pub(super) noise: f64,
}

impl Evidence<'_> {
    fn count(&self) -> usize {
        self.outcomes.len() + self.pending.len()
    }

    /// Whether the nearest trial failed. The bound alone would go on probing among failures, as it is unsure of them.
    fn would_fail(&self, point: &[f64], domains: &[Domain]) -> bool {
        let distance = |outcome: &Outcome| -> f64 {
            let square = |(setting, domain)| match (position_in(point, setting), position_in(&outcome.point, setting)) {
                (Some(one), Some(other)) if !matches!(domain, &Domain::Choice(_)) => (one - other).powi(2),
                (one, other) => f64::from(one != other),
            };
            domains.iter().enumerate().map(square).sum()
        };
        let nearest =
            |failed: bool| self.outcomes.iter().filter(|it| it.loss.is_none() == failed).map(distance).reduce(f64::min);
        nearest(true).is_some_and(|failure| nearest(false).is_none_or(|success| failure < success))
    }

    fn neighbours(&self, point: &[f64]) -> usize {
        let tried = self.outcomes.iter().map(|outcome| &outcome.point).chain(self.pending);
        tried.filter(|tried| is_near(tried, point)).count()
    }
}

pub(super) struct Optimiser {
    sampling: Sampling,
    seed: u64,
    kernel: Kernel,
    /// How many points of the space-filling sequence have been used.
    spread: usize,
}

impl Optimiser {
    pub(super) fn new(sampling: Sampling, seed: u64) -> Self {
        Self { sampling, seed, kernel: Kernel::new(Vec::new()), spread: 0 }
    }

    /// Takes a new candidate from the space, unless it is used up.
    pub(super) fn propose(&mut self, space: &mut AnySpace<'_>, evidence: Evidence<'_>) -> Result<Option<Point>> {
        let domains = space.domains();
        // Enough to meet each item of a choice about twice.
        let items = domains.iter().map(|domain| domain.width()).max().unwrap_or(0);
        let first_trials = (3 + (4 * domains.len()).isqrt()).max((2 * items).min(20));
        if self.sampling == Sampling::Model
            && evidence.count() >= first_trials
            && let Some(point) = self.by_model(space, evidence)?
        {
            return Ok(Some(point));
        }
        if self.sampling != Sampling::Random {
            self.spread += 1;
            if let Some(point) = space.take(halton(self.spread - 1, domains.len(), self.seed))? {
                return Ok(Some(point));
            }
        }
        space.take_any()
    }

    /// `None` if the outcomes give the model nothing to go by, or it finds nothing new.
    fn by_model(&mut self, space: &mut AnySpace<'_>, evidence: Evidence<'_>) -> Result<Option<Point>> {
        let Evidence { outcomes, pending, noise } = evidence;
        let Some(sample) = sample_of(&Vec::from_iter(outcomes), noise) else { return Ok(None) };
        let mut steps = if pending.is_empty() { KERNEL_STEPS } else { 0 };
        if self.kernel.domains() != space.domains() {
            (self.kernel, steps) = (Kernel::new(space.domains()), 2 * KERNEL_STEPS);
        }
        let rivals = Region::of_rival_families(space, outcomes);
        let count = evidence.count();
        if count.is_multiple_of(RIVALS_TURN)
            && let Some(point) = self.among(space, evidence, &rivals)?
        {
            return Ok(Some(point));
        }
        let points = ranked(space, (&mut self.kernel, steps), sample, evidence, None)?;
        for point in points.into_iter().filter(|point| !evidence.would_fail(point, self.kernel.domains())) {
            // Polishing gets every other trial at most, and one spot only a share of them all.
            let (neighbours, settings) = (evidence.neighbours(&point), point.iter().filter(|it| !it.is_nan()).count());
            if neighbours > settings + count / 10 || (neighbours > 0 && count % 2 == 1) {
                if !rivals.is_empty() {
                    return self.among(space, evidence, &rivals);
                }
                if let Some(half) = Region::of_other_half(space, outcomes) {
                    return self.within(space, evidence, &half);
                }
            }
            if let Some(point) = space.take(point)? {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    /// Takes a point of the first family that is not used up. Half the time it borrows the settings that it shares
    /// with the leader: its own few trials cannot tune those too, and with poor ones it would never look good.
    fn among(&self, space: &mut AnySpace<'_>, evidence: Evidence<'_>, families: &[Region]) -> Result<Option<Point>> {
        for family in families {
            let beside = family.beside_leader(evidence.outcomes).filter(|_| space.random().below(2) == 0);
            for region in beside.iter().chain([family]) {
                if let Some(point) = self.within(space, evidence, region)? {
                    return Ok(Some(point));
                }
            }
        }
        Ok(None)
    }

    /// Takes the most promising point of a region that is not near a trial, by a model of that region alone.
    fn within(&self, space: &mut AnySpace<'_>, evidence: Evidence<'_>, region: &Region) -> Result<Option<Point>> {
        let inside: Vec<&Outcome> =
            evidence.outcomes.iter().filter(|outcome| region.contains(&outcome.point)).collect();
        let points = match sample_of(&inside, evidence.noise) {
            Some(sample) => ranked(space, (&mut self.kernel.clone(), KERNEL_STEPS), sample, evidence, Some(region))?,
            None => vec![region.confine(Point::new(), space.random())],
        };
        let is_open =
            |point: &Point| evidence.neighbours(point) == 0 && !evidence.would_fail(point, self.kernel.domains());
        for point in points.into_iter().filter(is_open) {
            if let Some(point) = space.take(point)? {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }
}

/// Improves the kernel by some steps, and gives points that are not taken, the most promising first.
fn ranked(
    space: &mut AnySpace<'_>,
    (kernel, steps): (&mut Kernel, usize),
    mut sample: Sample,
    evidence: Evidence<'_>,
    region: Option<&Region>,
) -> Result<Vec<Point>> {
    let mut process = Process::new(kernel, &sample);
    for _ in 0..steps {
        process.iter().for_each(|process| process.improve(kernel, &sample));
        process = Process::new(kernel, &sample);
    }
    // The latest that are pending are believed to score as predicted, though no better than the best.
    let (pending, best) = (&evidence.pending[evidence.pending.len().saturating_sub(100)..], sample.values[0]);
    if let Some(fitted) = process.as_ref().filter(|_| !pending.is_empty()) {
        sample.values.extend(fitted.predict(kernel, pending).iter().map(|(mean, _)| mean.max(best)));
        sample.points.extend_from_slice(pending);
        sample.variances.resize(sample.points.len(), 0.0);
        process = Process::new(kernel, &sample);
    }
    let Some(process) = process else { return Ok(Vec::new()) };

    let boldness = BOLDNESS[evidence.count() % BOLDNESS.len()];
    // A model is least sure of the corners, but families split the trials too thinly to visit them.
    let caution = if space.branching.is_empty() { 0.0 } else { THIN / sample.points.len() as f64 };
    let bound = |(point, (mean, deviation)): (&Point, (f64, f64))| {
        mean - boldness * deviation / (1.0 + caution * extremity(point, kernel.domains()))
    };
    let mut points = promising(space, region, &sample.points, &|points| {
        points.iter().zip(process.predict(kernel, points)).map(bound).collect()
    })?;
    points.retain(|point| !space.is_taken(point));
    Ok(points)
}

/// 1 where every number is at an end of its range, and near 0 where all are in the middle half.
fn extremity(point: &[f64], domains: &[Domain]) -> f64 {
    let numbers = point.iter().zip(domains).filter(|(at, domain)| !at.is_nan() && !matches!(domain, Domain::Choice(_)));
    let count = numbers.clone().count().max(1);
    numbers.map(|(at, _)| (2.0 * at - 1.0).powi(4)).sum::<f64>() / count as f64
}

fn is_near(one: &[f64], other: &[f64]) -> bool {
    (0..one.len().max(other.len())).all(|setting| match (position_in(one, setting), position_in(other, setting)) {
        (Some(one), Some(other)) => (one - other).abs() < NEAR,
        (one, other) => one == other,
    })
}

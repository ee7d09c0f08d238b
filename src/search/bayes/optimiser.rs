//! Proposing the next candidate, from the outcomes so far.

use super::acquisition::promising;
use super::domain::{Point, position_in};
use super::halton::halton;
use super::kernel::Kernel;
use super::outcomes::{Outcome, sample_of};
use super::process::Process;
use super::space::AnySpace;
use crate::error::Result;

/// Steps that the kernel takes for each batch, from where the last left it.
const KERNEL_STEPS: usize = 5;

/// A candidate this close to a trial in every setting, as a share of its range, only polishes that trial.
const NEAR: f64 = 0.02;

/// Where proposals come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sampling {
    Model,
    Random,
    SpaceFilling,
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

    /// Takes a new candidate from the space, unless it is used up. `pending` are those that are taken and
    /// not yet scored, and `noise` is the standard error of a difference between good candidates.
    pub(super) fn propose(
        &mut self,
        space: &mut AnySpace<'_>,
        outcomes: &[Outcome],
        pending: &[Point],
        noise: f64,
    ) -> Result<Option<Point>> {
        let domains = space.domains();
        // Enough to meet each item of a choice about twice.
        let items = domains.iter().map(|domain| domain.width()).max().unwrap_or(0);
        let first_trials = (3 + (4 * domains.len()).isqrt()).max((2 * items).min(20));
        if self.sampling == Sampling::Model && outcomes.len() + pending.len() >= first_trials {
            // A model that polishes one optimum may be wrong about the rest, so it gets only every other trial for that.
            let may_polish = (outcomes.len() + pending.len()) % 2 == 0;
            let tried = || outcomes.iter().map(|outcome| &outcome.point).chain(pending);
            for point in self.promising(space, outcomes, pending, noise)? {
                if space.is_taken(&point) {
                    continue;
                }
                if !may_polish && tried().any(|tried| is_near(tried, &point)) {
                    break;
                }
                if let Some(point) = space.take(point)? {
                    return Ok(Some(point));
                }
            }
        }
        if self.sampling != Sampling::Random {
            self.spread += 1;
            if let Some(point) = space.take(halton(self.spread - 1, domains.len(), self.seed))? {
                return Ok(Some(point));
            }
        }
        space.take_any()
    }

    /// None if the outcomes give the model nothing to go by.
    fn promising(
        &mut self,
        space: &mut AnySpace<'_>,
        outcomes: &[Outcome],
        pending: &[Point],
        noise: f64,
    ) -> Result<Vec<Point>> {
        let Some(mut sample) = sample_of(outcomes, noise) else { return Ok(Vec::new()) };
        let mut steps = if pending.is_empty() { KERNEL_STEPS } else { 0 };
        if self.kernel.domains() != space.domains() {
            (self.kernel, steps) = (Kernel::new(space.domains()), 2 * KERNEL_STEPS);
        }
        let mut process = Process::new(&self.kernel, &sample);
        for _ in 0..steps {
            process.iter().for_each(|process| process.improve(&mut self.kernel, &sample));
            process = Process::new(&self.kernel, &sample);
        }
        // Those that are pending are believed to score as predicted, though no better than the best.
        if let Some(fitted) = process.as_ref().filter(|_| !pending.is_empty()) {
            let (pending, best) = (&pending[pending.len().saturating_sub(100)..], sample.values[0]);
            sample.values.extend(fitted.predict(&self.kernel, pending).iter().map(|(mean, _)| mean.max(best)));
            sample.points.extend_from_slice(pending);
            sample.variances.resize(sample.points.len(), 0.0);
            process = Process::new(&self.kernel, &sample);
        }
        let Some(process) = process else { return Ok(Vec::new()) };

        let boldness = [4.0, 3.0, 2.0][(outcomes.len() + pending.len()) % 3];
        promising(space, &sample.points, &|points| {
            process.predict(&self.kernel, points).iter().map(|(mean, deviation)| mean - boldness * deviation).collect()
        })
    }
}

fn is_near(one: &[f64], other: &[f64]) -> bool {
    (0..one.len().max(other.len())).all(|setting| match (position_in(one, setting), position_in(other, setting)) {
        (Some(one), Some(other)) => (one - other).abs() < NEAR,
        (one, other) => one == other,
    })
}

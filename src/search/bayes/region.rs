//! Parts of the space away from the leader. A model of all the trials soon writes them off, though a
//! family that looks poor at random settings may be the best once it is tuned.

use super::domain::{Domain, Integers, Point, position_in};
use super::outcomes::Outcome;
use super::space::AnySpace;
use crate::random::Random;

/// The candidates that have one setting between two positions.
#[derive(Debug, Clone)]
pub(super) struct Region {
    setting: usize,
    low: f64,
    high: f64,
    /// Positions that proposals in it are held to.
    held: Point,
}

impl Region {
    pub(super) fn contains(&self, point: &[f64]) -> bool {
        position_in(point, self.setting).is_some_and(|position| (self.low..=self.high).contains(&position))
    }

    pub(super) fn confine(&self, mut point: Point, random: &mut Random) -> Point {
        point.resize(point.len().max(self.held.len()).max(self.setting + 1), f64::NAN);
        point.iter_mut().zip(&self.held).filter(|(_, held)| !held.is_nan()).for_each(|(own, held)| *own = *held);
        if !self.contains(&point) {
            point[self.setting] = self.low + (self.high - self.low) * random.uniform();
        }
        point
    }

    /// Holds proposals to the leader's values of the settings that they share with it.
    pub(super) fn beside_leader(&self, outcomes: &[Outcome]) -> Option<Self> {
        let mut held = leader(outcomes)?.point.clone();
        *held.get_mut(self.setting)? = f64::NAN;
        Some(Self { held, ..*self })
    }

    fn losses(&self, outcomes: &[Outcome]) -> impl Iterator<Item = Option<f64>> {
        outcomes.iter().filter(move |outcome| self.contains(&outcome.point)).map(|outcome| outcome.loss)
    }

    /// Such a region is left to the model of all the trials.
    fn mostly_fails(&self, outcomes: &[Outcome]) -> bool {
        self.losses(outcomes).map(|loss| if loss.is_none() { 1 } else { -1 }).sum::<i64>() > 0
    }

    /// The other items of the choices that decide which settings are drawn. The first has had the fewest trials
    /// for its place: the second best is due two thirds as many as the best, the third half, and so on.
    pub(super) fn of_rival_families(space: &AnySpace<'_>, outcomes: &[Outcome]) -> Vec<Self> {
        let (Some(leader), domains) = (leader(outcomes), space.domains()) else { return Vec::new() };
        let mut rivals: Vec<(f64, Self)> = Vec::new();
        for &setting in space.branching.iter().filter(|&&setting| position_in(&leader.point, setting).is_some()) {
            let count = domains[setting].width();
            for position in (0..count).map(|item| Integers::indices(count).position_of(item as i128)) {
                let region = Self { setting, low: position, high: position, held: Point::new() };
                if !region.contains(&leader.point) && !region.mostly_fails(outcomes) {
                    rivals.push((region.losses(outcomes).flatten().fold(f64::INFINITY, f64::min), region));
                }
            }
        }
        rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (place, (served, region)) in rivals.iter_mut().enumerate() {
            *served = ((region.losses(outcomes).count() + 1) * (place + 2)) as f64;
        }
        rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
        rivals.into_iter().map(|(_, region)| region).collect()
    }

    /// The half of some number's range in which the leader does not lie.
    pub(super) fn of_other_half(space: &mut AnySpace<'_>, outcomes: &[Outcome]) -> Option<Self> {
        let (leader, domains) = (leader(outcomes)?, space.domains());
        let half = |setting: usize| {
            let low = if position_in(&leader.point, setting)? < 0.5 { 0.5 } else { 0.0 };
            (!matches!(domains[setting], Domain::Choice(_))).then(|| Self {
                setting,
                low,
                high: low + 0.5,
                held: Point::new(),
            })
        };
        let halves: Vec<Self> = (0..domains.len()).filter_map(half).filter(|it| !it.mostly_fails(outcomes)).collect();
        (!halves.is_empty()).then(|| halves[space.random().below(halves.len())].clone())
    }
}

fn leader(outcomes: &[Outcome]) -> Option<&Outcome> {
    let scored = outcomes.iter().filter_map(|outcome| Some((outcome.loss?, outcome)));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

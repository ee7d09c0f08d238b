//! The candidates that a closure can make, and which of them have been taken.

use std::collections::BTreeSet;
use std::fmt::Debug;

use super::Draw;
use super::domain::{Domain, Integers, Point, position_in};
use super::draw::printed;
use crate::error::{Result, ensure};
use crate::random::{Random, digest_of, mix};

/// Random runs of the closure before any fit, to meet its settings and their faults.
const PROBES: usize = 500;
/// Random tries at a new candidate, before the space is walked through in order.
const TRIES: usize = 200;
/// A walk that meets this many taken candidates in a row takes the space for used up. It matters only
/// where the closure makes few candidates out of many draws, as by rounding.
const LONGEST_WALK: usize = 100_000;
/// How many values of a real setting a walk visits.
const REAL_STEPS: usize = 128;

/// A closure with its candidates' type hidden, so that the optimiser is compiled once.
pub(super) trait Closure {
    /// Makes a candidate, and holds it until the next call.
    fn call(&mut self, draw: &mut Draw);
    fn last(&self) -> &dyn Debug;
}

pub(super) struct Space<C: ?Sized> {
    draw: Draw,
    /// Digests of points, and of candidates as they print, since several points may make one candidate.
    taken: BTreeSet<u64>,
    /// The settings that were seen to change how a candidate prints. `Debug` may leave others out.
    shown: BTreeSet<usize>,
    /// The choices that were seen to decide which settings are drawn.
    pub(super) branching: BTreeSet<usize>,
    /// Where the walk goes on, if it has not ended.
    walk: Option<Point>,
    pub(super) closure: C,
}

pub(super) type AnySpace<'a> = Space<dyn Closure + 'a>;

impl<C> Space<C> {
    pub(super) fn new(closure: C, seed: u64) -> Self {
        let (taken, shown, branching) = Default::default();
        Self { draw: Draw::new(Random::new(seed, 0)), taken, shown, branching, walk: Some(Point::new()), closure }
    }
}

impl AnySpace<'_> {
    pub(super) fn domains(&self) -> Vec<Domain> {
        self.draw.settings.iter().map(|setting| setting.domain).collect()
    }

    pub(super) fn random(&mut self) -> &mut Random {
        &mut self.draw.random
    }

    fn run(&mut self, asked: Point, given: &[(String, String)], compares_items: bool) -> Result<Point> {
        self.draw.run(&mut |draw| self.closure.call(draw), (asked, given), compares_items)
    }

    /// A digest of how the last candidate prints.
    fn text(&self) -> u64 {
        digest_of(printed(self.closure.last()))
    }

    /// The point that the closure draws, given these positions and random ones for those that are lacking.
    pub(super) fn complete(&mut self, asked: Point) -> Result<Point> {
        self.run(asked, &[], false)
    }

    /// Runs the closure at random, then at each item or end of each setting, and on each of the `starts`.
    pub(super) fn probe(&mut self, starts: &[Vec<(String, String)>]) -> Result<()> {
        // For each setting, a point that draws it.
        let mut reached: Vec<Point> = Vec::new();
        let visit = |space: &mut Self, reached: &mut Vec<Point>, asked| {
            space.run(asked, &[], true).inspect(|point| reached.resize(space.draw.settings.len(), point.clone()))
        };
        for probe in 0..PROBES {
            let mut point = visit(self, &mut reached, Point::new())?;
            let unseen: Vec<usize> = self.draw.order.iter().copied().filter(|it| !self.shown.contains(it)).collect();
            if let Some(&setting) = unseen.get(probe % unseen.len().max(1)) {
                let before = self.text();
                point[setting] = f64::NAN;
                visit(self, &mut reached, point)?;
                self.shown.extend((self.text() != before).then_some(setting));
            }
        }
        let mut setting = 0;
        while setting < reached.len() {
            let domain = self.draw.settings[setting].domain;
            let (last, mut drawn) = (domain.width().max(2) - 1, BTreeSet::new());
            for step in 0..=last {
                let mut asked = reached[setting].clone();
                asked[setting] = step as f64 / last as f64;
                visit(self, &mut reached, asked)?;
                drawn.insert(self.draw.order.clone());
            }
            self.branching.extend((drawn.len() > 1 && matches!(domain, Domain::Choice(_))).then_some(setting));
            setting += 1;
        }
        for given in starts {
            self.run(self.middle(), given, true)?;
            let drawn: Vec<&str> = self.draw.order.iter().map(|&index| &*self.draw.settings[index].name).collect();
            for (index, (name, _)) in given.iter().enumerate() {
                let is_first = given[..index].iter().all(|earlier| earlier.0 != *name);
                ensure!(is_first, InvalidSetting, "`start_from` gives `{name}` twice; call it once for each candidate");
                ensure!(
                    drawn.contains(&name.as_str()),
                    InvalidSetting,
                    "`start_from` gives `{name}`, but that candidate draws only {drawn:?}; check the name, and give \
                     the settings that it depends on"
                );
            }
        }
        Ok(())
    }

    pub(super) fn is_taken(&self, point: &[f64]) -> bool {
        self.taken.contains(&digest(point, |_| true))
    }

    /// The middle of each range, and the first item of each choice.
    fn middle(&self) -> Point {
        self.domains().iter().map(|domain| if matches!(domain, Domain::Choice(_)) { 0.0 } else { 0.5 }).collect()
    }

    /// Has the closure make this candidate, and gives its point unless it was taken before.
    pub(super) fn take(&mut self, asked: Point) -> Result<Option<Point>> {
        self.take_with(asked, &[])
    }

    /// As `take`, for a candidate that is given by names and printed values.
    pub(super) fn take_given(&mut self, given: &[(String, String)]) -> Result<Option<Point>> {
        self.take_with(self.middle(), given)
    }

    fn take_with(&mut self, asked: Point, given: &[(String, String)]) -> Result<Option<Point>> {
        let point = self.run(asked, given, true)?;
        let as_printed = mix(self.text(), digest(&point, |setting| !self.shown.contains(&setting)));
        let is_new = self.taken.insert(digest(&point, |_| true)) && self.taken.insert(as_printed);
        Ok(is_new.then_some(point))
    }

    /// Takes any new candidate. `None` if the space is used up.
    pub(super) fn take_any(&mut self) -> Result<Option<Point>> {
        for _ in 0..TRIES {
            if let Some(point) = self.take(Point::new())? {
                return Ok(Some(point));
            }
        }
        for _ in 0..LONGEST_WALK {
            let Some(mut asked) = self.walk.take() else { break };
            asked.resize(self.draw.settings.len(), 0.0);
            let point = self.take(asked.clone())?;
            self.walk = self.step(asked);
            if point.is_some() {
                return Ok(point);
            }
        }
        Ok(None)
    }

    /// Counts up as an odometer does, over the settings that the last run drew.
    fn step(&self, mut point: Point) -> Option<Point> {
        point.resize(self.draw.settings.len(), 0.0);
        for &setting in self.draw.order.iter().rev() {
            let values = self.draw.settings[setting].domain.integers().unwrap_or(Integers::indices(REAL_STEPS));
            let value = values.at(std::mem::take(&mut point[setting]));
            if value < values.high {
                point[setting] = values.position_of(value + 1);
                return Some(point);
            }
        }
        None
    }
}

fn digest(point: &[f64], counts: impl Fn(usize) -> bool) -> u64 {
    let drawn =
        (0..point.len()).filter(|&it| counts(it)).filter_map(|setting| Some((setting, position_in(point, setting)?)));
    drawn.fold(0, |digest, (setting, position)| mix(mix(digest, setting as u64), position.to_bits()))
}

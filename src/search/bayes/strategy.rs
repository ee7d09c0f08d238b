//! The strategy of a Bayesian search: propose a batch, score or race it, and learn from it.

use std::fmt::{self, Debug};
use std::sync::Arc;

use super::Draw;
use super::domain::Point;
use super::optimiser::{Evidence, Optimiser, Sampling};
use super::outcomes::Outcome;
use super::space::{AnySpace, Closure, Space};
use crate::error::{Result, ensure};
use crate::search::{Racing, Strategy, Trials};
use crate::stats;

/// The noise is measured among this many of the best candidates.
const CONTENDERS: usize = 10;
/// A race goes by more of them, since the very best are often near copies of one.
const REMEMBERED: usize = 30;

/// The strategy of a [`BayesSearch`](crate::BayesSearch).
pub struct Bayes<'a, P> {
    pub(super) space: Arc<dyn Fn(&mut Draw) -> P + Send + Sync + 'a>,
    pub(super) plan: Plan,
}

#[derive(Debug, Clone)]
pub(super) struct Plan {
    pub(super) trials: usize,
    pub(super) sampling: Sampling,
    pub(super) seed: Option<u64>,
    pub(super) batch: Option<usize>,
    pub(super) racing: Option<Racing>,
    /// Each is a list of names and printed values.
    pub(super) starts: Vec<Vec<(String, String)>>,
}

struct Maker<'a, P> {
    closure: &'a dyn Fn(&mut Draw) -> P,
    last: Option<P>,
}

impl<P: Debug> Closure for Maker<'_, P> {
    fn call(&mut self, draw: &mut Draw) {
        self.last = Some((self.closure)(draw));
    }

    fn last(&self) -> &dyn Debug {
        &self.last
    }
}

impl<P: Debug> Strategy<P> for Bayes<'_, P> {
    fn run(&self, trials: &mut dyn Trials<P>) -> Result<()> {
        let Plan { trials: count, sampling, seed, batch, racing, ref starts } = self.plan;
        let batch = batch.unwrap_or(if sampling == Sampling::Model || racing.is_some() { 1 } else { usize::MAX });
        ensure!(count > 0, InvalidSetting, "the search is given no trials; ask for at least one");
        ensure!(batch > 0, InvalidSetting, "the batch is 0; propose at least one candidate at a time");
        let given = starts.len();
        ensure!(given <= count, InvalidSetting, "`start_from` gives {given} candidates for {count} trials; allow more");
        trials.expect(count)?;
        racing.iter().try_for_each(|racing| racing.check(trials))?;

        let seed = seed.unwrap_or(trials.seed());
        let mut space = Space::new(Maker { closure: &*self.space, last: None }, seed);
        AnySpace::probe(&mut space, starts)?;
        let (mut starts, mut optimiser) = (starts.iter(), Optimiser::new(sampling, seed));
        let mut history = History::default();
        loop {
            let (mut ids, mut points) = (Vec::new(), Vec::new());
            while ids.len() < batch.min(count - history.outcomes.len()) {
                let point = match starts.next() {
                    Some(given) => match AnySpace::take_given(&mut space, given)? {
                        None => continue,
                        point => point,
                    },
                    None => {
                        let evidence =
                            Evidence { outcomes: &history.outcomes, pending: &points, noise: history.noise() };
                        optimiser.propose(&mut space, evidence)?
                    }
                };
                let Some((point, candidate)) = point.zip(space.closure.last.take()) else { break };
                ids.push(trials.add(candidate)?);
                points.push(point);
            }
            if ids.is_empty() {
                return Ok(());
            }
            trials.expect(count - history.outcomes.len() - ids.len())?;
            match racing.zip(history.best.first()) {
                Some((racing, leader)) => racing.challenge(trials, &ids, leader.id, history.spread())?,
                None => trials.score(&ids, trials.folds())?,
            }
            let losses = |id| trials.values(id).iter().map(|&value| -trials.goal().merit(value)).collect();
            let scored = ids.iter().map(|&id| trials.failure(id).is_none().then(|| Scored { id, losses: losses(id) }));
            history.extend(points.into_iter().zip(scored).collect(), trials.is_pooled());
        }
    }
}

struct Scored {
    id: usize,
    /// By fold, as far as it got.
    losses: Vec<f64>,
}

impl Scored {
    /// The mean by which it trails the leader on the folds that it has, and the deviation of one fold's gap.
    fn behind(&self, leader: &Self) -> (f64, f64) {
        // Halved, so that no difference overflows.
        let gaps: Vec<f64> = self.losses.iter().zip(&leader.losses).map(|(own, lead)| own / 2.0 - lead / 2.0).collect();
        (2.0 * stats::mean(&gaps), 2.0 * stats::sample_std(&gaps).unwrap_or(0.0))
    }
}

#[derive(Default)]
struct History {
    outcomes: Vec<Outcome>,
    /// The best of those that have every fold, in order.
    best: Vec<Scored>,
    is_pooled: bool,
}

impl History {
    /// Enters a batch. A candidate that failed has no scores.
    fn extend(&mut self, batch: Vec<(Point, Option<Scored>)>, is_pooled: bool) {
        self.is_pooled = is_pooled;
        let (mut finished, spread) = (Vec::new(), self.spread());
        for (point, scored) in batch {
            let (loss, error) = match (scored, self.best.first()) {
                (None, _) => (None, 0.0),
                // Folds differ far more than candidates do, so it is placed by its gap to the one that beat it.
                (Some(dropped), Some(leader)) if dropped.losses.len() < leader.losses.len() => {
                    let (gap, deviation) = dropped.behind(leader);
                    let unseen = 1.0 / dropped.losses.len() as f64 - 1.0 / leader.losses.len() as f64;
                    (Some((stats::mean(&leader.losses) + gap).min(f64::MAX)), deviation.max(spread) * unseen.sqrt())
                }
                (Some(scored), _) => {
                    let loss = stats::mean(&scored.losses);
                    finished.push(scored);
                    (Some(loss), 0.0)
                }
            };
            self.outcomes.push(Outcome { point, loss, error });
        }
        self.best.extend(finished);
        self.best.sort_by(|a, b| stats::mean(&a.losses).total_cmp(&stats::mean(&b.losses)));
        self.best.truncate(REMEMBERED);
    }

    /// The median standard error of a contender's gap to the leader.
    fn noise(&self) -> f64 {
        let folds = self.best.first().map_or(1, |leader| leader.losses.len());
        self.deviation(CONTENDERS, 0.5) / (folds as f64).sqrt()
    }

    /// How much a good candidate's gap to the leader may differ from fold to fold. 0 until three have finished.
    fn spread(&self) -> f64 {
        if self.best.len() < 3 { 0.0 } else { self.deviation(REMEMBERED, 0.75) }
    }

    /// A quantile, among the best `count`, of the deviation of a fold's gap to the leader. Pooled scores show none.
    fn deviation(&self, count: usize, quantile: f64) -> f64 {
        let Some((leader, rest)) = self.best.split_first().filter(|_| !self.is_pooled) else { return 0.0 };
        let mut all: Vec<f64> = rest.iter().take(count - 1).map(|it| it.behind(leader).1).collect();
        all.retain(|deviation| deviation.is_finite());
        all.sort_by(f64::total_cmp);
        if all.is_empty() { 0.0 } else { stats::sorted_quantile(&all, quantile) }
    }
}

// Deriving these would ask the same of `P`.

impl<P> Clone for Bayes<'_, P> {
    fn clone(&self) -> Self {
        Self { space: self.space.clone(), plan: self.plan.clone() }
    }
}

impl<P> Debug for Bayes<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Bayes").field(&self.plan).finish()
    }
}

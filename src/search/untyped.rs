//! Trials without their candidates' type, so that a strategy that only reads scores is compiled once, here.

use super::Trials;
use crate::error::{Error, Result, error};
use crate::metrics::Goal;

pub(super) struct Untyped<'a, P> {
    trials: &'a mut dyn Trials<P>,
    candidates: Vec<()>,
}

impl<'a, P> Untyped<'a, P> {
    pub(super) fn new(trials: &'a mut dyn Trials<P>) -> Self {
        Self { candidates: vec![(); trials.candidates().len()], trials }
    }
}

impl<P> Trials<()> for Untyped<'_, P> {
    fn candidates(&self) -> &[()] {
        &self.candidates
    }

    fn add(&mut self, (): ()) -> Result<usize> {
        Err(error!(Unsupported, "this strategy only chooses from the list; use `Search::with_strategy`"))
    }

    fn score(&mut self, ids: &[usize], folds: usize) -> Result<()> {
        self.trials.score(ids, folds)
    }

    fn values(&self, id: usize) -> Vec<f64> {
        self.trials.values(id)
    }

    fn failure(&self, id: usize) -> Option<Error> {
        self.trials.failure(id)
    }

    fn dismiss(&mut self, id: usize) {
        self.trials.dismiss(id);
    }

    fn expect(&mut self, candidates: usize) -> Result<()> {
        self.trials.expect(candidates)
    }

    fn use_share(&mut self, share: f64) -> Result<bool> {
        self.trials.use_share(share)
    }

    fn folds(&self) -> usize {
        self.trials.folds()
    }

    fn is_pooled(&self) -> bool {
        self.trials.is_pooled()
    }

    fn goal(&self) -> Goal {
        self.trials.goal()
    }

    fn seed(&self) -> u64 {
        self.trials.seed()
    }
}

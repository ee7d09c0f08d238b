//! How a search makes its estimators, and what it economises on.

use super::Halving;
use super::halving::Rung;
use crate::data::Dataset;
use crate::error::{Result, ensure};
use crate::evaluate::Subsampler;
use crate::split::Splits;
use crate::text::counted;

/// Fewer training rows than this say too little about a candidate to drop it.
const FEWEST_ROWS: f64 = 10.0;

/// A search's closure, alone or wrapped for halving.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot make a search's estimators for targets of type `{Y}`",
    note = "`.halving()` needs targets that are `PartialEq`, to keep every class in its small training sets"
)]
pub trait Build<P, Y>: Sync {
    type Estimator;

    /// `budget` is a rung's, or `None` for the full one.
    fn build(&self, params: &P, budget: Option<usize>) -> Self::Estimator;

    /// What `build` hands the closure for this `budget`; 0 if the closure takes none.
    fn budget(&self, _budget: Option<usize>) -> usize {
        0
    }

    /// The rungs before the last, smallest first.
    fn rungs<X>(&self, _data: &Dataset<X, Y>, _splits: &Splits) -> Result<Vec<Rung>> {
        Ok(Vec::new())
    }
}

impl<P, Y, E, F: Fn(&P) -> E + Sync> Build<P, Y> for F {
    type Estimator = E;

    fn build(&self, params: &P, _budget: Option<usize>) -> E {
        self(params)
    }
}

/// Marks a search that halves over training rows; see [`GridSearch::halving`](crate::GridSearch::halving).
#[derive(Debug, Clone)]
pub struct OverRows<F> {
    pub(super) build: F,
    pub(super) halving: Halving,
}

impl<P, Y: PartialEq, E, F: Fn(&P) -> E + Sync> Build<P, Y> for OverRows<F> {
    type Estimator = E;

    fn build(&self, params: &P, _budget: Option<usize>) -> E {
        (self.build)(params)
    }

    fn rungs<X>(&self, data: &Dataset<X, Y>, splits: &Splits) -> Result<Vec<Rung>> {
        let subsampler = Subsampler::new(data, splits);
        let full = splits.mean_train_len();
        let mut rungs: Vec<Rung> = Vec::new();
        for share in self.halving.shares()?.into_iter().filter(|share| share * full >= FEWEST_ROWS) {
            let smaller = subsampler.splits(share)?;
            let rows = smaller.mean_train_len();
            // Whole groups may leave nothing to save, or give the rung before once more.
            let is_new = rows < full && rungs.last().is_none_or(|last| last.splits.mean_train_len() < rows);
            let with_weight = smaller.iter().flat_map(|split| split.train()).filter(|&row| data.weight_of(row) > 0.0);
            if is_new && with_weight.count() as f64 >= FEWEST_ROWS * smaller.len() as f64 {
                let stage = format!("at {} of {full:.0}", counted(rows.round() as usize, "training row"));
                rungs.push(self.halving.rung(smaller, None, stage));
            }
        }
        Ok(rungs)
    }
}

/// Marks a search that halves over a budget; see [`GridSearch::with_budget`](crate::GridSearch::with_budget).
#[derive(Debug, Clone)]
pub struct OverBudget<F> {
    pub(super) build: F,
    pub(super) full: usize,
    pub(super) halving: Halving,
}

impl<P, Y, E, F: Fn(&P, usize) -> E + Sync> Build<P, Y> for OverBudget<F> {
    type Estimator = E;

    fn build(&self, params: &P, budget: Option<usize>) -> E {
        (self.build)(params, Build::<P, Y>::budget(self, budget))
    }

    fn budget(&self, budget: Option<usize>) -> usize {
        budget.unwrap_or(self.full)
    }

    fn rungs<X>(&self, _data: &Dataset<X, Y>, splits: &Splits) -> Result<Vec<Rung>> {
        let full = self.full;
        ensure!(full > 0, InvalidSetting, "the budget is 0; give the most that one fit may use, such as its epochs");
        let budgets = self.halving.shares()?.into_iter().map(|share| (share * full as f64).round() as usize);
        let mut budgets: Vec<usize> = budgets.filter(|budget| (1..full).contains(budget)).collect();
        budgets.dedup();
        let rung = |budget| self.halving.rung(splits.clone(), Some(budget), format!("at budget {budget} of {full}"));
        Ok(budgets.into_iter().map(rung).collect())
    }
}

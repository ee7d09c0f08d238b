//! The outcome of a search: the refitted winner, and how every candidate did.

use std::sync::Arc;

use super::SearchTable;
use crate::estimator::{Model, forward_model};
use crate::evaluate::Scores;

/// A finished search. It predicts with the winner, refitted on all the rows.
#[derive(Debug, Clone)]
pub struct Tuned<P, M> {
    candidates: Arc<Vec<P>>,
    table: SearchTable,
    model: M,
}

impl<P, M> Tuned<P, M> {
    pub(super) fn new(candidates: Arc<Vec<P>>, table: SearchTable, model: M) -> Self {
        Self { candidates, table, model }
    }

    /// The winner's settings.
    pub fn best_params(&self) -> &P {
        &self.candidates[self.table.best_index()]
    }

    /// The winner's fold scores. They are optimistic, since it won on them: for an honest
    /// estimate, use a test set or nested cross-validation.
    pub fn best_scores(&self) -> &Scores {
        self.table.best_scores()
    }

    /// The refitted winner.
    pub fn best_model(&self) -> &M {
        &self.model
    }

    /// Every candidate's settings, in the order of the table's rows.
    pub fn candidates(&self) -> &[P] {
        &self.candidates
    }

    /// Every candidate's scores and rank.
    pub fn table(&self) -> &SearchTable {
        &self.table
    }
}

impl<X, Y, P, M: Model<X, Y>> Model<X, Y> for Tuned<P, M> {
    forward_model!(|this, x, call| call(&this.model, x));
}

//! The outcome of a search: the refitted winner, and how every candidate did.

use std::fmt;
use std::sync::Arc;

use super::SearchTable;
use crate::estimator::{Model, forward_model};
use crate::evaluate::Scores;

/// A finished search. It predicts with the winner, refitted on all the rows.
///
/// A search [without refit](crate::GridSearch::fit_without_refit) gives a `Tuned<P>`, which has the
/// same results and no model.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::iris();
/// let tuned = GridSearch::new([5, 119], |&k| KnnClassifier::new(k), StratifiedKFold::new(5), Accuracy).fit(&data)?;
/// assert_eq!(*tuned.best_params(), 5);
/// assert_eq!(tuned.predict(data.x())?[0], "setosa");
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Tuned<P, M = ()> {
    pub(super) candidates: Arc<Vec<P>>,
    pub(super) table: SearchTable,
    pub(super) model: M,
}

impl<P> Tuned<P> {
    pub(super) fn new(candidates: Arc<Vec<P>>, table: SearchTable) -> Self {
        Self { candidates, table, model: () }
    }

    pub(super) fn with_model<M>(self, model: M) -> Tuned<P, M> {
        Tuned { candidates: self.candidates, table: self.table, model }
    }
}

impl<P, M> Tuned<P, M> {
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

    /// The refitted winner alone, to keep or to save.
    pub fn into_best_model(self) -> M {
        self.model
    }

    /// `None` if the candidates are a list, which the search still holds.
    pub(super) fn into_best_params(self) -> Option<P> {
        Some(Arc::into_inner(self.candidates)?.swap_remove(self.table.best_index()))
    }

    /// Every candidate's settings, in the order of the table's rows.
    pub fn candidates(&self) -> &[P] {
        &self.candidates
    }

    /// Every candidate's scores and rank.
    pub fn table(&self) -> &SearchTable {
        &self.table
    }

    /// Whether the search was stopped early. The winner is then the best of those that were fully scored,
    /// or if none was, the best on the folds that were finished.
    pub fn is_partial(&self) -> bool {
        self.table.is_partial()
    }
}

/// Prints the [table](Self::table).
impl<P, M> fmt::Display for Tuned<P, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.fmt(f)
    }
}

impl<X, Y, P, M: Model<X, Y>> Model<X, Y> for Tuned<P, M> {
    forward_model!(|this, x, call| call(&this.model, x));
    forward_model!(names of |this| this.model);
}

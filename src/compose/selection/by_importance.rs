//! Removing the columns that a model itself rates least.

use super::stepwise::{RecursiveElimination, Settings, ensure_fitted};
use super::subset::{ModelOnColumns, narrowed};
use super::{Columnar, FittedSelection};
use crate::data::{Dataset, Target};
use crate::error::{Result, ensure, error};
use crate::estimator::tools::fit_checked;
use crate::estimator::{Estimator, Fold, Model, Transformer};
use crate::metrics::Scorer;
use crate::search::GridSearch;
use crate::split::Splitter;

/// The step that [`RecursiveElimination::by_importance`] makes.
#[derive(Debug, Clone)]
pub struct ImportanceElimination<E, S, M, F> {
    pub(super) settings: Settings<E, S, M>,
    pub(super) importances: F,
}

impl<X: Columnar, Y: Target, E, Fitted, S: Splitter<X, Y>, M: Scorer<Y>, F> Transformer<X, Y>
    for ImportanceElimination<E, S, M, F>
where
    E: Estimator<X, Y, Model = Fitted>,
    Fitted: Model<X, Y>,
    F: Fn(&Fitted) -> Vec<f64> + Sync,
{
    type Fitted = FittedSelection;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<FittedSelection> {
        let Self { settings: Settings { estimator, splitter, scorer, count }, importances } = self;
        let mut chosen = FittedSelection::begin(train, "RecursiveElimination", *count)?;
        let down_to = |&count: &usize| DownTo { estimator, importances, count };
        let splits = train.checked_splits(splitter)?;
        let count = match *count {
            Some(count) => count,
            None => {
                let searched = GridSearch::new(1..=chosen.inputs, down_to, &splits, scorer).fit_without_refit(train)?;
                ensure_fitted(searched.table())?;
                let rows = searched.candidates().iter().zip(searched.table().rows()).rev();
                chosen.scores = rows.filter_map(|(&count, row)| Some((count, row.scores().ok()?.mean()))).collect();
                *searched.best_params()
            }
        };
        let (last, removed) = down_to(&count).eliminate(&train.under(&splits), &mut |_| {})?;
        Ok(FittedSelection { kept: last.columns, order: removed, ..chosen })
    }

    fn name(&self) -> String {
        "RecursiveElimination".into()
    }

    /// The estimator is held to the rule on weights.
    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.settings.estimator.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.settings.estimator.max_concurrent_fits().map(|_| 1)
    }
}

/// A candidate in a search whose candidates differ only in their count of columns.
struct DownTo<'a, E, F> {
    estimator: &'a E,
    importances: &'a F,
    count: usize,
}

impl<E, F> DownTo<'_, E, F> {
    /// Shows `visit` every model on the way. Gives the last, and the columns that were removed, in order.
    fn eliminate<X: Columnar, Y, Fitted>(
        &self,
        train: &Dataset<X, Y>,
        visit: &mut dyn FnMut(&ModelOnColumns<Fitted>),
    ) -> Result<(ModelOnColumns<Fitted>, Vec<usize>)>
    where
        E: Estimator<X, Y, Model = Fitted>,
        F: Fn(&Fitted) -> Vec<f64>,
    {
        let (mut columns, mut removed) = (Vec::from_iter(0..train.x().n_columns()), Vec::new());
        loop {
            ensure!(!train.is_stopped(), Stopped, "the enclosing run was stopped");
            let fitted = ModelOnColumns { model: fit_checked(self.estimator, &narrowed(train, &columns)?)?, columns };
            visit(&fitted);
            if fitted.columns.len() <= self.count {
                return Ok((fitted, removed));
            }
            let importances = (self.importances)(&fitted.model);
            columns = fitted.columns;
            if importances.len() != columns.len() || importances.iter().any(|importance| importance.is_nan()) {
                let (found, count) = (importances.len(), columns.len());
                return Err(error!(
                    InvalidOutput,
                    "there are {found} importances for {count} columns; give one number each"
                ));
            }
            let least = (0..columns.len()).min_by(|&a, &b| importances[a].abs().total_cmp(&importances[b].abs()));
            removed.extend(least.map(|position| columns.remove(position)));
        }
    }
}

impl<X: Columnar, Y: Target, E, Fitted, F> Estimator<X, Y> for DownTo<'_, E, F>
where
    E: Estimator<X, Y, Model = Fitted>,
    Fitted: Model<X, Y>,
    F: Fn(&Fitted) -> Vec<f64> + Sync,
{
    type Model = ModelOnColumns<Fitted>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        self.eliminate(train, &mut |_| {}).map(|(last, _)| last)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.estimator.max_concurrent_fits()
    }

    fn shares_work_with(&self, _other: &Self) -> bool {
        true
    }

    /// The way down to the smallest count passes all the others.
    fn across_candidates(all: &[&Self], train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>) {
        let Some(smallest) = all.iter().min_by_key(|candidate| candidate.count) else { return };
        let walked = smallest.eliminate(train, &mut |fitted| {
            if let Some(candidate) = all.iter().position(|candidate| candidate.count == fitted.columns.len()) {
                fold.emit(candidate, fold.predicted_by(fitted, test));
            }
        });
        if let Err(error) = walked {
            (0..all.len()).for_each(|candidate| fold.emit(candidate, Err(error.clone())));
        }
    }
}

impl<E, S, M> RecursiveElimination<E, S, M> {
    /// Removes the column whose importance is nearest to 0, at one fit a round. It does so in each fold to learn
    /// how many columns score best, and then on all the rows. `importances` reads one number a column from a model.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let elimination = RecursiveElimination::new(TreeRegressor::new().max_depth(3), KFold::new(5), Mse)
    ///     .by_importance(|tree: &TreeRegressorModel| tree.feature_importances());
    /// assert!(elimination.fit(&foldwise::datasets::diabetes())?.names().contains(&"bmi".into()));
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[doc(alias = "RFECV", alias = "RFE")]
    pub fn by_importance<F>(self, importances: F) -> ImportanceElimination<E, S, M, F> {
        ImportanceElimination { settings: self.0, importances }
    }
}

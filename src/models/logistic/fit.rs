//! Choosing a solver, and fitting alone or along a path of penalties.

use ndarray::Array2;

use super::LogisticRegression;
use super::model::{Centred, LogisticModel};
use super::newton::Newton;
use super::settings::DEFAULT_MAX_ITERATIONS;
use super::solver::Solver;
use super::training::{Classes, Training};
use crate::data::{Dataset, Label, Predictions, Real, Rows};
use crate::error::Result;
use crate::estimator::{Estimator, Fold, Folds, Likeness, Model, Scaling};
use crate::models::proximal::{Entries, is_nearly_sparse};
use crate::order::order_of;

impl LogisticRegression {
    /// Under a tight limit on iterations, a warm start would pass where the plain fit fails.
    fn can_join_path(&self) -> bool {
        self.check().is_ok() && self.alpha > 0.0 && self.max_iterations >= DEFAULT_MAX_ITERATIONS
    }

    pub(super) fn shares_path_with(&self, other: &Self) -> bool {
        self.can_join_path() && other.can_join_path() && self.l1_ratio == other.l1_ratio
    }

    fn selects(&self) -> bool {
        self.alpha > 0.0 && self.l1_ratio > 0.0
    }

    pub(super) fn fit_by_products<X: Entries + Rows, Y: Label>(
        &self,
        train: &Dataset<X, Y>,
    ) -> Result<LogisticModel<Y>> {
        self.check()?;
        let (mut solver, classes) = Newton::new(train)?;
        self.solve_by_products(&classes, &mut solver)
    }

    fn solve_by_products<Y: Label>(&self, classes: &Classes<Y>, solver: &mut Newton) -> Result<LogisticModel<Y>> {
        let solved = solver.solve(self.alpha, self.l1_ratio, self.max_iterations);
        let (means, parameters) = solver.in_user_units(&solved.map_err(|failure| failure.explain(self))?)?;
        Ok(classes.model(means, parameters))
    }

    pub(super) fn follow_path_by_products<X, Y: Label>(
        all: &[&Self],
        start: Result<(Newton, Classes<Y>)>,
        test: &X,
        fold: Fold<'_, Y>,
    ) where
        LogisticModel<Y>: Model<X, Y>,
    {
        let Ok((mut solver, classes)) = start else { return };
        let solve = &mut |settings: &Self| {
            settings.solve_by_products(&classes, &mut solver).ok().filter(|_| !solver.has_settled)
        };
        along_path(all, fold, solve, &|model| model.predict_all(test, fold.wants()));
    }

    fn solve<Y: Label>(&self, training: &Training<Y>, solver: &mut Solver<'_>) -> Result<LogisticModel<Y>> {
        let solved = solver.solve(&training.design.penalty(self.alpha), self.max_iterations);
        training.model(&solved.map_err(|failure| failure.explain(self))?, self.alpha)
    }
}

impl<F: Real, Y: Label> Estimator<Array2<F>, Y> for LogisticRegression {
    type Model = LogisticModel<Y>;

    #[inline(never)]
    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<LogisticModel<Y>> {
        if self.selects() {
            return self.fit_by_products(train);
        }
        self.check()?;
        // The dense solver has digits for worse problems, so it has the last word on any failure.
        if self.alpha > 0.0
            && is_nearly_sparse(train.x())
            && let Ok(model) = self.fit_by_products(train)
        {
            return Ok(model);
        }
        let mut training = Training::new(train)?;
        if self.alpha == 0.0 {
            training.design = training.design.without_collinearity()?;
        }
        self.solve(&training, &mut Solver::new(&training.design.problem))
    }

    fn likeness(&self, other: &Self) -> Likeness {
        Likeness::of_equal(self, other)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.shares_path_with(other)
    }

    #[inline(never)]
    fn across_candidates(all: &[&Self], train: &Dataset<Array2<F>, Y>, test: &Array2<F>, fold: Fold<'_, Y>) {
        if !has_path_to_share(all) {
            return;
        }
        if all.iter().any(|settings| settings.selects()) || is_nearly_sparse(train.x()) {
            Self::follow_path_by_products(all, Newton::new(train), test, fold);
        } else if let Ok(training) = Training::new(train) {
            follow_path(&training, all, test, fold);
        }
    }

    /// The solver standardises each fold's training rows anyway, so a scaler need not do it first.
    fn applies(&self, scaling: Scaling) -> bool {
        scaling == Scaling::Standard && !self.selects()
    }

    #[inline(never)]
    fn across_folds(all: &[&Self], data: &Dataset<Array2<F>, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        if scaling != Scaling::Standard || !is_path(all) || all.iter().any(|settings| settings.selects()) {
            return;
        }
        folds.for_each(|fold| {
            let split = folds.splits().at(fold.index());
            // Copies of a row are merged here, so a lone fit would stop elsewhere than the plain one does.
            if all.len() == 1 && !split.train().is_sorted_by(|row, next| row < next) {
                return;
            }
            let Ok(mut training) = Training::of_rows(data, split.train()) else { return };
            training.design.stands_in_for_scaler = true;
            follow_path(&training, all, &data.x().select_rows(split.test(), None), fold);
        });
    }
}

pub(super) fn has_path_to_share(all: &[&LogisticRegression]) -> bool {
    all.len() > 1 && is_path(all)
}

pub(super) fn is_path(all: &[&LogisticRegression]) -> bool {
    all.iter().all(|settings| settings.can_join_path())
}

fn follow_path<F: Real, Y: Label>(
    training: &Training<Y>,
    all: &[&LogisticRegression],
    test: &Array2<F>,
    fold: Fold<'_, Y>,
) {
    let Ok(test) = Centred::new(test, &training.design.means) else { return };
    let mut solver = Solver::new(&training.design.problem);
    let solve =
        &mut |settings: &LogisticRegression| settings.solve(training, &mut solver).ok().filter(|_| !solver.has_settled);
    along_path(all, fold, solve, &|model| model.predictions(&model.scores(&test)?, fold.wants()));
}

/// Starts from the strongest penalty whatever is pending, so that every start is the same. `solve` gives
/// no model at a failure, or at a fit that depends on its start, which the plain loop then meets or gets past.
fn along_path<Y: Label>(
    all: &[&LogisticRegression],
    fold: Fold<'_, Y>,
    solve: &mut dyn FnMut(&LogisticRegression) -> Option<LogisticModel<Y>>,
    predict: &dyn Fn(&LogisticModel<Y>) -> Result<Predictions<Y>>,
) {
    let path = order_of(all.len(), &|a, b| all[b].alpha.total_cmp(&all[a].alpha));
    for (position, &candidate) in path.iter().enumerate() {
        if !path[position..].iter().any(|&later| fold.is_pending(later)) {
            return;
        }
        let Some(model) = solve(all[candidate]) else { return };
        if fold.is_pending(candidate) {
            fold.emit(candidate, predict(&model));
        }
    }
}

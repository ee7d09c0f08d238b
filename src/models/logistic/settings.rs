//! The settings of a logistic regression, and fitting them alone or along a path.

use std::fmt;

use ndarray::Array2;

use super::model::{Centred, LogisticModel};
use super::newton::Newton;
use super::solver::{Failure, Solver};
use super::training::Training;
use crate::data::{Dataset, Label, Predictions, Real, Rows};
use crate::error::{Error, Result, ensure, error};
use crate::estimator::{Estimator, Fold, Folds, Model, Scaling};
use crate::models::proximal::Entries;
use crate::stats::order_of;

const DEFAULT_MAX_ITERATIONS: usize = 2000;

/// Logistic regression, for two classes or, by the softmax, for more.
///
/// It minimises the weighted sum of the rows' log losses plus `alpha / 2` times the sum of the
/// squared coefficients. `alpha` is scikit-learn's `1 / C`, and intercepts are not penalised.
/// [`l1_ratio`](Self::l1_ratio) gives a penalty that selects features.
///
/// The solver needs no scaler. The penalty is in the columns' own units, though, so use one unless
/// those are comparable. Coefficients and probabilities are good to 1e-5 or better, or as far as the
/// objective's digits fix them where classes are all but separated. A search over `alpha` follows one warm-started path a fold.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::iris();
/// let model = LogisticRegression::new(1.0).fit(&data)?;
/// assert_eq!(model.predict(data.x())?[0], "setosa");
/// assert!(model.predict_proba(data.x())?.of(&"setosa")[0] > 0.98);
///
/// // A plane parts setosa from the rest, so with no penalty there is no best fit.
/// let error = LogisticRegression::new(0.0).fit(&data).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::NotConverged);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// A fit fails if training has one class, if it does not converge, or if `alpha` is 0 and the
/// features separate the classes, wholly or in part. Collinear columns are no error: with no
/// penalty they get the coefficients of least norm on standardised columns.
#[derive(Clone, Copy, PartialEq)]
#[doc(alias = "LogisticRegressionCV", alias = "softmax")]
pub struct LogisticRegression {
    alpha: f64,
    l1_ratio: f64,
    max_iterations: usize,
}

/// Checkpoints know a candidate by this text, so it shows `l1_ratio` only where that is set.
impl fmt::Debug for LogisticRegression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("LogisticRegression");
        fields.field("alpha", &self.alpha);
        if self.l1_ratio != 0.0 {
            fields.field("l1_ratio", &self.l1_ratio);
        }
        fields.field("max_iterations", &self.max_iterations).finish()
    }
}

impl LogisticRegression {
    /// With a penalty of this strength, which must be finite. 0 is no penalty.
    pub fn new(alpha: f64) -> Self {
        Self { alpha, l1_ratio: 0.0, max_iterations: DEFAULT_MAX_ITERATIONS }
    }

    /// Makes the penalty `alpha (l1_ratio Σ |βⱼ| + (1 - l1_ratio) Σ βⱼ² / 2)`, as in scikit-learn, which sets
    /// coefficients to 0. It runs from 0, the default, to 1, the lasso's. Of equally good
    /// coefficients, the fit takes those of least norm on standardised columns.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let model = LogisticRegression::new(10.0).l1_ratio(1.0).fit(&foldwise::datasets::iris())?;
    /// let setosa = model.coefficients(&"setosa").unwrap();
    /// assert_eq!(setosa.iter().filter(|&&coefficient| coefficient != 0.0).count(), 1);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "penalty", alias = "l1", alias = "lasso")]
    pub fn l1_ratio(self, l1_ratio: f64) -> Self {
        Self { l1_ratio, ..self }
    }

    /// Fails a fit that has not converged in this many iterations. The default is 2,000, and most
    /// fits take a few dozen. With a lower limit, candidates do not share a path.
    #[must_use]
    #[doc(alias = "max_iter")]
    pub fn max_iterations(mut self, iterations: usize) -> Self {
        self.max_iterations = iterations;
        self
    }

    fn check(&self) -> Result<()> {
        let Self { alpha, l1_ratio, .. } = *self;
        ensure!(
            alpha >= 0.0 && alpha.is_finite(),
            InvalidSetting,
            "`alpha` is {alpha:?}; it must be finite and not negative"
        );
        ensure!(
            (0.0..=1.0).contains(&l1_ratio),
            InvalidSetting,
            "`l1_ratio` is {l1_ratio:?}; use a share from 0 (ridge) to 1 (lasso)"
        );
        ensure!(self.max_iterations > 0, InvalidSetting, "`max_iterations` is 0; allow at least 1");
        Ok(())
    }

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
        self.solve_by_products(&mut Newton::new(train)?)
    }

    fn solve_by_products<Y: Label>(&self, solver: &mut Newton<Y>) -> Result<LogisticModel<Y>> {
        let solved = solver.solve(self.alpha, self.l1_ratio, self.max_iterations);
        solver.model(&solved.map_err(|failure| self.explain(failure))?)
    }

    pub(super) fn follow_path_by_products<X: Entries + Rows, Y: Label>(
        all: &[&Self],
        train: &Dataset<X, Y>,
        test: &X,
        fold: Fold<'_, Y>,
    ) where
        LogisticModel<Y>: Model<X, Y>,
    {
        if all.len() > 1
            && is_path(all)
            && let Ok(mut solver) = Newton::new(train)
        {
            let solve =
                &mut |settings: &Self| settings.solve_by_products(&mut solver).ok().filter(|_| !solver.has_settled);
            along_path(all, fold, solve, &|model| model.predict_all(test, fold.wants()));
        }
    }

    fn solve<Y: Label>(&self, training: &Training<Y>, solver: &mut Solver<'_>) -> Result<LogisticModel<Y>> {
        let solved = solver.solve(&training.design.penalty(self.alpha), self.max_iterations);
        training.model(&solved.map_err(|failure| self.explain(failure))?, self.alpha)
    }

    fn explain(&self, failure: Failure) -> Error {
        let Self { alpha, max_iterations, .. } = self;
        match failure {
            Failure::Separated => error!(
                NotConverged,
                "the features separate the classes, perfectly or for some rows, so with no penalty the coefficients \
                 grow without bound; set `alpha` above 0"
            ),
            Failure::OutOfIterations => error!(
                NotConverged,
                "the fit with alpha = {alpha:?} did not converge in {}; raise `alpha` or `max_iterations`",
                crate::text::counted(*max_iterations, "iteration")
            ),
            Failure::Stalled => error!(
                NotConverged,
                "the fit with alpha = {alpha:?} did not converge, since the classes are all but separated or the \
                 columns all but collinear; raise `alpha`, or scale the columns with a `StandardScaler`"
            ),
        }
    }
}

impl<F: Real, Y: Label> Estimator<Array2<F>, Y> for LogisticRegression {
    type Model = LogisticModel<Y>;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<LogisticModel<Y>> {
        if self.selects() {
            return self.fit_by_products(train);
        }
        self.check()?;
        let mut training = Training::new(train)?;
        if self.alpha == 0.0 {
            training.design = training.design.without_collinearity()?;
        }
        self.solve(&training, &mut Solver::new(&training.design.problem))
    }

    fn likeness(&self, other: &Self) -> crate::estimator::Likeness {
        crate::estimator::Likeness::of_equal(self, other)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.shares_path_with(other)
    }

    fn across_candidates(all: &[&Self], train: &Dataset<Array2<F>, Y>, test: &Array2<F>, fold: Fold<'_, Y>) {
        if all.iter().any(|settings| settings.selects()) {
            Self::follow_path_by_products(all, train, test, fold);
        } else if all.len() > 1
            && is_path(all)
            && let Ok(training) = Training::new(train)
        {
            follow_path(&training, all, test, fold);
        }
    }

    /// The solver standardises each fold's training rows anyway, so a scaler need not do it first.
    fn applies(&self, scaling: Scaling) -> bool {
        scaling == Scaling::Standard && !self.selects()
    }

    fn across_folds(all: &[&Self], data: &Dataset<Array2<F>, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        if scaling != Scaling::Standard || !is_path(all) || all.iter().any(|settings| settings.selects()) {
            return;
        }
        folds.for_each(|fold| {
            let split = folds.splits().at(fold.index());
            let Ok(mut training) = Training::of_rows(data, split.train()) else { return };
            training.design.stands_in_for_scaler = true;
            follow_path(&training, all, &data.x().select_rows(split.test(), None), fold);
        });
    }
}

fn is_path(all: &[&LogisticRegression]) -> bool {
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

//! Linear models on sparse matrices.

use std::borrow::Cow;
use std::marker::PhantomData;

use ndarray::{Array1, Axis, aview1};
use sprs::CsMat;

use super::expanded::{Expanded, FoldEntries};
use super::hooks;
use super::model::{LinearModel, Plane, narrowed, not_converged};
use super::penalty::{Candidates, Net, Penalty};
use crate::data::{Dataset, Real, by_rows, ensure_finite, ensure_finite_sparse, ensure_width};
use crate::error::{Error, Result, ensure, error};
use crate::estimator::{Fold, Folds, Model};
use crate::models::proximal::{
    Columns, Curvature, Entries, Quadratic, Tolerance, is_shape_as_good_as_dense, least_norm, sparse_scores, weakest,
};
use crate::stats::Standardization;

/// Without an L1 penalty, all rounds but the first only mend its rounding.
const EXACT: Tolerance = Tolerance { share: 0.0, least: 0.0, rounds: 10 };

/// Ridge stops short of the rounding once its penalty bounds the error of a standardised coefficient
/// by about this, which is the accuracy that the guide states.
const WORST_ERROR: f64 = 1e-6;

/// However strong the penalty, the pulls fall to this share, and the usual error with them. It is a choice.
const ENOUGH: f64 = 1e-10;

/// Only columns that cancel to six digits take a standardised coefficient so high. Products do not
/// have the digits to tell them from collinear ones.
const LARGEST_COEFFICIENT: f64 = 1e6;

/// A training set in standardised coordinates.
struct Problem {
    x: Columns,
    weight: f64,
    target_mean: f64,
    target_deviation: f64,
    /// Of half the mean squared error in each row's prediction, where all parameters are 0.
    slopes: Vec<f64>,
}

impl Problem {
    fn new<Y: Real>(train: &Dataset<CsMat<f64>, Y>) -> Result<Self> {
        ensure_finite(train.y(), "the target")?;
        ensure_finite_sparse(train.x())?;
        let train = train.without_weightless_rows()?;
        Self::of(train.x(), train.y().iter().map(|y| y.widen()).collect(), train.weights())
    }

    /// The targets are finite, and the weights positive.
    fn of(x: &impl Entries, y: Vec<f64>, weights: Option<&[f64]>) -> Result<Self> {
        let each = weights.map_or_else(|| Cow::Owned(vec![1.0; y.len()]), Cow::Borrowed);
        let x = Columns::new(x, &each)?;
        let target = Standardization::fit(aview1(&y).insert_axis(Axis(1)), weights)?;
        let (mean, factor) = (target.means[0], target.factors()[0]);
        let slopes: Vec<f64> = y.iter().zip(&x.shares).map(|(y, share)| share * ((mean - y) * factor)).collect();
        ensure!(slopes.iter().all(|slope| slope.is_finite()), InvalidData, "the target overflows; scale it down");
        let target_deviation = target.deviations[0].max(f64::MIN_POSITIVE);
        Ok(Self { x, weight: each.iter().sum(), target_mean: mean, target_deviation, slopes })
    }

    fn start(&self) -> Quadratic<'_> {
        let curvature = Curvature::of_one_output(&self.x.shares[..]);
        Quadratic::new(&self.x, curvature, vec![0.0; self.x.width()], self.slopes.clone())
    }

    /// The penalty is valid.
    fn solve(&self, penalty: Penalty) -> Result<Plane> {
        match penalty {
            Penalty::Net(net) if net.is_iterative() => self.solve_net(&mut self.start(), net),
            _ => {
                // From any start but 0, collinear columns would keep a trace of it.
                let (root, mut loss) = (Candidates::new(&[penalty], self.weight).shifts[0].root, self.start());
                let terms = self.x.penalty(0.0, root, 1);
                // In no direction is the curvature less than the penalty's.
                let share = (WORST_ERROR * weakest(&terms[..terms.len() - 1])).min(ENOUGH);
                loss.minimize(&terms, Tolerance { share, ..EXACT }).ok_or_else(nearly_collinear)?;
                self.plane(&loss.parameters)
            }
        }
    }

    /// Goes on from where `loss` stands.
    fn solve_net(&self, loss: &mut Quadratic<'_>, net: Net) -> Result<Plane> {
        let Net { alpha, l1_ratio, .. } = net;
        let (l1, root) = (alpha * l1_ratio / self.target_deviation, (alpha * (1.0 - l1_ratio)).sqrt());
        let terms = self.x.penalty(l1, root, 1);
        let least = net.tolerance * terms[..terms.len() - 1].iter().fold(1.0, |least, term| term.l1().min(least));
        let tolerance = Tolerance { least, rounds: net.max_iterations, ..EXACT };
        loss.minimize(&terms, tolerance).ok_or_else(|| not_converged(Penalty::Net(net)))?;
        self.plane(&least_norm(&self.x, loss, &terms))
    }

    fn plane(&self, parameters: &[f64]) -> Result<Plane> {
        if !parameters.iter().all(|parameter| parameter.abs() <= LARGEST_COEFFICIENT) {
            return Err(nearly_collinear());
        }
        let (coefficients, level) = self.x.in_user_units(parameters, self.target_deviation)?;
        Plane { coefficients, centre: self.x.means.clone(), level: self.target_mean + level }.checked()
    }
}

fn nearly_collinear() -> Error {
    error!(
        NotConverged,
        "the sparse columns are too nearly collinear to be solved with so weak a penalty; use `Ridge` with a larger \
         alpha, or add a `Densify` step"
    )
}

pub(super) fn fit<Y: Real>(penalty: Penalty, train: &Dataset<CsMat<f64>, Y>) -> Result<LinearModel<Y>> {
    penalty.check()?;
    let problem = Problem::new(train)?;
    let plane = problem.solve(penalty)?;
    Ok(LinearModel { plane, input_names: train.column_names().cloned(), target: PhantomData })
}

pub(super) fn across_candidates<Y: Real>(
    penalties: &[Penalty],
    train: &Dataset<CsMat<f64>, Y>,
    test: &CsMat<f64>,
    fold: Fold<'_, Y>,
) {
    if let Ok(problem) = Problem::new(train) {
        serve(&problem, penalties, &by_rows(test), fold);
    }
}

/// Behind a sparse one-hot encoder. No fold's rows are copied, nor its matrix written out.
pub(super) fn across_expanded_folds<Y: Real>(
    penalties: &[Penalty],
    data: &Dataset<CsMat<f64>, Y>,
    folds: Folds<'_, Y>,
) {
    let Some(expansion) = data.expansion() else { return };
    if is_shape_as_good_as_dense((data.len(), expansion.width()), data.len() * expansion.entries_a_row()) {
        return hooks::across_expanded_folds(penalties, data, folds);
    }
    Expanded::with(data, |expanded| {
        folds.for_each(|fold| {
            let (sample, split) = (expanded.sample, folds.splits().at(fold.index()));
            let rows = sample.counted(split.train());
            let weights = sample.has_weights().then(|| Vec::from_iter(rows.iter().map(|&row| sample.weight(row))));
            if let Some(x) = FoldEntries::new(expanded, &rows, weights.as_deref())
                && let Ok(problem) =
                    Problem::of(&x, rows.iter().map(|&row| sample.target(row)).collect(), weights.as_deref())
            {
                serve(&problem, penalties, &x.matrix_of(split.test()), fold);
            }
        });
        Some(())
    });
}

/// The columns are prepared once, and the nets follow one path. It is followed whatever is pending, so
/// that every start is the same.
fn serve<Y: Real>(problem: &Problem, penalties: &[Penalty], test: &CsMat<f64>, fold: Fold<'_, Y>) {
    let Candidates { shifts, nets } = Candidates::new(penalties, problem.weight);
    let emit = |candidate: usize, plane: Result<Plane>| {
        let Ok(plane) = plane else { return false };
        if let Ok(predictions) = predict(&plane, test) {
            fold.emit(candidate, Ok(predictions.into()));
        }
        true
    };
    for shift in shifts.iter().filter(|shift| fold.is_pending(shift.candidate)) {
        emit(shift.candidate, problem.solve(penalties[shift.candidate]));
    }
    for path in nets.chunk_by(|(_, a), (_, b)| a.l1_ratio == b.l1_ratio) {
        let due = path.iter().rposition(|&(candidate, _)| fold.is_pending(candidate)).map_or(0, |last| last + 1);
        let mut loss = problem.start();
        path[..due].iter().all(|&(candidate, net)| emit(candidate, problem.solve_net(&mut loss, net)));
    }
}

fn predict<Y: Real>(plane: &Plane, x: &CsMat<f64>) -> Result<Array1<Y>> {
    ensure_width(x.cols(), plane.centre.len())?;
    let predictions = sparse_scores(&by_rows(x), &plane.centre, &plane.coefficients, plane.level);
    narrowed(predictions, || ensure_finite_sparse(x))
}

impl<Y: Real> Model<CsMat<f64>, Y> for LinearModel<Y> {
    fn predict(&self, x: &CsMat<f64>) -> Result<Array1<Y>> {
        predict(&self.plane, x)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}

/// As `linear_estimator`, which calls it.
macro_rules! sparse_estimator {
    ($settings:ty) => {
        const _: () = {
            use sprs::CsMat;
            use $crate::data::{Dataset, Real, to_dense};
            use $crate::error::Result;
            use $crate::estimator::{Estimator, Fold, Folds, Likeness, Scaling};
            use $crate::models::linear::{LinearModel, sparse};
            use $crate::models::proximal::{as_dense, is_as_good_as_dense};

            impl<Y: Real> Estimator<CsMat<f64>, Y> for $settings {
                type Model = LinearModel<Y>;

                fn fit(&self, train: &Dataset<CsMat<f64>, Y>) -> Result<LinearModel<Y>> {
                    match is_as_good_as_dense(train.x()) {
                        true => self.fit(&as_dense(train)?),
                        false => sparse::fit(self.penalty(), train),
                    }
                }

                fn likeness(&self, other: &Self) -> Likeness {
                    Likeness::of_equal(self, other)
                }

                fn uses_weights(&self) -> bool {
                    true
                }

                fn shares_work_with(&self, _other: &Self) -> bool {
                    true
                }

                fn across_candidates(
                    all: &[&Self],
                    train: &Dataset<CsMat<f64>, Y>,
                    test: &CsMat<f64>,
                    fold: Fold<'_, Y>,
                ) {
                    // One candidate has nothing to share, and the plain loop fits it.
                    if all.len() == 1 {
                        return;
                    }
                    if !is_as_good_as_dense(train.x()) {
                        let penalties: Vec<_> = all.iter().map(|settings| settings.penalty()).collect();
                        sparse::across_candidates(&penalties, train, test, fold);
                    } else if let (Ok(train), Ok(test)) = (as_dense(train), to_dense(test)) {
                        Self::across_candidates(all, &train, &test, fold);
                    }
                }

                fn applies(&self, scaling: Scaling) -> bool {
                    scaling == Scaling::ByColumn
                }

                fn across_folds(all: &[&Self], data: &Dataset<CsMat<f64>, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
                    if scaling == Scaling::ByColumn {
                        sparse::across_expanded_folds(&Vec::from_iter(all.iter().map(|it| it.penalty())), data, folds);
                    } else if let Some(Ok(data)) = is_as_good_as_dense(data.x()).then(|| as_dense(data)) {
                        Self::across_folds(all, &data, scaling, folds);
                    }
                }
            }
        };
    };
}

pub(super) use sparse_estimator;

//! A proximal Newton method, for an L1 penalty, sparse features and nearly sparse arrays.

use ndarray::Array2;

use super::design::ensure_room;
use super::failure::Failure;
use super::line_search::BOLDEST;
use super::link::{self, Sums};
use super::path::Path;
use super::problem::intercepts_only;
use super::products::moved;
use super::training::Classes;
use crate::data::{Dataset, Label, Rows};
use crate::error::Result;
use crate::models::proximal::{
    Columns, Curvature, Entries, Quadratic, Term, Tolerance, centre_classes, least_norm, weakest,
};
use crate::models::vectors::{add_scaled, dot};
use crate::stats::largest_magnitude;

/// The share of the pulls that one step may leave. Flat on one-hot columns.
const FORCING: f64 = 0.03;

/// Rounds of the quadratic's solver for one step. A step that is cut short still leads down. It is a choice, not
/// tuned.
const ROUNDS_A_STEP: usize = 20;

/// Steps that are cut short, past which the fit has stalled. It is a choice, not tuned.
const MOST_CUT_SHORT: usize = 20;

/// The last step changes no score by more than this, relative to scores above 1, and leaves a small share of that.
/// Times [`FORCING`], it is within the promised 1e-5.
const LAST_STEP: f64 = 3e-4;

/// The root mean square error that may be left in the scores at the very worst, weighted by curvature. It is the
/// promised accuracy.
const WORST_ERROR: f64 = 1e-5;

/// Over a step of this size the loss is close enough to the quadratic to fall with it. No row's curvature changes
/// by more than about 30%.
const SHORT: f64 = 0.25;

/// With no penalty, curvature this low along a step means that every row that it moves is already fitted perfectly,
/// and that the loss keeps falling forever. It is a choice, not tuned.
const FLAT: f64 = 1e-10;

/// All that it has learned, the parameters, carries over from one penalty to the next.
pub(super) struct Newton {
    x: Columns,
    codes: Vec<usize>,
    weight: f64,
    parameters: Vec<f64>,
    scores: Vec<f64>,
    /// For squared penalties: the parameters, and then the scores.
    path: Path,
    /// Whether rounding has ended a fit, so that where it ended depends on where it began.
    pub(super) has_settled: bool,
}

impl Newton {
    pub(super) fn new<X: Entries + Rows, Y: Label>(train: &Dataset<X, Y>) -> Result<(Self, Classes<Y>)> {
        let train = train.without_weightless_rows()?;
        Self::of_rows(&train, &Vec::from_iter(0..train.len()), train.x())
    }

    /// `x` holds the features of these rows, which all have weight.
    pub(super) fn of_rows<X, Y: Label>(
        data: &Dataset<X, Y>,
        rows: &[usize],
        x: &impl Entries,
    ) -> Result<(Self, Classes<Y>)> {
        let mut classes = Classes::of_rows(data, rows)?;
        let outputs = ensure_room(rows.len().max(x.width()), classes.distinct.len())?;
        let weights: Vec<f64> = rows.iter().map(|&row| data.weight_of(row)).collect();
        let x = Columns::new(x, &weights).map_err(|error| data.locate(error))?;
        Ok((Self::at_start(x, std::mem::take(&mut classes.codes), outputs, weights.iter().sum()), classes))
    }

    fn at_start(x: Columns, codes: Vec<usize>, outputs: usize, weight: f64) -> Self {
        let parameters = intercepts_only(&codes, &x.shares, outputs, x.width());
        let intercepts = parameters.chunks_exact(x.width()).map(|output| output[x.width() - 1]);
        let scores = intercepts.flat_map(|intercept| std::iter::repeat_n(intercept, x.rows())).collect();
        Self { x, codes, weight, parameters, scores, path: Path::default(), has_settled: false }
    }

    fn outputs(&self) -> usize {
        self.scores.len() / self.x.rows()
    }

    /// The parameters at the optimum.
    pub(super) fn solve(&mut self, alpha: f64, l1_ratio: f64, max_iterations: usize) -> Result<Vec<f64>, Failure> {
        let (l1, root) = (alpha * l1_ratio / self.weight, (alpha * (1.0 - l1_ratio)).sqrt() / self.weight.sqrt());
        let penalty = self.x.penalty(l1, root, self.outputs());
        // In no direction is the curvature less than the penalty's. Without one, only rounding ends the fit.
        let proven = WORST_ERROR * weakest(&penalty[..self.x.width() - 1]).sqrt();
        let tolerance = Tolerance { share: FORCING, least: 0.0, rounds: ROUNDS_A_STEP };
        if let Some(mut guess) = self.path.extrapolate(alpha, f64::ln) {
            self.scores = guess.split_off(self.parameters.len());
            self.parameters = guess;
        }
        let (mut is_creeping, mut cut_short) = (false, 0);
        for _ in 0..max_iterations {
            let (slopes, _) = self.slopes_and_loss(&self.scores, false);
            let mut model = Quadratic::new(&self.x, self.curvature(), self.parameters.clone(), slopes);
            let pulls = model.minimize(&penalty, tolerance);
            let changes = model.moved.iter().zip(&self.scores);
            let size = changes.fold(0.0, |size, (change, score)| (change.abs() / score.abs().max(1.0)).max(size));
            let is_proven = pulls.is_some_and(|pulls| FORCING * pulls <= proven || pulls <= self.x.rounding);
            let has_settled = is_creeping && pulls.is_some_and(|pulls| pulls <= self.x.rounding);
            if alpha == 0.0 && (has_settled || self.is_flat(&model)) {
                return Err(Failure::Separated);
            }
            cut_short += usize::from(pulls.is_none());
            if cut_short > MOST_CUT_SHORT || !model.moved.iter().all(|change| change.is_finite()) {
                return Err(Failure::Stalled);
            }
            is_creeping = largest_magnitude(&model.moved) > SHORT;
            let solution = (is_proven && size <= LAST_STEP).then(|| least_norm(&self.x, &model, &penalty));
            let length = if is_creeping { self.length_of_step(&model, &penalty)? } else { 1.0 };
            let Quadratic { parameters, moved: effect, .. } = model;
            self.has_settled |= has_settled;
            self.parameters = self.partway(&parameters, length);
            add_scaled(&mut self.scores, length, &effect);
            if let Some(solution) = solution {
                if l1_ratio == 0.0 {
                    self.path.record(alpha, [&self.parameters[..], &self.scores].concat());
                }
                return Ok(solution);
            }
        }
        Err(Failure::OutOfIterations)
    }

    /// The mean loss's slope in each score, and the loss if it is wanted.
    fn slopes_and_loss(&self, scores: &[f64], with_loss: bool) -> (Vec<f64>, Option<f64>) {
        let (rows, mut slopes, mut block) = (self.x.rows(), vec![0.0; scores.len()], Vec::new());
        let mut sums = Sums { loss: with_loss.then_some(0.0), curvatures: vec![0.0; self.outputs()] };
        for part in (0..rows).step_by(link::MOST_ROWS).map(|first| first..rows.min(first + link::MOST_ROWS)) {
            block.clear();
            scores.chunks_exact(rows).for_each(|output| block.extend_from_slice(&output[part.clone()]));
            link::to_residuals(&mut block, &self.codes[part.clone()], &self.x.shares[part.clone()], &mut sums);
            for (output, residuals) in slopes.chunks_exact_mut(rows).zip(block.chunks_exact(part.len())) {
                output[part.clone()].copy_from_slice(residuals);
            }
        }
        (slopes, sums.loss)
    }

    fn curvature(&self) -> Curvature<'_> {
        let (probabilities, shares) = (link::probabilities(self.scores.clone(), self.outputs()), &self.x.shares);
        if self.outputs() > 1 {
            return Curvature::of_softmax(probabilities, shares);
        }
        let (first, second) = probabilities.split_at(shares.len());
        Curvature::of_one_output(Vec::from_iter(first.iter().zip(second).zip(shares).map(|((p, q), w)| p * q * w)))
    }

    fn is_flat(&self, model: &Quadratic<'_>) -> bool {
        let squares =
            model.moved.iter().zip(self.x.shares.iter().cycle()).map(|(change, share)| share * change * change);
        dot(&model.change_of_slopes(), &model.moved) < FLAT * squares.sum::<f64>()
    }

    fn partway(&self, to: &[f64], length: f64) -> Vec<f64> {
        self.parameters.iter().zip(to).map(|(from, to)| from + length * (to - from)).collect()
    }

    /// Halves the step to the model's minimum until the objective falls.
    fn length_of_step(&self, model: &Quadratic<'_>, penalty: &[Term]) -> Result<f64, Failure> {
        let objective = |length: f64| {
            let (_, loss) = self.slopes_and_loss(&moved(&self.scores, length, &model.moved), true);
            let terms = penalty.iter().zip(self.partway(&model.parameters, length));
            loss.unwrap_or(f64::NAN) + terms.map(|(term, at)| term.value(at)).sum::<f64>()
        };
        let (size, before) = (largest_magnitude(&model.moved), objective(0.0));
        let first = (BOLDEST.max(largest_magnitude(&self.scores)) / size).min(1.0);
        let mut lengths = std::iter::successors(Some(first), |length| Some(length / 2.0)).take_while(|&it| it > 0.0);
        lengths
            .find(|&length| length * size <= SHORT || objective(length) <= before * (1.0 + 1e-14))
            .ok_or(Failure::Stalled)
    }

    /// A model's means and parameters.
    pub(super) fn in_user_units(&self, solved: &[f64]) -> Result<(Vec<f64>, Array2<f64>)> {
        let mut parameters = Array2::zeros((self.outputs(), self.x.means.len() + 1));
        let mut levels = Vec::new();
        for (output, mut row) in solved.chunks_exact(self.x.width()).zip(parameters.rows_mut()) {
            let (coefficients, level) = self.x.in_user_units(output, 1.0)?;
            row.iter_mut().zip(coefficients).for_each(|(slot, coefficient)| *slot = coefficient);
            levels.push(level);
        }
        centre_classes(&mut levels, 1);
        parameters.column_mut(self.x.means.len()).assign(&ndarray::aview1(&levels));
        Ok((self.x.means.clone(), parameters))
    }
}

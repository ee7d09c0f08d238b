//! The mean loss over the training rows, and its gradient in one pass over them.

use std::ops::Range;

use rayon::prelude::*;

use super::coarse::Coarse;
use super::link::{self, Sums};
use super::products::Block;
use crate::models::proximal::centre_classes;
use crate::models::vectors::{add_scaled, dot, vectorized};

/// Rows are read in blocks of about this many values, which are still in cache for the gradient. Flat on 20,000 × 50.
const BLOCK_VALUES: usize = 4096;

/// A pass is cut into slabs for other threads to take, each of at least this many products. The cuts follow from
/// the sizes alone, so the sums do not depend on the threads. Flat on 50,000 × 50.
const SLAB_PRODUCTS: usize = 400_000;
/// Each has a gradient of its own to add. It is a choice, not tuned.
const MOST_SLABS: usize = 8;

pub(super) struct Problem {
    /// Row-major, with columns of mean 0 and variance 1, or all 0.
    values: Vec<f64>,
    pub(super) columns: usize,
    pub(super) outputs: usize,
    pub(super) codes: Vec<usize>,
    /// Positive, and summing to 1.
    pub(super) weights: Vec<f64>,
    /// Each column's largest magnitude, and 1 for the intercept.
    pub(super) reach: Vec<f64>,
}

/// How to make a pass over the rows.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) with_loss: bool,
    /// What to read in place of the problem's own rows.
    pub(super) coarse: Option<&'a Coarse>,
}

/// The loss at some parameters, without the penalty.
pub(super) struct Point {
    pub(super) parameters: Vec<f64>,
    pub(super) gradient: Vec<f64>,
    pub(super) sums: Sums,
}

impl Point {
    /// The loss's greatest second derivative in an intercept. It is positive.
    pub(super) fn greatest_curvature(&self) -> f64 {
        self.sums.curvatures.iter().copied().fold(f64::MIN_POSITIVE, f64::max)
    }
}

impl Problem {
    pub(super) fn new(values: Vec<f64>, outputs: usize, codes: Vec<usize>, weights: Vec<f64>) -> Self {
        let columns = values.len() / codes.len();
        let mut reach = vec![0.0; columns];
        vectorized(
            #[inline(always)]
            || {
                for row in values.chunks_exact(columns.max(1)) {
                    for (reach, value) in reach.iter_mut().zip(row) {
                        *reach = if value.abs() > *reach { value.abs() } else { *reach };
                    }
                }
            },
        );
        reach.push(1.0);
        Self { values, columns, outputs, codes, weights, reach }
    }

    pub(super) fn rows(&self) -> usize {
        self.codes.len()
    }

    /// The number of parameters of one output.
    pub(super) fn width(&self) -> usize {
        self.columns + 1
    }

    pub(super) fn x(&self) -> Block<'_> {
        Block { values: &self.values, rows: self.rows(), columns: self.columns }
    }

    pub(super) fn intercepts_only(&self) -> Vec<f64> {
        intercepts_only(&self.codes, &self.weights, self.outputs, self.width())
    }

    pub(super) fn centre_classes(&self, parameters: &mut [f64]) {
        centre_classes(parameters, self.width());
    }

    /// About the most that a step changes any row's score, without a pass over the rows. It
    /// overstates steps along which columns nearly cancel.
    pub(super) fn size(&self, step: &[f64]) -> f64 {
        let mut effects = vec![0.0; self.width()];
        let squares = |output: &[f64]| {
            effects.iter_mut().zip(output).zip(&self.reach).for_each(|((effect, x), reach)| *effect = x * reach);
            dot(&effects, &effects)
        };
        step.chunks_exact(self.width()).map(squares).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0).sqrt()
    }

    /// Whether a step changes no score by more than `tolerance`, relative to scores above 1.
    pub(super) fn changes_no_score(&self, parameters: &[f64], step: &[f64], tolerance: f64) -> bool {
        let (scores, changes) = (self.x().scores(parameters), self.x().scores(step));
        scores.iter().zip(changes).all(|(score, change)| change.abs() <= tolerance * score.abs().max(1.0))
    }

    pub(super) fn evaluate(&self, parameters: Vec<f64>, pass: Pass<'_>) -> Point {
        let rows = self.rows();
        // A slab needs enough rows to repay adding its gradient. The 64 and the 4 are choices, not tuned.
        let slabs = (rows * parameters.len() / SLAB_PRODUCTS).min(rows / (64 * self.outputs.min(4)));
        let slabs = slabs.clamp(1, MOST_SLABS);
        let slab = |index: usize| self.sum_over(&parameters, rows * index / slabs..rows * (index + 1) / slabs, pass);
        let mut parts: Vec<_> = if slabs == 1 { vec![slab(0)] } else { (0..slabs).into_par_iter().map(slab).collect() };
        let (mut gradient, mut sums) = parts.remove(0);
        for (more_gradient, more) in parts {
            add_scaled(&mut gradient, 1.0, &more_gradient);
            add_scaled(&mut sums.curvatures, 1.0, &more.curvatures);
            sums.loss = sums.loss.zip(more.loss).map(|(loss, more)| loss + more);
        }
        Point { parameters, gradient, sums }
    }

    fn sum_over(&self, parameters: &[f64], rows: Range<usize>, pass: Pass<'_>) -> (Vec<f64>, Sums) {
        // More outputs get longer blocks, in whole groups of 8 rows. The square is a choice, not tuned.
        let block_rows = (BLOCK_VALUES * self.outputs.pow(2) / self.width()).next_multiple_of(8);
        let block_rows = block_rows.clamp(8, link::MOST_ROWS).min(rows.len());
        let blocks = rows.clone().step_by(block_rows).map(|start| start..rows.end.min(start + block_rows));

        let mut sums = Sums { loss: pass.with_loss.then_some(0.0), curvatures: vec![0.0; self.outputs] };
        let mut to_residuals = |rows: Range<usize>, scores: &mut [f64]| {
            link::to_residuals(scores, &self.codes[rows.clone()], &self.weights[rows], &mut sums);
        };
        if let Some(coarse) = pass.coarse {
            return (coarse.gradient(parameters, blocks, to_residuals), sums);
        }
        let (mut gradient, mut scores) = (vec![0.0; parameters.len()], vec![0.0; block_rows * self.outputs]);
        for rows in blocks {
            let (block, scores) = (self.x().part(rows.clone()), &mut scores[..rows.len() * self.outputs]);
            block.write_scores(parameters, scores);
            to_residuals(rows, scores);
            block.add_gradient(scores, &mut gradient);
        }
        (gradient, sums)
    }
}

/// The best parameters that ignore the features.
pub(super) fn intercepts_only(codes: &[usize], weights: &[f64], outputs: usize, width: usize) -> Vec<f64> {
    let mut shares = vec![f64::MIN_POSITIVE; outputs.max(2)];
    codes.iter().zip(weights).for_each(|(&code, weight)| shares[code] += weight);
    let mut parameters = vec![0.0; outputs * width];
    for (output, share) in parameters.chunks_exact_mut(width).rev().zip(shares.iter().rev()) {
        output[width - 1] = share.ln() - shares[0].ln();
    }
    centre_classes(&mut parameters, width);
    parameters
}

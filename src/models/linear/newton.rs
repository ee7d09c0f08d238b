//! The Newton system of the features that a lasso uses, kept factored as they come and go.

use super::design::Design;
use crate::models::algebra::{
    Matrix, add_to_cholesky, apply, cholesky, lower_gram, solve_cholesky, solve_lower, stacked, tabulate,
    triangular_factor,
};

/// On wide data, how many features may enter at once, unless half of those in use is more.
pub(super) const ENTRANTS: usize = 32;

pub(super) struct Newton<'a> {
    design: &'a Design,
    features: Vec<usize>,
    /// The Cholesky factor of their correlations, with the squared penalties and the jitter added.
    lower: Matrix,
    /// Lets collinear features be factored. It shortens steps, but does not move the minimum.
    jitter: f64,
}

impl<'a> Newton<'a> {
    pub(super) fn new(design: &'a Design) -> Self {
        Self { design, features: Vec::new(), lower: Matrix::new(), jitter: 1e-14 }
    }

    /// Drops the factor, as a change of the squared penalties requires.
    pub(super) fn forget(&mut self) {
        self.features.clear();
        self.lower.truncate(0, 0);
    }

    /// An elastic net can use far more features than there are rows.
    fn is_by_rows(&self, features: &[usize]) -> bool {
        self.design.holds_rows() && features.len() > 2 * self.design.target.len() + ENTRANTS
    }

    /// Takes ascending features, and returns them in the order that [`solve`](Self::solve) needs.
    pub(super) fn prepare(&mut self, features: Vec<usize>, l2: &[f64]) -> Vec<usize> {
        if features.is_empty() || self.is_by_rows(&features) {
            return features;
        }
        if self.design.is_triangle() {
            self.factor_orthogonally(&features, l2);
            return features;
        }
        while self.update(&features, l2).is_none() && self.jitter < 1.0 {
            self.forget();
            self.jitter *= 10.0;
        }
        self.features.clone()
    }

    /// Whether none of these ascending features is nearly a combination of the others.
    pub(super) fn are_independent(&mut self, features: Vec<usize>, l2: &[f64]) -> bool {
        // A combination's pivot is the jitter, times one more than its squared norm.
        const MARGIN: f64 = 1e5;
        let features = self.prepare(features, l2);
        !self.is_by_rows(&features) && (0..features.len()).all(|j| self.lower[(j, j)].powi(2) > MARGIN * self.jitter)
    }

    /// The same factor without cross-products, which allows a far smaller jitter.
    fn factor_orthogonally(&mut self, features: &[usize], l2: &[f64]) {
        let size = features.len();
        let penalties = tabulate(size, size, |i, j| if i == j { (l2[features[j]] + 1e-22).sqrt() } else { 0.0 });
        let upper = triangular_factor(stacked(self.design.columns(features).as_ref(), penalties.as_ref()));
        self.lower = tabulate(size, size, |i, j| upper[(j, i)]);
    }

    fn update(&mut self, features: &[usize], l2: &[f64]) -> Option<()> {
        let mut is_new = vec![true; features.len()];
        for position in (0..self.features.len()).rev() {
            match features.binary_search(&self.features[position]) {
                Ok(index) => is_new[index] = false,
                Err(_) => self.remove(position)?,
            }
        }
        let new: Vec<usize> = features.iter().zip(is_new).filter_map(|(&j, is_new)| is_new.then_some(j)).collect();
        if new.is_empty() { Some(()) } else { self.append(&new, l2) }
    }

    fn remove(&mut self, position: usize) -> Option<()> {
        self.features.remove(position);
        let size = self.features.len();
        let below = tabulate(size - position, 1, |i, _| self.lower[(position + 1 + i, position)]);
        for column in 0..position {
            self.lower.col_as_slice_mut(column).copy_within(position + 1.., position);
        }
        for column in position..size {
            for row in column..size {
                self.lower[(row, column)] = self.lower[(row + 1, column + 1)];
            }
        }
        self.lower.truncate(size, size);
        add_to_cholesky(self.lower.get_mut(position.., position..), below)
    }

    fn append(&mut self, new: &[usize], l2: &[f64]) -> Option<()> {
        let beside = solve_lower(self.lower.as_ref(), self.design.correlations(&self.features, new));
        let (own, explained) = (self.design.correlations(new, new), lower_gram(beside.transpose()));
        let added = |i: usize, j: usize| if i == j { l2[new[i]] + self.jitter } else { 0.0 };
        let corner = cholesky(tabulate(new.len(), new.len(), |i, j| own[(i, j)] - explained[(i, j)] + added(i, j)))?;
        let old = self.features.len();
        self.features.extend(new);
        self.lower.resize_with(old + new.len(), old + new.len(), |i, j| {
            match (i.checked_sub(old), j.checked_sub(old)) {
                (Some(i), Some(j)) => corner[(i, j)],
                (Some(i), None) => beside[(j, i)],
                (None, _) => 0.0,
            }
        });
        Some(())
    }

    /// The Newton step for features that were just prepared.
    pub(super) fn solve(&self, features: &[usize], l2: &[f64], pulls: &[f64]) -> Option<Vec<f64>> {
        if features.is_empty() {
            return None;
        }
        if !self.is_by_rows(features) {
            return Some(solve_factored(&self.lower, pulls));
        }
        // By Woodbury's identity, (I + ZᵀZ)⁻¹ = I - Zᵀ (I + ZZᵀ)⁻¹ Z. The subtraction cancels as the
        // penalty shrinks, hence the larger jitter.
        let scales: Vec<f64> = features.iter().map(|&j| l2[j].max(1e-8).sqrt().recip()).collect();
        let mut columns = self.design.columns(features);
        for (index, scale) in scales.iter().enumerate() {
            columns.col_as_slice_mut(index).iter_mut().for_each(|value| *value *= scale);
        }
        let mut products = lower_gram(columns.as_ref());
        (0..products.nrows()).for_each(|row| products[(row, row)] += 1.0);
        let pulls: Vec<f64> = pulls.iter().zip(&scales).map(|(pull, scale)| pull * scale).collect();
        let by_row = solve_factored(&cholesky(products)?, &apply(columns.as_ref(), &pulls));
        let explained = apply(columns.transpose(), &by_row);
        Some((0..pulls.len()).map(|index| (pulls[index] - explained[index]) * scales[index]).collect())
    }
}

fn solve_factored(lower: &Matrix, right: &[f64]) -> Vec<f64> {
    let mut solved = tabulate(right.len(), 1, |i, _| right[i]);
    solve_cholesky(lower.as_ref(), solved.as_mut());
    solved.col_as_slice(0).to_vec()
}

//! The second derivatives of the loss in each row's scores.

use std::borrow::Cow;

use crate::models::vectors::{add_scaled, vectorized};

pub(in crate::models) struct Curvature<'a> {
    /// In each score alone.
    pub(super) own: Cow<'a, [f64]>,
    /// For the softmax, whose outputs are coupled: the probabilities, and the rows' weights.
    softmax: Option<(Vec<f64>, &'a [f64])>,
}

impl<'a> Curvature<'a> {
    pub(in crate::models) fn of_one_output(own: impl Into<Cow<'a, [f64]>>) -> Self {
        Self { own: own.into(), softmax: None }
    }

    pub(in crate::models) fn of_softmax(probabilities: Vec<f64>, weights: &'a [f64]) -> Self {
        let own = probabilities.iter().zip(weights.iter().cycle());
        let own = own.map(|(p, weight)| weight * p * (1.0 - p).max(f64::EPSILON)).collect();
        Self { own, softmax: Some((probabilities, weights)) }
    }

    /// Replaces changes of the scores by the changes that they make to the loss's slopes.
    pub(in crate::models) fn apply(&self, changes: &mut [f64]) {
        let Some((probabilities, weights)) = &self.softmax else {
            let own = &self.own[..];
            return vectorized(
                #[inline(always)]
                || changes.iter_mut().zip(own).for_each(|(change, own)| *change *= own),
            );
        };
        let rows = weights.len();
        let mut means = vec![0.0; rows];
        for (changes, class) in changes.chunks_exact(rows).zip(probabilities.chunks_exact(rows)) {
            (0..rows).for_each(|row| means[row] += class[row] * changes[row]);
        }
        for (changes, class) in changes.chunks_exact_mut(rows).zip(probabilities.chunks_exact(rows)) {
            (0..rows).for_each(|row| changes[row] = weights[row] * class[row] * (changes[row] - means[row]));
        }
    }
}

/// Adding one vector to every class's parameters changes no probability. This takes the
/// equivalent parameters that sum to 0, which is where any squared penalty is least.
pub(in crate::models) fn centre_classes(parameters: &mut [f64], width: usize) {
    let outputs = parameters.len() / width;
    if outputs > 1 {
        let mut means = vec![0.0; width];
        parameters.chunks_exact(width).for_each(|output| add_scaled(&mut means, 1.0, output));
        means.iter_mut().for_each(|sum| *sum /= outputs as f64);
        parameters.chunks_exact_mut(width).for_each(|output| add_scaled(output, -1.0, &means));
    }
}

//! A Gaussian process, with a constant mean that is fitted by generalised least squares.

use super::domain::Point;
use super::kernel::{Kernel, distances};
use crate::models::algebra::{Matrix, apply, cholesky, lower_gram, product, solve_cholesky, solve_lower, tabulate};

/// What the process is fitted to.
#[derive(Default)]
pub(super) struct Sample {
    pub(super) points: Vec<Point>,
    /// With mean 0 and variance 1. Lower is better.
    pub(super) values: Vec<f64>,
    /// Of each value, beyond the noise that all have.
    pub(super) variances: Vec<f64>,
}

pub(super) struct Process {
    scaled: Matrix,
    /// `exp(-distance)` for each pair, in the lower triangle.
    decays: Matrix,
    /// The inverse of the covariance's Cholesky factor.
    whitener: Matrix,
    mean: f64,
    weights: Vec<f64>,
}

impl Process {
    /// `None` if the covariance cannot be factored.
    pub(super) fn new(kernel: &Kernel, sample: &Sample) -> Option<Self> {
        let (count, signal, noise) = (sample.values.len(), kernel.signal.value.exp(), kernel.noise.value.exp());
        let scaled = kernel.scaled(&kernel.inputs(&sample.points));
        let (mut covariance, mut decays) = (distances(&scaled, &scaled), Matrix::zeros(count, count));
        for column in 0..count {
            let below =
                covariance.col_as_slice_mut(column).iter_mut().zip(decays.col_as_slice_mut(column)).skip(column);
            for (value, decay) in below {
                *decay = (-*value).exp();
                *value = signal * (1.0 + *value) * *decay;
            }
            covariance[(column, column)] = signal + noise + sample.variances[column];
        }
        let factor = cholesky(covariance)?;
        let mut solved = tabulate(count, 2, |row, column| if column == 0 { sample.values[row] } else { 1.0 });
        solve_cholesky(factor.as_ref(), solved.as_mut());
        let (of_values, of_ones) = (solved.col_as_slice(0), solved.col_as_slice(1));
        let mean = of_values.iter().sum::<f64>() / of_ones.iter().sum::<f64>();
        let weights = of_values.iter().zip(of_ones).map(|(value, one)| value - mean * one).collect();
        let whitener = solve_lower(factor.as_ref(), Matrix::identity(count, count));
        Some(Self { scaled, decays, whitener, mean, weights })
    }

    /// Moves the kernel one step towards the mode of its posterior.
    pub(super) fn improve(&self, kernel: &mut Kernel, sample: &Sample) {
        let (count, signal, noise) = (self.weights.len(), kernel.signal.value.exp(), kernel.noise.value.exp());
        // The negative log likelihood has the slope (K⁻¹ - w wᵀ) / 2 in the covariance K.
        let mut pulls = lower_gram(self.whitener.transpose());
        let (mut by_noise, mut by_scale) = (0.0, 0.0);
        for (column, weight) in self.weights.iter().enumerate() {
            let own = (pulls[(column, column)] - weight * weight) / 2.0;
            by_noise += own * noise;
            by_scale += (1.0 - weight * (sample.values[column] - self.mean)) / 2.0 - own * sample.variances[column];
            pulls[(column, column)] = 0.0;
            for row in column + 1..count {
                let pull =
                    3.0 * signal * self.decays[(row, column)] * (pulls[(row, column)] - self.weights[row] * weight);
                (pulls[(row, column)], pulls[(column, row)]) = (pull, pull);
            }
        }
        kernel.noise.descend(by_noise);
        kernel.signal.descend(by_scale - by_noise);

        // The slope in each scaled input, and from that in its length and warp.
        let (totals, pulled) =
            (apply(pulls.as_ref(), &vec![1.0; count]), product(pulls.as_ref(), self.scaled.as_ref()));
        for (column, (length, warp)) in kernel.lengths.iter_mut().zip(&mut kernel.warps).enumerate() {
            let (mut by_length, mut by_warp, unit) = (0.0, 0.0, length.value.exp());
            for ((x, pulled), total) in
                self.scaled.col_as_slice(column).iter().zip(pulled.col_as_slice(column)).zip(&totals)
            {
                let slope = pulled - total * x;
                by_length -= slope * x;
                by_warp += slope * x * (1.0 - x * unit);
            }
            length.descend(by_length);
            warp.descend(by_warp);
        }
    }

    /// The mean and the standard deviation at each point, without the noise.
    pub(super) fn predict(&self, kernel: &Kernel, points: &[Point]) -> Vec<(f64, f64)> {
        let signal = kernel.signal.value.exp();
        let mut covariances = distances(&self.scaled, &kernel.scaled(&kernel.inputs(points)));
        for point in 0..points.len() {
            covariances.col_as_slice_mut(point).iter_mut().for_each(|it| *it = signal * (1.0 + *it) * (-*it).exp());
        }
        let means = apply(covariances.transpose(), &self.weights);
        let whitened = product(self.whitener.as_ref(), covariances.as_ref());
        let deviation =
            |point| (signal - whitened.col_as_slice(point).iter().map(|it| it * it).sum::<f64>()).max(0.0).sqrt();
        means.iter().enumerate().map(|(point, mean)| (self.mean + mean, deviation(point))).collect()
    }
}

//! Principal components of data that is built from known ones, on each route to them.

use std::f64::consts::PI;

use foldwise::ndarray::{Array1, Axis, s};
use foldwise::prelude::*;

use crate::common::{Noise, assert_close};
use crate::support::{Matrix, rows_of};

/// Rows whose spread along row `i` of `directions` is `spreads[i]`.
struct Known {
    x: Matrix,
    spreads: Vec<f64>,
    directions: Matrix,
}

/// Cosines of different frequencies are orthonormal, and have mean 0.
fn cosines(count: usize, length: usize) -> Matrix {
    let entry =
        |(i, j): (usize, usize)| (PI * ((i + 1) * (2 * j + 1) % (4 * length)) as f64 / (2 * length) as f64).cos();
    Matrix::from_shape_fn((count, length), entry) * (2.0 / length as f64).sqrt()
}

impl Known {
    fn new((rows, columns): (usize, usize), spreads: impl IntoIterator<Item = f64>) -> Self {
        let spreads: Vec<f64> = spreads.into_iter().take(rows.min(columns) - 1).collect();
        let directions = cosines(spreads.len(), columns);
        let scores = &cosines(spreads.len(), rows).t() * &Array1::from(spreads.clone()) * (rows as f64).sqrt();
        Self { x: scores.dot(&directions), spreads, directions }
    }

    /// The components are orthonormal, and each lies among the directions that have its spread.
    #[track_caller]
    fn check(&self, pca: &FittedPca, tolerance: f64) {
        let total: f64 = self.spreads.iter().map(|spread| spread * spread).sum();
        let real = self.spreads.len().min(pca.components().nrows());
        let components = pca.components().slice_move(s![..real, ..]);
        assert_close(&components.dot(&components.t()), &Matrix::eye(real), 1e-10);
        for ((parts, ratio), spread) in components
            .dot(&self.directions.t())
            .rows()
            .into_iter()
            .zip(pca.explained_variance_ratios())
            .zip(&self.spreads)
        {
            assert_close([ratio], [&(spread * spread / total)], tolerance);
            let (own, others): (Vec<_>, Vec<_>) =
                parts.iter().zip(&self.spreads).partition(|(_, other)| *other == spread);
            assert_close([&own.iter().map(|(part, _)| *part * *part).sum()], [&1.0], tolerance);
            assert!(others.iter().all(|(part, _)| part.abs() < tolerance), "spread {spread}");
        }
        assert!(pca.components().slice(s![real.., ..]).iter().all(|&entry| entry == 0.0));
    }
}

fn fit(count: usize, x: &Matrix) -> FittedPca {
    Pca::new(count).fit(&rows_of(x.clone())).unwrap()
}

/// Tall and wide, below and above the size at which iterating starts.
const SHAPES: [(usize, usize); 4] = [(60, 40), (40, 60), (300, 260), (260, 300)];

fn falling(ratio: f64) -> impl Iterator<Item = f64> {
    (0..).map(move |power| ratio.powi(power))
}

#[test]
fn components_are_right_on_a_steep_spectrum_and_on_a_flat_one() {
    for shape in SHAPES {
        for ratio in [0.8, 0.999] {
            let known = Known::new(shape, falling(ratio));
            known.check(&fit(12, &known.x), 1e-9);
        }
    }
}

#[test]
fn every_copy_of_a_repeated_variance_is_found() {
    for shape in SHAPES {
        let known = Known::new(shape, [[3.0; 3].as_slice(), &[2.0; 19]].concat().into_iter().chain(falling(0.7)));
        known.check(&fit(24, &known.x), 1e-9);
    }
    // With so few distinct variances, some copies converge long before the others.
    for counts in [[259, 0, 0], [3, 40, 216], [12, 5, 0], [20, 230, 4]] {
        let spreads = counts.into_iter().zip([1.0, 0.9, 0.8]).flat_map(|(count, spread)| vec![spread; count]);
        let known = Known::new(SHAPES[2], spreads);
        known.check(&fit(30, &known.x), 1e-9);
    }
}

#[test]
fn tiny_variances_keep_their_digits_and_missing_ones_give_zeros() {
    for shape in SHAPES {
        let known = Known::new(shape, [1.0, 0.5, 2e-3, 1e-3, 3e-6, 2e-6, 1e-6]);
        known.check(&fit(10, &known.x), 1e-8);
    }
}

#[test]
fn rows_too_many_and_too_wide_for_a_gram_matrix_give_the_same() {
    let known = Known::new((2049, 2050), [1.0, 0.5, 1e-4]);
    known.check(&fit(4, &known.x), 1e-9);
}

#[test]
fn the_rounding_of_f32_is_no_component() -> Result<()> {
    let known = Known::new(SHAPES[3], falling(0.5).take(5));
    known.check(&Pca::new(8).fit(&rows_of(known.x.mapv(|value| value as f32)))?, 1e-5);
    Ok(())
}

#[test]
fn a_weight_counts_as_so_many_copies() -> Result<()> {
    let x = Known::new((400, 260), falling(0.8)).x + 5.0;
    let weighted = Pca::new(5).fit(&rows_of(x.clone()).with_weights((0..400).map(|row| f64::from(row % 3)))?)?;
    let copies: Vec<usize> = (0..400).flat_map(|row| vec![row; row % 3]).collect();
    assert_close(weighted.components(), fit(5, &x.select(Axis(0), &copies)).components(), 1e-9);
    Ok(())
}

#[test]
fn asking_for_more_components_changes_no_bit_of_the_first() {
    let tied = Known::new(SHAPES[3], [2.0; 11].into_iter().chain(falling(0.5)));
    for x in [tied.x, Noise(1).matrix(50, 90)] {
        let most = fit(40, &x);
        for count in [1, 9, 33] {
            assert_eq!(fit(count, &x).components(), most.components().slice(s![..count, ..]));
        }
    }
}

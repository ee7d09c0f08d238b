//! Each column's weighted mean and standard deviation: what `StandardScaler` learns.

use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;

use super::moments::binary_unit;
use crate::data::{Real, all_finite, ensure_finite_matrix};
use crate::error::{NO_TRAINING_WEIGHT, Result, ensure};
use crate::pages::in_huge_pages;
use crate::simd::vectorized;

/// Rows added at a time, so that a running sum stays in a register between them.
const GROUP: usize = 4;

/// Whether a spread is so small beside the values' magnitude that it is only their rounding.
/// Every scaler and model treats such a column as constant.
pub(crate) fn is_rounding_noise<F: Real>(spread: f64, magnitude: f64) -> bool {
    spread <= 2.0 * F::epsilon().widen() * magnitude.abs()
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Standardization {
    pub(crate) means: Vec<f64>,
    /// With the total weight as the divisor. A constant column has 0, and standardises to 0.
    pub(crate) deviations: Vec<f64>,
}

impl Standardization {
    /// Refuses values that are not finite, by their position in `x`.
    #[inline(never)]
    pub(crate) fn fit<F: Real>(x: ArrayView2<'_, F>, weights: Option<&[f64]>) -> Result<Self> {
        let total = weights.map_or(x.nrows() as f64, |weights| weights.iter().sum());
        // A value that is not finite shows in the means, which saves a pass, unless its row has no weight.
        if weights.is_some_and(|weights| !weights.iter().all(|weight| weight / total > 0.0)) {
            ensure_finite_matrix(x)?;
        }
        ensure!(total > 0.0, InvalidData, "{NO_TRAINING_WEIGHT}");
        let (width, equal_share) = (x.ncols(), 1.0 / total);
        let chunk = rows_a_chunk(width);
        let of_chunk = |first: usize| {
            let rows = x.slice(s![first..x.nrows().min(first + chunk), ..]);
            let share = |row: usize| weights.map_or(equal_share, |weights| weights[first + row] / total);
            Part::new(rows.as_standard_layout().as_slice().unwrap_or_default(), width, share)
        };
        let parts: Vec<Part> = (0..x.nrows()).into_par_iter().step_by(chunk).map(of_chunk).collect();

        let (mut means, mut largest) = (vec![0.0; width], vec![0.0; width]);
        for part in &parts {
            means.iter_mut().zip(&part.totals).for_each(|(mean, total)| *mean += total);
            largest.iter_mut().zip(&part.largest).for_each(|(largest, part)| *largest = part.max(*largest));
        }
        keep_within(&mut means, &largest);
        if !means.iter().all(|mean| mean.is_finite()) {
            ensure_finite_matrix(x)?;
        }

        let per_unit = per_unit(&largest);
        let (mut sums, mut squares) = (vec![0.0; width], vec![0.0; width]);
        for part in &parts {
            for column in 0..width {
                let ratio = per_unit[column] / part.per_unit[column];
                let gap = part.centres[column] * ratio - means[column] * per_unit[column];
                let sum = part.sums[column] * ratio;
                sums[column] += sum + part.share * gap;
                squares[column] += part.squares[column] * ratio * ratio + (2.0 * sum + part.share * gap) * gap;
            }
        }

        let deviations = (0..width).map(|column| {
            means[column] += sums[column] / per_unit[column];
            let deviation = (squares[column] - sums[column].powi(2)).max(0.0).sqrt() / per_unit[column];
            if is_rounding_noise::<F>(deviation, means[column]) { 0.0 } else { deviation }
        });
        Ok(Self { deviations: deviations.collect(), means })
    }

    /// What each centred column is multiplied by.
    pub(crate) fn factors(&self) -> Vec<f64> {
        let factor = |&deviation: &f64| if deviation > 0.0 { (1.0 / deviation).min(f64::MAX) } else { 0.0 };
        self.deviations.iter().map(factor).collect()
    }

    /// `x` must have the fitted width. It also says whether the output is finite, which saves a pass over it.
    pub(crate) fn apply<F: Real, G: Real>(&self, x: ArrayView2<'_, F>) -> (Array2<G>, bool) {
        self.apply_in_jobs(x, 1)
    }

    pub(crate) fn apply_on_this_thread<F: Real>(&self, x: ArrayView2<'_, F>) -> Array2<F> {
        self.apply_in_jobs(x, usize::MAX).0
    }

    #[inline(never)]
    fn apply_in_jobs<F: Real, G: Real>(&self, x: ArrayView2<'_, F>, least_chunks: usize) -> (Array2<G>, bool) {
        let (factors, width) = (self.factors(), x.ncols().max(1));
        let (mut scaled, chunk) = (in_huge_pages(vec![G::zero(); x.len()]), rows_a_chunk(width));
        let fill = |(index, scaled): (usize, &mut [G])| {
            let rows = x.slice(s![index * chunk..index * chunk + scaled.len() / width, ..]);
            let (rows, mut is_finite) = (rows.as_standard_layout(), false);
            vectorized(
                #[inline(always)]
                || {
                    let rows = rows.as_slice().unwrap_or_default().chunks_exact(width);
                    for (scaled, row) in scaled.chunks_exact_mut(width).zip(rows) {
                        let terms = self.means.iter().zip(&factors);
                        for ((slot, value), (mean, factor)) in scaled.iter_mut().zip(row).zip(terms) {
                            *slot = G::narrow((value.widen() - mean) * factor);
                        }
                    }
                    is_finite = all_finite(scaled);
                },
            );
            is_finite
        };
        let chunks = scaled.par_chunks_mut(chunk * width).enumerate().with_min_len(least_chunks);
        let is_finite = chunks.map(fill).reduce(|| true, |a, b| a && b);
        (Array2::from_shape_vec(x.dim(), scaled).expect("x has the fitted width"), is_finite)
    }
}

/// Sums over a chunk of rows, which is small enough that the second pass finds it in the cache. Each
/// term is weighted by its row's share of the whole weight.
struct Part {
    share: f64,
    totals: Vec<f64>,
    largest: Vec<f64>,
    /// The rest are in these units.
    per_unit: Vec<f64>,
    centres: Vec<f64>,
    /// Of the distances from the centres, and of their squares.
    sums: Vec<f64>,
    squares: Vec<f64>,
}

impl Part {
    fn new<F: Real>(values: &[F], width: usize, share_of: impl Fn(usize) -> f64) -> Self {
        let all = values.chunks_exact(width.max(1)).zip((0..).map(share_of));
        let mut rows: Vec<(&[F], f64)> = all.filter(|&(_, share)| share > 0.0).collect();
        if let Some(&(row, _)) = rows.first() {
            rows.resize(rows.len().next_multiple_of(GROUP), (row, 0.0));
        }
        let groups =
            || rows.as_chunks::<GROUP>().0.iter().map(|group| group.map(|(row, share)| (&row[..width], share)));
        let own_share: f64 = rows.iter().map(|(_, share)| share).sum();

        let (mut totals, mut largest) = (vec![0.0; width], vec![0.0; width]);
        vectorized(
            #[inline(always)]
            || {
                let (totals, largest) = (&mut totals[..width], &mut largest[..width]);
                for group in groups() {
                    for column in 0..width {
                        let (mut total, mut most) = (totals[column], largest[column]);
                        for (row, share) in group {
                            let value = row[column].widen();
                            total += share * value;
                            most = if value.abs() > most { value.abs() } else { most };
                        }
                        (totals[column], largest[column]) = (total, most);
                    }
                }
            },
        );

        keep_within(&mut totals, &largest);
        let per_unit = per_unit(&largest);
        let centre = |(total, per_unit): (&f64, &f64)| total * per_unit / own_share.max(f64::MIN_POSITIVE);
        let centres: Vec<f64> = totals.iter().zip(&per_unit).map(centre).collect();
        let (mut sums, mut squares) = (vec![0.0; width], vec![0.0; width]);
        vectorized(
            #[inline(always)]
            || {
                let (sums, squares, per_unit, centres) =
                    (&mut sums[..width], &mut squares[..width], &per_unit[..width], &centres[..width]);
                for group in groups() {
                    for column in 0..width {
                        let (mut sum, mut square) = (sums[column], squares[column]);
                        for (row, share) in group {
                            let offset = row[column].widen() * per_unit[column] - centres[column];
                            sum += share * offset;
                            square += share * offset * offset;
                        }
                        (sums[column], squares[column]) = (sum, square);
                    }
                }
            },
        );
        Self { share: own_share, totals, largest, per_unit, centres, sums, squares }
    }
}

/// Shares can add up to a little over 1, which overflows a mean at the very edge of the range.
fn keep_within(means: &mut [f64], largest: &[f64]) {
    means.iter_mut().zip(largest).for_each(|(mean, &largest)| *mean = mean.clamp(-largest, largest));
}

/// Working in units near each column's size keeps the squares in range.
fn per_unit(largest: &[f64]) -> Vec<f64> {
    largest.iter().map(|&largest| 1.0 / binary_unit(largest)).collect()
}

/// Fixed, so that the number of threads changes no sum.
fn rows_a_chunk(width: usize) -> usize {
    ((1 << 15) / width.max(1)).max(64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::weighted_mean;

    #[test]
    fn a_column_of_the_largest_float_has_it_as_its_mean() {
        for rows in 1..40 {
            let x = Array2::from_shape_fn((rows, 2), |(_, column)| [f64::MAX, f64::MIN][column]);
            let weights: Vec<f64> = (1..=rows).map(|row| 0.1 * row as f64).collect();
            let fitted = Standardization::fit(x.view(), Some(&weights)).unwrap();
            assert_eq!((fitted.means, fitted.deviations), (vec![f64::MAX, f64::MIN], vec![0.0; 2]));
        }
    }

    #[test]
    fn chunks_of_unlike_size_and_weight_add_up_to_the_whole() {
        let (chunk, start) = (rows_a_chunk(3), 1.7e15);
        let rows = 3 * chunk + 5;
        let x =
            Array2::from_shape_fn((3, rows), |(column, row)| [(row as f64).powi(3), start + row as f64, 0.1][column]);
        let weights: Vec<f64> = (0..rows).map(|row| if row / chunk == 1 { 0.0 } else { (row % 4) as f64 }).collect();
        let fitted = Standardization::fit(x.t(), Some(&weights)).unwrap();
        for (column, origin) in [(0, 0.0), (1, start)] {
            let values = x.row(column).mapv(|value| value - origin);
            let mean = weighted_mean(&values.to_vec(), &weights);
            let variance = weighted_mean(&values.mapv(|value| (value - mean).powi(2)).to_vec(), &weights);
            assert!((fitted.means[column] / (origin + mean) - 1.0).abs() < 1e-13);
            assert!((fitted.deviations[column] / variance.sqrt() - 1.0).abs() < 1e-12);
        }
        assert_eq!(fitted.deviations[2], 0.0);
    }
}

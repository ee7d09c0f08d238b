//! The one answer of a lasso whose optimum is not unique.
//!
//! Every optimum has the same fit, and uses only features whose slope equals their penalty, each with
//! its slope's sign. If those are collinear, a solver's answer depends on where it began. Of them all,
//! this takes the one of least norm on standardised columns, as least squares does.

use super::design::Design;
use crate::models::algebra::{apply, tabulate, thin_svd};
use crate::models::vectors::dot;

/// The share of the largest correlation eigenvalue, or singular value of the rows, that is only rounding.
const RANK_TOLERANCE: f64 = 1e-13;

/// The share of the coefficients' norm below which one is 0.
const NEGLIGIBLE: f64 = 1e-12;

const MOST_SWEEPS: usize = 10_000;

/// The least-norm coefficients of the `tied` features, which come with their signs. `None` if the
/// optimum is unique.
pub(super) fn least_norm(design: &Design, tied: &[(usize, f64)], coefficients: &[f64]) -> Option<Vec<f64>> {
    let features: Vec<usize> = tied.iter().map(|&(feature, _)| feature).collect();
    let matrix =
        if design.holds_rows() { design.columns(&features) } else { design.correlations(&features, &features) };
    let (_, values, vectors) = thin_svd(matrix.as_ref())?;
    let rank = values.iter().take_while(|&&value| value > RANK_TOLERANCE * values[0]).count();
    if rank == tied.len() {
        return None;
    }
    // With the signs folded in, the unknowns are sizes. The fit fixes their part in this basis.
    let basis = tabulate(rank, tied.len(), |index, j| vectors[(j, index)] * tied[j].1);
    let found: Vec<f64> = features.iter().map(|&feature| coefficients[feature].abs()).collect();
    let mut fixed = apply(basis.as_ref(), &found);
    let negligible = NEGLIGIBLE * dot(&fixed, &fixed).sqrt();

    // Hildreth's method: each size in turn is lifted to 0, along the directions that leave the fit alone.
    let mut lifts = vec![0.0; tied.len()];
    let size = |j: usize, fixed: &[f64], lifts: &[f64]| dot(basis.col_as_slice(j), fixed) + lifts[j];
    for _ in 0..MOST_SWEEPS {
        let mut largest_move = 0.0;
        for j in 0..tied.len() {
            let column = basis.col_as_slice(j);
            let freedom = 1.0 - dot(column, column);
            if freedom > NEGLIGIBLE {
                let step = (-size(j, &fixed, &lifts) / freedom).max(-lifts[j]);
                lifts[j] += step;
                fixed.iter_mut().zip(column).for_each(|(part, entry)| *part -= step * entry);
                largest_move = (step * freedom).abs().max(largest_move);
            }
        }
        if largest_move <= negligible / 100.0 {
            break;
        }
    }
    let mut least = vec![0.0; coefficients.len()];
    for (j, &(feature, sign)) in tied.iter().enumerate() {
        let size = size(j, &fixed, &lifts);
        // Short of convergence, the solver's own optimum is better than a point that is none.
        if size < -100.0 * negligible {
            return None;
        }
        least[feature] = if size > negligible { sign * size } else { 0.0 };
    }
    Some(least)
}

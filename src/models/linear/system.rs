//! Normal equations under many ridge penalties.

use crate::models::algebra::{Matrix, View, apply, cholesky, eigen, product, solve_lower_transposed, tabulate};

/// The largest condition number at which cross-products are trusted. Times their rounding error of
/// about 2e-16, it keeps the solution's relative error below 1e-9.
pub(super) const MOST_CONDITION: f64 = 1e6;

/// From this many penalties on, one eigendecomposition is quicker than a Cholesky factor for each.
const MANY_PENALTIES: usize = 6;

/// A ridge penalty on the mean squared error. It is kept as its root, which has a column's units.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shift {
    pub(super) candidate: usize,
    pub(super) root: f64,
}

/// The inverses of some candidates' systems, each as `directions * diag(gains) * directionsᵀ`.
pub(super) struct Inverse<'a> {
    pub(super) candidates: Vec<usize>,
    /// Takes the system's unknowns to coefficients, if they are something else.
    pub(super) outer: Option<View<'a>>,
    pub(super) directions: Matrix,
    /// One column a candidate.
    pub(super) gains: Matrix,
    /// The right-hand side along each direction.
    pub(super) right: Vec<f64>,
}

pub(super) type Visit<'v> = &'v mut dyn FnMut(Inverse<'_>);

impl Inverse<'_> {
    /// One column a candidate.
    pub(super) fn coefficients(&self) -> Matrix {
        let along = tabulate(self.gains.nrows(), self.gains.ncols(), |i, j| self.gains[(i, j)] * self.right[i]);
        self.in_coefficients(product(self.directions.as_ref(), along.as_ref()))
    }

    pub(super) fn in_coefficients(&self, unknowns: Matrix) -> Matrix {
        match self.outer {
            Some(outer) => product(outer, unknowns.as_ref()),
            None => unknowns,
        }
    }
}

/// `(matrix + diag(root / sizes)²) * unknowns = right`, for a symmetric matrix that is not empty.
pub(super) struct System<'a> {
    pub(super) matrix: &'a Matrix,
    pub(super) right: &'a [f64],
    pub(super) sizes: &'a [f64],
    pub(super) outer: Option<View<'a>>,
    /// Whether it is known to be well conditioned once its diagonal is scaled to 1.
    pub(super) is_trusted: bool,
}

impl System<'_> {
    /// Inverts it for each shift that leaves it well conditioned, and returns the others.
    pub(super) fn invert(&self, mut shifts: Vec<Shift>, visit: Visit<'_>) -> Vec<Shift> {
        if shifts.len() >= MANY_PENALTIES {
            self.invert_together(&mut shifts, visit);
        }
        shifts.retain(|&shift| self.invert_one(shift).map(&mut *visit).is_none());
        shifts
    }

    /// In units that make the penalty the same for all unknowns, it only shifts the eigenvalues.
    fn invert_together(&self, shifts: &mut Vec<Shift>, visit: Visit<'_>) {
        let (size, largest) = (self.sizes.len(), self.sizes.iter().copied().fold(0.0, f64::max));
        let scales: Vec<f64> = self.sizes.iter().map(|size| size / largest).collect();
        let Some((values, vectors)) = eigen(self.scaled(&scales).as_ref()) else { return };
        let shifted = |index: usize, shift: &Shift| values[index] + (shift.root / largest).powi(2);
        let is_sound = |shift: &mut Shift| shifted(size - 1, shift) < MOST_CONDITION * shifted(0, shift);
        let served: Vec<Shift> = shifts.extract_if(.., is_sound).collect();
        if !served.is_empty() {
            let gains = tabulate(size, served.len(), |index, member| 1.0 / shifted(index, &served[member]));
            visit(self.inverse(&served, &vectors, &scales, gains));
        }
    }

    /// With the diagonal scaled to 1, mixed units do no harm.
    fn invert_one(&self, shift: Shift) -> Option<Inverse<'_>> {
        let size = self.sizes.len();
        let scale = |index: usize| 1.0 / self.matrix[(index, index)].sqrt().hypot(shift.root / self.sizes[index]);
        let scales: Vec<f64> = (0..size).map(scale).collect();
        let mut matrix = self.scaled(&scales);
        (0..size).for_each(|index| matrix[(index, index)] = 1.0);
        if !self.is_trusted {
            // No eigenvalue exceeds the largest column sum, and the factor exists only if all of
            // them exceed what is taken off the diagonal.
            let sum = |column: usize| matrix.col_as_slice(column).iter().map(|value| value.abs()).sum();
            let least = (0..size).map(sum).fold(0.0, f64::max) / MOST_CONDITION;
            let mut lowered = matrix.clone();
            (0..size).for_each(|index| lowered[(index, index)] -= least);
            cholesky(lowered)?;
        }
        let directions = solve_lower_transposed(cholesky(matrix)?.as_ref(), Matrix::identity(size, size));
        Some(self.inverse(&[shift], &directions, &scales, Matrix::ones(size, 1)))
    }

    fn scaled(&self, scales: &[f64]) -> Matrix {
        tabulate(scales.len(), scales.len(), |i, j| self.matrix[(i, j)] * scales[i] * scales[j])
    }

    fn inverse(&self, shifts: &[Shift], scaled_directions: &Matrix, scales: &[f64], gains: Matrix) -> Inverse<'_> {
        let directions = tabulate(scales.len(), scales.len(), |i, j| scaled_directions[(i, j)] * scales[i]);
        let candidates = shifts.iter().map(|shift| shift.candidate).collect();
        Inverse { candidates, outer: self.outer, right: apply(directions.transpose(), self.right), directions, gains }
    }
}

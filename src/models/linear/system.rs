//! Normal equations under many ridge penalties.

use super::tridiagonal::Tridiagonal;
use crate::models::algebra::{Matrix, View, apply, cholesky, inverse_transposed, product, tabulate};
use crate::models::vectors::vectorized;

/// The largest condition number at which cross-products are trusted. Times their rounding error of
/// about 2e-16, it keeps the solution's relative error below 1e-9.
pub(super) const MOST_CONDITION: f64 = 1e6;

/// From this many penalties on, one tridiagonal form, at about 3n³ operations, costs no more than a checked and
/// inverted Cholesky factor for each, at about n³.
const MANY_PENALTIES: usize = 3;

/// A ridge penalty on the mean squared error. It is kept as its root, which has a column's units.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shift {
    pub(super) candidate: usize,
    pub(super) root: f64,
}

/// The inverses of some candidates' systems, each as `directions L⁻ᵀ diag(gains) L⁻¹ directionsᵀ`.
pub(super) struct Inverse<'a> {
    pub(super) candidates: Vec<usize>,
    /// Takes the system's unknowns to coefficients, if they are something else.
    pub(super) outer: Option<Outer<'a>>,
    pub(super) directions: Matrix,
    /// One column a candidate.
    pub(super) gains: Matrix,
    /// Likewise, the entries before the unit diagonal of `L`, which has no others.
    pub(super) links: Matrix,
    /// The right-hand side along each direction.
    pub(super) right: Vec<f64>,
}

pub(super) type Outer<'a> = &'a (dyn Fn(View<'_>) -> Matrix + Sync);

pub(super) type Visit<'v> = &'v mut dyn FnMut(Inverse<'_>);

impl Inverse<'_> {
    /// One column a candidate.
    pub(super) fn coefficients(&self) -> Matrix {
        self.in_coefficients(self.times(&self.right))
    }

    /// Each candidate's inverse times a vector, which is given along the directions.
    pub(super) fn times(&self, vector: &[f64]) -> Matrix {
        let mut along = Matrix::zeros(self.gains.nrows(), self.gains.ncols());
        for member in 0..along.ncols() {
            let (links, gains) = (self.links.col_as_slice(member), self.gains.col_as_slice(member));
            let (along, mut carried) = (along.col_as_slice_mut(member), 0.0);
            for index in 0..along.len() {
                carried = vector[index] - links[index] * carried;
                along[index] = carried * gains[index];
            }
            (1..along.len()).rev().for_each(|index| along[index - 1] -= links[index] * along[index]);
        }
        product(self.directions.as_ref(), along.as_ref())
    }

    /// `v · inverse · v`, for each row `v`, which is given along the directions, and each candidate.
    pub(super) fn squares(&self, vectors: &Matrix) -> Matrix {
        let (mut sums, mut carried) = (Matrix::zeros(vectors.nrows(), self.gains.ncols()), vec![0.0; vectors.nrows()]);
        vectorized(
            #[inline(always)]
            || {
                for member in 0..sums.ncols() {
                    carried.fill(0.0);
                    for index in 0..vectors.ncols() {
                        let (link, gain) = (self.links[(index, member)], self.gains[(index, member)]);
                        let pairs = sums.col_as_slice_mut(member).iter_mut().zip(&mut carried);
                        for ((sum, carried), value) in pairs.zip(vectors.col_as_slice(index)) {
                            *carried = value - link * *carried;
                            *sum += gain * *carried * *carried;
                        }
                    }
                }
            },
        );
        sums
    }

    pub(super) fn in_coefficients(&self, unknowns: Matrix) -> Matrix {
        match self.outer {
            Some(outer) => outer(unknowns.as_ref()),
            None => unknowns,
        }
    }
}

/// `(matrix + diag(root / sizes)²) * unknowns = right`, for a symmetric matrix that is not empty.
pub(super) struct System<'a> {
    pub(super) matrix: &'a Matrix,
    pub(super) right: &'a [f64],
    pub(super) sizes: &'a [f64],
    pub(super) outer: Option<Outer<'a>>,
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

    /// In units that make the penalty the same for all unknowns, it only shifts the diagonal.
    fn invert_together(&self, shifts: &mut Vec<Shift>, visit: Visit<'_>) {
        let (size, largest) = (self.sizes.len(), self.sizes.iter().copied().fold(0.0, f64::max));
        let scales: Vec<f64> = self.sizes.iter().map(|size| size / largest).collect();
        let form = Tridiagonal::new(self.scaled(&scales));
        let (bound, mut factors) = (form.upper_bound(), Vec::new());
        let is_sound = |shift: &mut Shift| {
            // The lowered factors exist only if every eigenvalue exceeds what is taken off.
            let added = (shift.root / largest).powi(2);
            let own = form.factors(added - (bound + added) / MOST_CONDITION).and_then(|_| form.factors(added));
            own.map(|own| factors.push(own)).is_some()
        };
        let served: Vec<Shift> = shifts.extract_if(.., is_sound).collect();
        if !served.is_empty() {
            let gains = tabulate(size, served.len(), |index, member| 1.0 / factors[member][index].value);
            let links = tabulate(size, served.len(), |index, member| factors[member][index].link);
            visit(self.inverse(&served, form.basis, &scales, [gains, links]));
        }
    }

    /// With the diagonal scaled to 1, mixed units do no harm.
    fn invert_one(&self, shift: Shift) -> Option<Inverse<'_>> {
        let size = self.sizes.len();
        let scale = |index: usize| 1.0 / self.matrix[(index, index)].sqrt().hypot(shift.root / self.sizes[index]);
        let scales: Vec<f64> = (0..size).map(scale).collect();
        let mut matrix = self.scaled(&scales);
        (0..size).for_each(|index| matrix[(index, index)] = 1.0);
        // No eigenvalue exceeds the largest column sum, and the factor exists only if all of
        // them exceed what is taken off the diagonal.
        let is_well_conditioned = || {
            let sum = |column: usize| matrix.col_as_slice(column).iter().map(|value| value.abs()).sum();
            let least = (0..size).map(sum).fold(0.0, f64::max) / MOST_CONDITION;
            let mut lowered = matrix.clone();
            (0..size).for_each(|index| lowered[(index, index)] -= least);
            cholesky(lowered).is_some()
        };
        let invert = || cholesky(matrix.clone()).map(|lower| inverse_transposed(lower.as_ref()));
        let (directions, is_sound) = rayon::join(invert, || self.is_trusted || is_well_conditioned());
        let directions = directions.filter(|_| is_sound)?;
        Some(self.inverse(&[shift], directions, &scales, [Matrix::ones(size, 1), Matrix::zeros(size, 1)]))
    }

    fn scaled(&self, scales: &[f64]) -> Matrix {
        tabulate(scales.len(), scales.len(), |i, j| self.matrix[(i, j)] * scales[i] * scales[j])
    }

    fn inverse(
        &self,
        shifts: &[Shift],
        mut directions: Matrix,
        scales: &[f64],
        [gains, links]: [Matrix; 2],
    ) -> Inverse<'_> {
        for column in 0..directions.ncols() {
            directions.col_as_slice_mut(column).iter_mut().zip(scales).for_each(|(value, scale)| *value *= scale);
        }
        let candidates = shifts.iter().map(|shift| shift.candidate).collect();
        Inverse {
            candidates,
            outer: self.outer,
            right: apply(directions.transpose(), self.right),
            directions,
            gains,
            links,
        }
    }
}

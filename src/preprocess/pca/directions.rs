//! The directions of greatest variance, found one after another.
//!
//! They are eigenvectors of a Gram matrix, which is quick but squares the spreads. So a round takes
//! only the variances near its largest. Their directions are then removed from the rows, and the
//! next round sees the small ones with all their digits.

use std::ops::ControlFlow::{self, Break, Continue};

use super::centred::Centred;
use super::lanczos::{Eigenpairs, Lanczos, append, remove_span};
use crate::error::{Result, error};
use crate::models::algebra::{Matrix, View, lower_gram, mirrored, product};
use crate::random::{DEFAULT_SEED, Random};

/// The least share of a round's largest variance that it takes. Such a variance keeps 12 of 16 digits.
const LEAST_SHARE: f64 = 1e-4;

/// The least size of Gram matrix to iterate on. For ten components, decomposing it whole was quicker
/// at 200, and slower at 300.
const FEWEST_ITERATED: usize = 256;

/// The largest Gram matrix to form for iterating. At 2,000, forming it saved 30% on a flat spectrum,
/// and at 3,000 it costs more than the whole iteration on a steep one.
const LARGEST_FORMED: usize = 2048;

/// Directions are made this many at a time, however many are wanted, so that the count changes no bit.
/// It is not tuned.
const AT_ONCE: usize = 32;

/// Gives `visit` each direction and the spread along it, widest first, until it breaks. Spreads up
/// to `least` are left out, as are those that the rounding of the widest could have made.
pub(super) fn for_each_direction(centred: Centred<'_>, least: f64, visit: Visit<'_>) -> Result<()> {
    let rank = centred.rows.min(centred.columns());
    let mut rounds = Rounds { centred, rank, least, in_full: rank < FEWEST_ITERATED, visit };
    while least.is_finite() && rounds.next()?.is_continue() {}
    Ok(())
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(&[f64], f64) -> ControlFlow<()>;

struct Rounds<'a, 'v> {
    centred: Centred<'a>,
    /// There are no more directions than this.
    rank: usize,
    least: f64,
    /// Whether to decompose the whole Gram matrix rather than iterate.
    in_full: bool,
    visit: Visit<'v>,
}

impl Rounds<'_, '_> {
    fn next(&mut self) -> Result<ControlFlow<()>> {
        let centred = &self.centred;
        let is_formed = self.in_full || self.rank <= LARGEST_FORMED;
        // Wide rows have the smaller Gram matrix among themselves.
        let wide = (is_formed && centred.rows < centred.columns()).then(|| centred.to_matrix());
        let gram = is_formed.then(|| match &wide {
            Some(rows) => mirrored(lower_gram(rows.transpose())),
            None => mirrored(centred.lower_covariance()),
        });
        // Iterating on nothing but rounding would be slow to end.
        if centred.removed.ncols() > 0 {
            let trace = |gram: &Matrix| gram.diagonal().column_vector().sum();
            if gram.as_ref().map_or_else(|| centred.total_variance(), trace).sqrt() <= self.least {
                return Ok(Break(()));
            }
        }

        let multiply = |vectors: View<'_>| match &gram {
            Some(gram) => product(gram.as_ref(), vectors),
            None => centred.covariance_times(vectors),
        };
        let size = gram.as_ref().map_or(centred.columns(), Matrix::nrows);
        // An earlier round's start has no part in the copies that it missed.
        let random = Random::new(DEFAULT_SEED, centred.removed.ncols() as u64);
        let mut lanczos = Lanczos::new(size, self.rank / 2, &multiply, random);
        let mut whole = gram.as_ref().filter(|_| self.in_full).map(decompose).transpose()?.into_iter();
        let batches: &mut dyn Iterator<Item = Eigenpairs> = if self.in_full { &mut whole } else { &mut lanczos };

        let rounding = f64::EPSILON * (centred.rows.max(centred.columns()) as f64).max(LEAST_SHARE.sqrt().recip());
        let (mut found, mut largest) = (centred.removed.clone(), None);
        for Eigenpairs { values, vectors } in batches.filter(|pairs| !pairs.values.is_empty()) {
            let largest: f64 = *largest.get_or_insert(values[0]);
            self.least = self.least.max(rounding * largest.sqrt());
            let count = values.iter().take_while(|&&value| value >= LEAST_SHARE * largest).count();
            for (first, values) in (0..).step_by(AT_ONCE).zip(values[..count].chunks(AT_ONCE)) {
                let vectors = vectors.subcols(first, values.len());
                let mut directions =
                    wide.as_ref().map_or_else(|| vectors.to_owned(), |rows| product(rows.as_ref(), vectors));
                // Vectors that converged in different steps or rounds are a little short of orthogonal.
                remove_span(directions.as_mut(), found.as_ref());
                for (column, spread) in values.iter().map(|value| value.sqrt()).enumerate() {
                    let length = directions.col(column).norm_l2();
                    let direction = directions.col_as_slice_mut(column);
                    direction.iter_mut().for_each(|entry| *entry /= length);
                    if spread <= self.least || (self.visit)(direction, spread).is_break() {
                        return Ok(Break(()));
                    }
                }
                append(&mut found, directions.as_ref());
            }
            if count < values.len() {
                break;
            }
        }

        let is_stuck = found.ncols() == centred.removed.ncols();
        if found.ncols() >= self.rank || (is_stuck && self.in_full) {
            return Ok(Break(()));
        }
        self.in_full |= is_stuck || lanczos.is_spent();
        self.centred.removed = found;
        Ok(Continue(()))
    }
}

fn decompose(gram: &Matrix) -> Result<Eigenpairs> {
    Eigenpairs::of(gram.as_ref())
        .ok_or_else(|| error!(NotConverged, "the decomposition did not converge; put a scaler first"))
}

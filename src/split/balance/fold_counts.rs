//! What each fold holds, and what moving a bundle would do to the balance.

use std::ops::Add;

use crate::split::strata::{Strata, starts};
use crate::split::units::Bundles;

/// How far folds are from their targets, or a change in that. Earlier fields outrank later ones.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Cost {
    empty_folds: i64,
    /// Rows by which folds miss their size, beyond the size of the largest bundle.
    excess_rows: i64,
    /// Pairs of a fold and a stratum that it lacks.
    absences: i64,
    /// Squared distances from the targets, each as a share of its column's total.
    imbalance: f64,
}

impl Cost {
    /// Whether two changes together lower the cost by more than rounding.
    pub(super) fn is_gain_with(self, other: Self) -> bool {
        self + other < Self { imbalance: -1e-9 * self.imbalance.abs(), ..Self::default() }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            empty_folds: self.empty_folds + other.empty_folds,
            excess_rows: self.excess_rows + other.excess_rows,
            absences: self.absences + other.absences,
            imbalance: self.imbalance + other.imbalance,
        }
    }
}

/// A table of counts with a line for each fold, and a column for all rows followed by one for each stratum.
pub(super) struct FoldCounts<'a> {
    sizes: &'a [u32],
    largest: f64,
    /// Each bundle's strata as `(column, rows)`, from `bounds[bundle]` to the next bound. Both are
    /// empty without strata.
    mixtures: Vec<(u32, u32)>,
    bounds: Vec<usize>,
    weights: Vec<f64>,
    cells: Vec<Cell>,
}

#[derive(Clone, Copy)]
struct Cell {
    count: f64,
    target: f64,
}

impl<'a> FoldCounts<'a> {
    /// Empty folds that are to hold these numbers of rows, and each stratum in proportion.
    pub(super) fn new(bundles: &'a Bundles, strata: Option<&Strata>, fold_sizes: &[f64]) -> Self {
        let rows = bundles.of_row.len() as f64;
        let stratum_sizes = strata.map_or(&[][..], |strata| &strata.sizes).iter().map(|&size| size as f64);
        // The sizes count as much as the average stratum.
        let weights = stratum_sizes.clone().map(|size| 1.0 / (size * size * stratum_sizes.len() as f64));
        let line = |&size: &f64| [size].into_iter().chain(stratum_sizes.clone().map(move |total| total * size / rows));
        let (mixtures, bounds) = strata.map(|strata| mixtures(bundles, strata)).unwrap_or_default();
        Self {
            sizes: &bundles.sizes,
            largest: bundles.sizes.iter().copied().max().map_or(0.0, f64::from),
            mixtures,
            bounds,
            weights: [1.0 / (rows * rows)].into_iter().chain(weights).collect(),
            cells: fold_sizes.iter().flat_map(line).map(|target| Cell { count: 0.0, target }).collect(),
        }
    }

    pub(super) fn is_stratified(&self) -> bool {
        self.weights.len() > 1
    }

    pub(super) fn clear(&mut self) {
        self.cells.iter_mut().for_each(|cell| cell.count = 0.0);
    }

    pub(super) fn rows_in(&self, fold: u32) -> u32 {
        self.cells[self.line(fold)].count as u32
    }

    /// The bundle's length in the measure of the imbalance, squared: how hard it is to place.
    pub(super) fn bulk(&self, bundle: u32) -> f64 {
        let square = |(column, rows): (u32, u32)| self.weights[column as usize] * f64::from(rows) * f64::from(rows);
        self.mixture(bundle).iter().copied().map(square).sum::<f64>() + square((0, self.sizes[bundle as usize]))
    }

    /// The change in cost if a fold gained the bundle (`sign` 1) or lost it (-1).
    #[inline]
    pub(super) fn cost_of(&self, bundle: u32, fold: u32, sign: f64) -> Cost {
        let cells = &self.cells[self.line(fold)..];
        let squares = |cell: Cell, step: f64| step * (2.0 * (cell.count - cell.target) + step);
        let vacancy = |cell: Cell, step: f64| i64::from(cell.count + step == 0.0) - i64::from(cell.count == 0.0);
        let (all, step) = (cells[0], sign * f64::from(self.sizes[bundle as usize]));
        let mut cost = Cost {
            empty_folds: vacancy(all, step),
            excess_rows: self.excess(all.count + step, all.target) - self.excess(all.count, all.target),
            absences: 0,
            imbalance: self.weights[0] * squares(all, step),
        };
        for &(column, rows) in self.mixture(bundle) {
            let (cell, step) = (cells[column as usize], sign * f64::from(rows));
            cost.absences += vacancy(cell, step);
            cost.imbalance += self.weights[column as usize] * squares(cell, step);
        }
        cost
    }

    /// Adds the bundle to a fold (`sign` 1) or takes it away (-1).
    #[inline]
    pub(super) fn record(&mut self, bundle: u32, fold: u32, sign: f64) {
        let line = self.line(fold);
        self.cells[line].count += sign * f64::from(self.sizes[bundle as usize]);
        for index in self.span(bundle) {
            let (column, rows) = self.mixtures[index];
            self.cells[line + column as usize].count += sign * f64::from(rows);
        }
    }

    /// Whether no search could do better.
    pub(super) fn is_even(&self) -> bool {
        self.cells.iter().all(|cell| cell.count > 0.0 && (cell.count - cell.target).abs() < 1.0)
    }

    /// The promises that a finished sharing breaks. It never leaves a fold empty.
    pub(super) fn faults(&self) -> Cost {
        let line = |cells: &[Cell]| Cost {
            excess_rows: self.excess(cells[0].count, cells[0].target),
            absences: cells[1..].iter().filter(|cell| cell.count == 0.0).count() as i64,
            ..Cost::default()
        };
        self.cells.chunks(self.weights.len()).map(line).fold(Cost::default(), Add::add)
    }

    #[inline]
    fn excess(&self, rows: f64, target: f64) -> i64 {
        let beyond = (rows - target).abs() - self.largest;
        if beyond > 0.0 { beyond as i64 + 1 } else { 0 }
    }

    #[inline]
    fn line(&self, fold: u32) -> usize {
        fold as usize * self.weights.len()
    }

    #[inline]
    fn span(&self, bundle: u32) -> std::ops::Range<usize> {
        self.bounds.get(bundle as usize..bundle as usize + 2).map_or(0..0, |bounds| bounds[0]..bounds[1])
    }

    #[inline]
    fn mixture(&self, bundle: u32) -> &[(u32, u32)] {
        &self.mixtures[self.span(bundle)]
    }
}

/// Only the strata that a bundle has are listed, so memory follows the rows and not bundles × strata.
fn mixtures(bundles: &Bundles, strata: &Strata) -> (Vec<(u32, u32)>, Vec<usize>) {
    let mut next = starts(bundles.sizes.iter().map(|&size| size as usize));
    let mut by_bundle = vec![0; bundles.of_row.len()];
    for (row, &bundle) in bundles.of_row.iter().enumerate() {
        by_bundle[next[bundle as usize]] = row as u32;
        next[bundle as usize] += 1;
    }
    let (mut mixtures, mut bounds, mut counts) = (Vec::new(), vec![0], vec![0; strata.sizes.len()]);
    for (&end, &size) in next.iter().zip(&bundles.sizes) {
        let members = by_bundle[end - size as usize..end].iter().map(|&row| row as usize);
        strata.each_present(members, &mut counts, |stratum, rows| mixtures.push((stratum as u32 + 1, rows as u32)));
        bounds.push(mixtures.len());
    }
    (mixtures, bounds)
}

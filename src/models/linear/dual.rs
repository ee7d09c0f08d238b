//! Ridge on wide data. The coefficients are a combination of the rows, so there is one unknown a row.

use std::ops::Range;

use rayon::prelude::*;

use super::frame::Frame;
use super::kernels;
use super::sample::Sample;
use super::system::{Inverse, MOST_CONDITION, Shift, System, Visit};
use crate::models::algebra::{Matrix, View, add_lower_gram, apply, product, tabulate, thin_svd};
use crate::models::vectors::add_scaled;

/// Columns read at a time: enough for a fast product, and few enough to stay in the cache.
const PANEL: usize = 256;

pub(super) struct Dual<'a> {
    sample: &'a Sample<'a>,
    pub(super) frame: &'a Frame,
    pub(super) rows: &'a [usize],
    /// Of each row's share of the weight.
    pub(super) roots: Vec<f64>,
    /// Standardised, and times the roots.
    pub(super) targets: Vec<f64>,
    /// The largest of the frame's sizes, which is the unit of the penalty.
    unit: f64,
    /// They take each centred column to that unit.
    factors: Vec<f64>,
    /// Whether the rows are all that a run has, so that its refit will need their products too.
    is_shortcut: bool,
}

impl<'a> Dual<'a> {
    /// Of all the counted rows, which gave the frame, with no scaler.
    pub(super) fn new(sample: &'a Sample<'a>, rows: &'a [usize], frame: &'a Frame, is_shortcut: bool) -> Self {
        let roots: Vec<f64> = rows.iter().map(|&row| frame.root_share(sample, row)).collect();
        let target = |(&row, root): (&usize, &f64)| frame.standardized(frame.features(), sample.target(row)) * root;
        let (unit, mut factors) = (frame.sizes.iter().copied().fold(0.0, f64::max), frame.factors.clone());
        factors.iter_mut().zip(&frame.sizes).for_each(|(factor, size)| *factor *= size / unit);
        Self {
            sample,
            frame,
            rows,
            targets: rows.iter().zip(&roots).map(target).collect(),
            roots,
            unit,
            factors,
            is_shortcut,
        }
    }

    /// Solves for each penalty that the rows' products can be trusted with, and returns the others.
    pub(super) fn invert(&self, mut shifts: Vec<Shift>, visit: Visit<'_>) -> Vec<Shift> {
        // With no penalty, the least norm is taken in other units.
        let penalized: Vec<Shift> = shifts.extract_if(.., |shift| shift.root > 0.0).collect();
        if penalized.is_empty() {
            return shifts;
        }
        let matrix = self.sample.row_products(self.rows.len(), self.is_shortcut, &|| self.matrix());
        let (sizes, outer) = (&vec![self.unit; self.rows.len()], |unknowns: View<'_>| self.coefficients(unknowns));
        let system = System { matrix: &matrix, right: &self.targets, sizes, outer: Some(&outer), is_trusted: false };
        shifts.extend(system.invert(penalized, visit));
        shifts
    }

    /// As [`invert`](Self::invert), from the rows' singular values: slower than their products, with twice the digits.
    pub(super) fn invert_closely(&self, mut shifts: Vec<Shift>, visit: Visit<'_>) -> Option<()> {
        shifts.retain(|shift| shift.root > 0.0);
        shifts.first()?;
        let (features, rows) = (self.frame.features(), self.rows.len());
        let mut matrix = Matrix::zeros(features + 1, rows);
        for index in 0..features.div_ceil(PANEL) {
            let panel = self.panel(index);
            matrix.subrows_mut(index * PANEL, panel.nrows()).copy_from(&panel);
        }
        // A constant column fills the direction that centring left empty.
        for (row, root) in self.roots.iter().enumerate() {
            matrix[(features, row)] = 1.0;
            matrix.col_as_slice_mut(row).iter_mut().for_each(|value| *value *= root);
        }
        let (_, values, directions) = thin_svd(matrix.as_ref())?;
        let shifted = |index: usize, shift: &Shift| values[index].hypot(shift.root / self.unit);
        shifts.retain(|shift| shifted(0, shift) <= MOST_CONDITION * shifted(rows - 1, shift));
        visit(Inverse {
            candidates: shifts.iter().map(|shift| shift.candidate).collect(),
            outer: Some(&|unknowns| self.coefficients(unknowns)),
            gains: tabulate(rows, shifts.len(), |index, member| shifted(index, &shifts[member]).powi(-2)),
            links: Matrix::zeros(rows, shifts.len()),
            right: apply(directions.transpose(), &self.targets),
            directions,
        });
        Some(())
    }

    /// The weighted rows' products.
    fn matrix(&self) -> Matrix {
        let (roots, mut matrix) = (&self.roots, self.products(0..self.frame.features().div_ceil(PANEL)));
        // Centring left one direction empty. The target has nothing along it, so filling it
        // changes only the conditioning.
        let typical = (0..roots.len()).map(|i| matrix[(i, i)] * roots[i] * roots[i]).sum::<f64>() / roots.len() as f64;
        for j in 0..roots.len() {
            for i in j..roots.len() {
                let value = (matrix[(i, j)] + typical) * roots[i] * roots[j];
                (matrix[(i, j)], matrix[(j, i)]) = (value, value);
            }
        }
        matrix
    }

    /// Some columns, centred and in the penalty's unit. Each row is a column.
    fn panel(&self, index: usize) -> Matrix {
        let (Frame { per_unit, origins, offsets, .. }, start) = (self.frame, index * PANEL);
        let columns = start..self.frame.features().min(start + PANEL);
        let mut block = self.sample.x.part(self.rows, columns.clone());
        kernels::standardize(&mut block, [per_unit, origins, offsets, &self.factors].map(|term| &term[start..]));
        block.truncate(columns.len(), self.rows.len());
        block
    }

    /// The lower triangle of the rows' products with one another, over these panels.
    fn products(&self, panels: Range<usize>) -> Matrix {
        let size = self.rows.len();
        // A square for each half must not outweigh its columns.
        if panels.len() * PANEL > 4 * size.max(PANEL) {
            let middle = panels.start + panels.len() / 2;
            let (mut sum, other) =
                rayon::join(|| self.products(panels.start..middle), || self.products(middle..panels.end));
            (0..size).for_each(|column| add_scaled(sum.col_as_slice_mut(column), 1.0, other.col_as_slice(column)));
            return sum;
        }
        let mut sum = Matrix::zeros(size, size);
        panels.for_each(|index| add_lower_gram(&mut sum, self.panel(index).transpose()));
        sum
    }

    fn coefficients(&self, unknowns: View<'_>) -> Matrix {
        let weighted = tabulate(unknowns.nrows(), unknowns.ncols(), |i, index| unknowns[(i, index)] * self.roots[i]);
        let panels = (0..self.frame.features().div_ceil(PANEL)).into_par_iter();
        let parts: Vec<Matrix> = panels.map(|index| product(self.panel(index).as_ref(), weighted.as_ref())).collect();
        let entry = |j: usize, index: usize| parts[j / PANEL][(j % PANEL, index)] * (self.frame.sizes[j] / self.unit);
        tabulate(self.frame.features(), unknowns.ncols(), entry)
    }
}

//! The smallest sets of rows that a splitter may move: groups, the copies of a row, or rows.

use std::fmt;

use super::layout::Layout;
use crate::data::{code_count, joined};
use crate::error::{Result, ensure};
use crate::text::counted;

const UNSEEN: u32 = u32::MAX;

pub(super) struct Units {
    n_rows: usize,
    noun: &'static str,
    /// `None` if each row is a unit.
    bundles: Option<Bundles>,
}

/// Units of which some hold several rows. Groups are numbered by rank, copies by their first row.
pub(super) struct Bundles {
    pub(super) of_row: Vec<u32>,
    pub(super) sizes: Vec<u32>,
}

impl Units {
    pub(super) fn of(layout: &Layout<'_>) -> Self {
        let n_rows = layout.n_rows;
        let copies = layout.copies.map(first_copies);
        let (noun, bundles) = match (layout.groups, copies) {
            (None, None) => ("row", None),
            (None, Some(copies)) => ("distinct row", Some(Bundles::new(&copies))),
            (Some(groups), None) => ("group", Some(Bundles::new(groups))),
            // Copies of a row are in different groups if those were given after resampling.
            (Some(groups), Some(copies)) => ("group", Some(Bundles::new(&joined(groups, &copies)))),
        };
        Self { n_rows, noun, bundles: bundles.filter(|bundles| bundles.sizes.len() < n_rows) }
    }

    pub(super) fn called(self, noun: &'static str) -> Self {
        Self { noun, ..self }
    }

    /// Has single rows count as bundles too, for a splitter that can only move those.
    pub(super) fn bundled(self) -> Self {
        let bundles = self.bundles.unwrap_or_else(|| Bundles::new(&Vec::from_iter(0..self.n_rows)));
        Self { bundles: Some(bundles), ..self }
    }

    pub(super) fn len(&self) -> usize {
        self.bundles.as_ref().map_or(self.n_rows, |bundles| bundles.sizes.len())
    }

    pub(super) fn bundles(&self) -> Option<&Bundles> {
        self.bundles.as_ref()
    }

    pub(super) fn of_row(&self, row: usize) -> usize {
        self.bundles.as_ref().map_or(row, |bundles| bundles.of_row[row] as usize)
    }
}

/// `12 groups`, for errors.
impl fmt::Display for Units {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.len(), self.noun))
    }
}

/// Refuses to split fewer than two units, which `units` describes.
pub(super) fn ensure_two_sides(count: usize, units: &dyn fmt::Display) -> Result<()> {
    ensure!(count >= 2, InvalidSetting, "{units} cannot make a training and a test side; at least 2 are needed");
    Ok(())
}

/// Refuses a number of folds that `most` units, described by `units`, cannot fill.
pub(super) fn ensure_folds(folds: usize, most: usize, units: &dyn fmt::Display) -> Result<()> {
    ensure!(folds >= 2, InvalidSetting, "k-fold needs at least 2 folds, not {folds}; for one split, use `HoldOut`");
    ensure!(most >= 2, InvalidSetting, "{units} cannot make {folds} folds; splitting needs at least 2");
    ensure!(folds <= most, InvalidSetting, "{units} cannot make {folds} folds; use at most {most}");
    Ok(())
}

impl Bundles {
    /// A selection of rows leaves gaps among the codes, which are closed here.
    fn new(codes: &[usize]) -> Self {
        let mut sizes = vec![0; code_count(codes)];
        codes.iter().for_each(|&code| sizes[code] += 1);
        if !sizes.contains(&0) {
            return Self { of_row: codes.iter().map(|&code| code as u32).collect(), sizes };
        }
        let rank = |next: &mut u32, &size: &u32| Some(std::mem::replace(next, *next + u32::from(size > 0)));
        let ranks: Vec<u32> = sizes.iter().scan(0, rank).collect();
        sizes.retain(|&size| size > 0);
        Self { of_row: codes.iter().map(|&code| ranks[code]).collect(), sizes }
    }

    /// Every bundle, in the order of their first rows.
    pub(super) fn in_row_order(&self) -> Vec<u32> {
        let mut seen = vec![false; self.sizes.len()];
        self.of_row.iter().copied().filter(|&bundle| !std::mem::replace(&mut seen[bundle as usize], true)).collect()
    }

    /// Gives each row its bundle's value.
    pub(super) fn spread(&self, of_bundle: &[u32]) -> Vec<u32> {
        self.of_row.iter().map(|&bundle| of_bundle[bundle as usize]).collect()
    }
}

/// For each row, the position of the first row that has its number.
pub(super) fn first_copies(numbers: &[usize]) -> Vec<usize> {
    let mut first = vec![UNSEEN; code_count(numbers)];
    let first_of = |(row, &number): (usize, &usize)| {
        first[number] = first[number].min(row as u32);
        first[number] as usize
    };
    numbers.iter().enumerate().map(first_of).collect()
}

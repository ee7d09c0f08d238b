//! Totals over each split's training rows, from a tree of totals over stretches of rows.
//!
//! A window of time, or all rows but one, is then a few joins. Nothing is subtracted, so no held-out row touches
//! even the rounding.

use std::ops::Range;

use rayon::prelude::*;

use crate::split::{Split, Splits};

/// The total of some rows; `None` if they have no weight.
pub(super) type OfRows<'a, T> = &'a (dyn Fn(&[usize]) -> Option<T> + Sync);

pub(super) struct Totals<'a, T> {
    of_rows: OfRows<'a, T>,
    join: fn(T, &T) -> T,
    leaf_rows: usize,
    /// The leaves, then their pairs, and so on. An odd one out has no parent.
    tiers: Vec<Vec<Option<T>>>,
}

/// With fewer splits than this, making the tree costs as much as it saves.
const FEWEST_SPLITS: usize = 4;

/// Whether the rows at the ragged ends of a split's stretches, a leaf of them on average, are under half of all.
fn is_in_long_stretches(split: &Split<'_>, leaf_rows: usize) -> bool {
    2 * split.train_runs().count() * leaf_rows < split.train_len()
}

impl<'a, T: Clone + Send> Totals<'a, T> {
    /// A leaf has at least `leaf_rows`. `None` if too few of the splits would gain.
    #[inline(never)]
    pub(super) fn new(splits: &Splits, leaf_rows: usize, of_rows: OfRows<'a, T>, join: fn(T, &T) -> T) -> Option<Self> {
        // With such leaves, all the splits' ragged ends together are a fraction of the rows.
        let leaf_rows = leaf_rows.max(splits.n_rows() / (4 * splits.len()));
        splits.iter().filter(|split| is_in_long_stretches(split, leaf_rows)).nth(FEWEST_SPLITS - 1)?;
        let rows = Vec::from_iter(0..splits.n_rows());
        let mut tiers = vec![rows.par_chunks_exact(leaf_rows).map(of_rows).collect::<Vec<_>>()];
        while let Some(below) = tiers.last().filter(|tier| tier.len() > 1) {
            tiers.push(below.chunks_exact(2).map(|pair| joined(None, pair, join)).collect());
        }
        Some(Self { of_rows, join, leaf_rows, tiers })
    }

    pub(super) fn of(&self, split: &Split<'_>) -> Option<T> {
        let (mut ragged, mut nodes) = (Vec::new(), Vec::new());
        for Range { start, end } in split.train_runs() {
            let (mut first, mut last) = (start.div_ceil(self.leaf_rows), end / self.leaf_rows);
            if first >= last {
                ragged.extend(start..end);
                continue;
            }
            ragged.extend((start..first * self.leaf_rows).chain(last * self.leaf_rows..end));
            for tier in &self.tiers {
                nodes.extend((first < last && first % 2 == 1).then(|| &tier[first]));
                nodes.extend((first < last && last % 2 == 1).then(|| &tier[last - 1]));
                (first, last) = (first.div_ceil(2), last / 2);
            }
        }
        joined((self.of_rows)(&ragged), nodes, self.join)
    }
}

fn joined<'a, T: Clone + 'a>(
    first: Option<T>,
    rest: impl IntoIterator<Item = &'a Option<T>>,
    join: fn(T, &T) -> T,
) -> Option<T> {
    rest.into_iter().flatten().fold(first, |total, next| Some(total.map_or_else(|| next.clone(), |it| join(it, next))))
}

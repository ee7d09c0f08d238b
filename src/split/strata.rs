//! The classes, or bins of a numeric target, that a stratified split spreads evenly.

use std::sync::Arc;

use crate::data::{Coded, Dataset, Label, Real, ensure_finite};
use crate::error::{Result, ensure};
use crate::text::number;

/// Marks a splitter that keeps each class's share of the rows on both sides.
///
/// ```
/// # use foldwise::prelude::*;
/// let splitter: HoldOut<ByClass> = HoldOut::new(0.2).stratified();
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ByClass;

/// Marks a splitter that cuts a numeric target at its quantiles, and treats the bins as classes.
///
/// ```
/// # use foldwise::prelude::*;
/// let splitter: StratifiedKFold<ByQuantiles> = StratifiedKFold::new(5).by_quantiles(4);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ByQuantiles {
    pub(super) bins: usize,
}

/// Strata are numbered by their first row, so that no split depends on what the classes are called.
#[derive(Debug)]
pub(super) struct Strata {
    /// Each row's strata, one row after another.
    pub(super) of_row: Vec<u32>,
    /// Where each row's start, and then the end, unless each row is in just one.
    pub(super) bounds: Option<Vec<usize>>,
    pub(super) sizes: Vec<usize>,
    /// Each stratum's number and name, in the order of the labels.
    pub(super) names: Vec<(usize, String)>,
}

impl Strata {
    pub(super) fn of_classes<Y: Label>(y: &[Y]) -> Arc<Self> {
        let Coded { distinct, codes } = Coded::new(y);
        Self::new(&codes, None, &distinct.iter().map(|class| format!("{class:?}")).collect::<Vec<_>>())
    }

    pub(super) fn of_quantiles<X, Y: Real>(data: &Dataset<X, Y>, by: ByQuantiles) -> Result<Arc<Self>> {
        ensure_finite(data.y(), "the target").map_err(|error| data.locate(error))?;
        Self::of_bins(&data.y().iter().map(|y| y.widen()).collect::<Vec<_>>(), by.bins)
    }

    pub(super) fn of_bins(y: &[f64], bins: usize) -> Result<Arc<Self>> {
        ensure!(bins >= 2, InvalidSetting, "`by_quantiles({bins})` stratifies nothing; ask for at least 2 bins");
        let rows = y.len();
        ensure!(bins <= rows, InvalidSetting, "{rows} rows cannot fill {bins} quantile bins; ask for at most {rows}");
        let mut sorted = y.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        // Equal values share the bin of their middle rank, so a common value gets a bin to itself.
        let (mut ranges, mut below, mut last_bin) = (Vec::<[f64; 2]>::new(), 0, None);
        for equal in sorted.chunk_by(|value, next| value == next) {
            let bin = Some((below + equal.len() / 2) as u64 * bins as u64 / rows as u64);
            match ranges.last_mut() {
                Some([_, highest]) if bin == last_bin => *highest = equal[0],
                _ => ranges.push([equal[0]; 2]),
            }
            (below, last_bin) = (below + equal.len(), bin);
        }
        let codes: Vec<usize> = y.iter().map(|&y| ranges.partition_point(|range| range[1] < y)).collect();
        let names = ranges.iter().map(|&[low, high]| format!("{} to {}", number(low), number(high)));
        Ok(Self::new(&codes, None, &names.collect::<Vec<_>>()))
    }

    /// Each code is an index into `names`.
    pub(super) fn new(codes: &[usize], bounds: Option<Vec<usize>>, names: &[String]) -> Arc<Self> {
        let (mut numbers, mut sizes) = (vec![None; names.len()], Vec::new());
        let stratum = |&code: &usize| {
            let stratum = *numbers[code].get_or_insert_with(|| {
                sizes.push(0);
                sizes.len() - 1
            });
            sizes[stratum] += 1;
            stratum as u32
        };
        let of_row = codes.iter().map(stratum).collect();
        let names = numbers.into_iter().zip(names).filter_map(|(stratum, name)| Some((stratum?, name.clone())));
        Arc::new(Self { of_row, bounds, sizes, names: names.collect() })
    }

    /// The strata of each of these rows. Splits that were never checked may name rows that have none.
    pub(super) fn of_rows(&self, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let span = move |row: usize| match &self.bounds {
            None => Some(row..row.checked_add(1)?),
            Some(bounds) => Some(*bounds.get(row)?..*bounds.get(row + 1)?),
        };
        rows.filter_map(move |row| self.of_row.get(span(row)?)).flatten().map(|&stratum| stratum as usize)
    }

    /// Visits each stratum among these rows once, with its count, in the order of their first rows. `counts` is all
    /// zero before and after.
    pub(super) fn each_present(
        &self,
        rows: impl Iterator<Item = usize> + Clone,
        counts: &mut [usize],
        mut visit: impl FnMut(usize, usize),
    ) {
        self.of_rows(rows.clone()).for_each(|stratum| counts[stratum] += 1);
        for stratum in self.of_rows(rows) {
            if counts[stratum] > 0 {
                visit(stratum, std::mem::take(&mut counts[stratum]));
            }
        }
    }
}

/// Where each of these lengths starts, if they are laid end to end.
pub(super) fn starts(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length))).collect()
}

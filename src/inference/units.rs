//! The things that are independent of one another, and so may be drawn, left out or swapped.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::data::{RowRoles, code_count};
use crate::error::{Result, ensure, error};
use crate::order::sort_positions;
use crate::random::Random;
use crate::stats::largest_magnitude;

impl RowRoles<'_> {
    /// The name of one thing that makes the rows unlike one another, or dependent.
    pub(super) fn any(&self) -> Option<&'static str> {
        let Self { groups, copies, times, weights } = self;
        groups.map(|_| "groups").or(times.map(|_| "times")).or(weights.map(|_| "weights")).or(copies.map(|_| "copies"))
    }

    /// Refuses times for a `method` that takes the rows to be in no order.
    pub(super) fn ensure_timeless(&self, ignoring_time: bool, method: &str) -> Result<()> {
        ensure!(
            ignoring_time || self.times.is_none(),
            Unsupported,
            "the data has times, but {method} takes the rows to be independent of time; say `.ignoring_time()` on \
             its builder if they are"
        );
        Ok(())
    }
}

/// Rows bundled into units (single rows, whole groups, or the rows of one time), and units into strata.
#[derive(Debug, Clone)]
pub(super) struct Units {
    /// By stratum, then by unit.
    rows: Vec<usize>,
    /// Where each unit starts in `rows`, and where the last one ends.
    starts: Vec<usize>,
    strata: Vec<Range<usize>>,
    /// What a unit is called in messages.
    pub(super) noun: &'static str,
}

impl Units {
    /// Whole groups if there are any, or else rows with their copies.
    pub(super) fn independent(n_rows: usize, roles: RowRoles<'_>, strata: Option<&[usize]>) -> Result<Self> {
        let bundles = roles.groups.or(roles.copies);
        let rows = roles.counted_rows(n_rows);
        if let (Some(bundles), Some(strata)) = (bundles, strata)
            && let Some((one, other)) = disagreements(&rows, bundles, |a, b| strata[a] == strata[b]).next()
        {
            return Err(error!(
                InvalidSetting,
                "rows {one} and {other} are in one group but in two strata; give each group one stratum, or leave \
                 `.strata` out"
            ));
        }
        let noun = if roles.groups.is_some() { "group" } else { "row" };
        Ok(Self::by_key(rows, noun, |row| (strata.map_or(0, |all| all[row]), bundles.map_or(row, |all| all[row]))))
    }

    /// The rows of each time, earliest first. Without times, row order is time.
    pub(super) fn in_time_order(n_rows: usize, roles: RowRoles<'_>) -> Self {
        let time = |row: usize| roles.times.map_or(row as i64, |times| times[row]);
        Self::by_key(roles.counted_rows(n_rows), "time", |row| (0, time(row)))
    }

    /// Units between which labels may be swapped, given which rows have the `same` label: the groups
    /// that have one label, and the rows within each other group. It also says which there are.
    pub(super) fn exchangeable(
        n_rows: usize,
        roles: RowRoles<'_>,
        strata: Option<&[usize]>,
        same: &dyn Fn(usize, usize) -> bool,
    ) -> (Self, &'static str) {
        let rows = roles.counted_rows(n_rows);
        let stratum = |row: usize| strata.map(|all| all[row]);
        let mixed = |bundles: &[usize]| {
            let pairs = disagreements(&rows, bundles, |a, b| same(a, b) && stratum(a) == stratum(b));
            pairs.map(|(_, row)| bundles[row]).collect::<BTreeSet<usize>>()
        };
        let copies = roles.copies.filter(|copies| mixed(copies).is_empty());
        let mixed_groups = roles.groups.map(mixed).unwrap_or_default();
        let key = |row: usize| match roles.groups.map(|groups| groups[row]) {
            Some(group) if !mixed_groups.contains(&group) => ((None, stratum(row)), group),
            group => ((group, stratum(row)), copies.map_or(row, |all| all[row])),
        };
        let manner = match roles.groups {
            None => "",
            Some(_) if mixed_groups.is_empty() => " of whole groups",
            Some(groups) if rows.iter().all(|&row| mixed_groups.contains(&groups[row])) => " within groups",
            Some(_) => " within groups that are in both samples, and of the others whole",
        };
        (Self::by_key(rows.clone(), "row", key), manner)
    }

    /// `key` gives a row's stratum and its unit.
    pub(super) fn by_key<S: Ord, U: Ord>(
        mut rows: Vec<usize>,
        noun: &'static str,
        key: impl Fn(usize) -> (S, U),
    ) -> Self {
        sort_positions(&mut rows, &|a, b| key(a).cmp(&key(b)));
        let (mut starts, mut strata) = (vec![0], Vec::new());
        for stratum in rows.chunk_by(|&a, &b| key(a).0 == key(b).0) {
            let first = starts.len() - 1;
            for unit in stratum.chunk_by(|&a, &b| key(a).1 == key(b).1) {
                starts.push(starts[starts.len() - 1] + unit.len());
            }
            strata.push(first..starts.len() - 1);
        }
        Self { rows, starts, strata, noun }
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Kish's effective number: as many units of equal weight would say as much about a mean.
    pub(super) fn effective(&self, weights: Option<&[f64]>) -> f64 {
        let largest = weights.map_or(1.0, largest_magnitude);
        let weight = |&row: &usize| weights.map_or(1.0, |weights| weights[row] / largest);
        let totals = (0..self.len()).map(|unit| self.rows_of(unit).iter().map(weight).sum::<f64>());
        totals.clone().sum::<f64>().powi(2) / totals.map(|total| total * total).sum::<f64>()
    }

    /// The units of each stratum.
    pub(super) fn strata(&self) -> &[Range<usize>] {
        &self.strata
    }

    pub(super) fn rows_of(&self, unit: usize) -> &[usize] {
        &self.rows[self.starts[unit]..self.starts[unit + 1]]
    }

    /// The rows of these units, one unit after another.
    pub(super) fn rows_in(&self, units: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
        units.into_iter().flat_map(|unit| self.rows_of(unit)).copied()
    }

    /// Whether unit `i` is row `i` and nothing else.
    pub(super) fn are_the_rows(&self) -> bool {
        self.rows.iter().copied().eq(0..self.len())
    }

    /// Every unit, each at a random place among those of its own stratum.
    pub(super) fn shuffled(&self, random: &mut Random) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        self.strata.iter().for_each(|stratum| random.shuffle(&mut order[stratum.clone()]));
        order
    }

    /// Refuses fewer units than a `method` needs.
    pub(super) fn ensure_at_least(&self, least: usize, method: &str) -> Result<()> {
        let (count, noun) = (self.len(), self.noun);
        ensure!(count >= least, InvalidData, "{method} needs at least {least} {noun}s, but the data has {count}");
        Ok(())
    }
}

/// Each row that is not the `same` as the first of its bundle, after that first one.
fn disagreements(
    rows: &[usize],
    bundles: &[usize],
    same: impl Fn(usize, usize) -> bool,
) -> impl Iterator<Item = (usize, usize)> {
    let mut firsts = vec![None; code_count(bundles)];
    let with_first = rows.iter().map(move |&row| (*firsts[bundles[row]].get_or_insert(row), row));
    with_first.filter(move |&(first, row)| !same(first, row))
}

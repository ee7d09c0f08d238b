//! Permutation tests of a difference between two samples.

use std::fmt;
use std::ops::Range;

use super::settings::Resampling;
use crate::data::Rows;
use crate::error::{Result, ensure};
use crate::inference::draws::stream;
use crate::inference::options::{ensure_one_a_row, listed};
use crate::inference::p_value::{shown, tail_shares};
use crate::inference::units::Units;
use crate::text::number;

/// Tests whether two independent samples come from one distribution, by dealing their values out anew.
///
/// It is exact up to 9,999 arrangements, and otherwise draws that many. For other kinds of rows,
/// groups or strata, see [`Resampling::permutation_test`].
///
/// ```
/// # use foldwise::prelude::*;
/// let mean = |sample: &[f64]| sample.iter().sum::<f64>() / sample.len() as f64;
/// let test = two_sample_permutation_test(&[7.0, 8.0, 9.0], &[1.0, 2.0], |a, b| mean(a) - mean(b))?;
/// assert_eq!(test.p_greater(), 0.1); // the highest of 10 arrangements
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If a sample is empty, or the statistic is NaN.
pub fn two_sample_permutation_test<T: Clone + Send + Sync>(
    first: &[T],
    second: &[T],
    statistic: impl Fn(&[T], &[T]) -> f64 + Sync,
) -> Result<PermutationOutcome> {
    let in_first = (0..first.len() + second.len()).map(|row| row < first.len());
    Resampling::new().permutation_test(&[first, second].concat(), in_first, |a, b| statistic(a, b))
}

/// Tests whether the two values of each pair are interchangeable, by swapping them.
///
/// It is exact up to 13 pairs, and otherwise makes 9,999 draws.
///
/// ```
/// # use foldwise::prelude::*;
/// let gain = |after: &[f64], before: &[f64]| after.iter().zip(before).map(|(a, b)| a - b).sum();
/// let test = paired_permutation_test(&[11.0, 52.0, 93.0], &[10.0, 50.0, 90.0], gain)?;
/// assert_eq!(test.p_value(), 0.25); // the two extremes of 8 arrangements
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no pairs, the lengths differ, or the statistic is NaN.
pub fn paired_permutation_test<T: Clone + Send + Sync>(
    first: &[T],
    second: &[T],
    statistic: impl Fn(&[T], &[T]) -> f64 + Sync,
) -> Result<PermutationOutcome> {
    Resampling::new().paired_permutation_test(first, second, statistic)
}

impl Resampling {
    /// A two-sample permutation test on any rows; `in_first` says of each whether it is in the first sample.
    ///
    /// A group that lies in one sample changes sides whole, with others like it. In a group that lies
    /// in both, rows change sides within the group. The null is that these swaps change nothing but
    /// chance, which for rows means that their order within a group does not matter.
    ///
    /// Swaps stay within a stratum. One stratum a pair thus makes a paired test, and one a group
    /// compares only within groups.
    ///
    /// # Errors
    /// If no row can change sides, the rows have times, or the statistic is NaN.
    pub fn permutation_test<R: Rows>(
        &self,
        rows: &R,
        in_first: impl IntoIterator<Item = bool>,
        statistic: impl Fn(&R, &R) -> f64 + Sync,
    ) -> Result<PermutationOutcome> {
        let in_first = listed(in_first);
        ensure_one_a_row(Some(&in_first), rows.n_rows(), "in_first")?;
        let roles = self.roles(rows)?;
        roles.ensure_timeless(self.ignoring_time, "a permutation test")?;
        let same = |a: usize, b: usize| in_first[a] == in_first[b];
        let (units, manner) = Units::exchangeable(rows.n_rows(), roles, self.strata.as_deref(), &same);
        self.permute(rows, &Sides::new(units, &|row| in_first[row]), manner, &statistic)
    }

    /// As [`paired_permutation_test`]. [`groups`](Self::groups) gives one group a pair, and a
    /// group's pairs are swapped together.
    ///
    /// # Errors
    /// The same.
    pub fn paired_permutation_test<T: Clone + Send + Sync>(
        &self,
        first: &[T],
        second: &[T],
        statistic: impl Fn(&[T], &[T]) -> f64 + Sync,
    ) -> Result<PermutationOutcome> {
        let pairs = first.len();
        ensure_one_a_row(Some(second), pairs, "second")?;
        ensure_one_a_row(self.groups.as_deref(), pairs, "groups")?;
        ensure!(self.strata.is_none(), InvalidSetting, "each pair is already a stratum; leave `.strata` out");
        let key = |row: usize| (self.groups.as_ref().map_or(row % pairs, |groups| groups[row % pairs]), row / pairs);
        let sides = Sides::new(Units::by_key((0..2 * pairs).collect(), "pair", key), &|row| row < pairs);
        self.permute(&[first, second].concat(), &sides, " within pairs", &|a, b| statistic(a, b))
    }

    fn permute<R: Rows>(
        &self,
        rows: &R,
        sides: &Sides,
        manner: &'static str,
        statistic: &(dyn Fn(&R, &R) -> f64 + Sync),
    ) -> Result<PermutationOutcome> {
        ensure!(self.draws > 0, InvalidSetting, "draws = 0 tests nothing; use 1,000 or more");
        ensure!(self.block.is_none(), Unsupported, "a permutation test cannot keep blocks; pass them as `.groups`");
        let arrangements = sides.arrangements();
        ensure!(
            arrangements != Some(1),
            InvalidData,
            "no row can change sides; both samples need rows, and with strata, rows in the same stratum"
        );
        let value_of = |in_first: &[bool], spares: &mut [Option<R>; 2]| {
            let [first, second] = [0, 1].map(|side| {
                let units = (0..in_first.len()).filter(|&unit| in_first[unit] == (side == 0));
                rows.select_rows(&sides.units.rows_in(units).collect::<Vec<_>>(), spares[side].take())
            });
            let value = statistic(&first, &second);
            *spares = [Some(first), Some(second)];
            // An infinite value has its place in the order, as Welch's t has for two samples without spread.
            ensure!(!value.is_nan(), Undefined, "the statistic is NaN; it must have a value for every arrangement");
            Ok(value)
        };
        let statistic = value_of(&sides.in_first, &mut [None, None]).map_err(|error| error.at("the whole sample"))?;
        let exact = arrangements.filter(|&count| count <= self.draws);
        let count = exact.unwrap_or(self.draws);
        let by_chance = self.in_batches(count, &|batch| {
            let mut spares = [None, None];
            let value = |index: usize| {
                let in_first = if exact.is_some() { sides.arrangement(index) } else { sides.random(self.seed, index) };
                value_of(&in_first, &mut spares)
                    .map_err(|error| error.at(format!("permutation {} of {count}", index + 1)))
            };
            batch.map(value).collect()
        })?;
        let tails = tail_shares(statistic, &by_chance, exact.is_some());
        Ok(PermutationOutcome { statistic, by_chance, tails, exact: exact.is_some(), manner })
    }
}

/// Units, and the sample that each was observed in.
struct Sides {
    units: Units,
    in_first: Vec<bool>,
}

impl Sides {
    fn new(units: Units, row_in_first: &dyn Fn(usize) -> bool) -> Self {
        Self { in_first: (0..units.len()).map(|unit| row_in_first(units.rows_of(unit)[0])).collect(), units }
    }

    fn count_first(&self, stratum: &Range<usize>) -> usize {
        self.in_first[stratum.clone()].iter().filter(|&&first| first).count()
    }

    /// `None` if there are too many to count.
    fn arrangements(&self) -> Option<usize> {
        let mut strata = self.units.strata().iter();
        strata.try_fold(1, |all: usize, stratum| all.checked_mul(choose(stratum.len(), self.count_first(stratum))?))
    }

    /// The arrangement with this index, whose digits are each stratum's rank among its combinations.
    fn arrangement(&self, mut index: usize) -> Vec<bool> {
        let mut in_first = Vec::with_capacity(self.units.len());
        for stratum in self.units.strata() {
            let mut wanted = self.count_first(stratum);
            let mut ways = choose(stratum.len(), wanted).unwrap_or(usize::MAX);
            let mut rank = index % ways;
            index /= ways;
            for left in (1..=stratum.len()).rev() {
                let ways_with = (ways as u128 * wanted as u128 / left as u128) as usize;
                in_first.push(rank < ways_with);
                if rank < ways_with {
                    (ways, wanted) = (ways_with, wanted - 1);
                } else {
                    (ways, rank) = (ways - ways_with, rank - ways_with);
                }
            }
        }
        in_first
    }

    fn random(&self, seed: u64, draw: usize) -> Vec<bool> {
        self.units.shuffled(&mut stream(seed, draw)).into_iter().map(|unit| self.in_first[unit]).collect()
    }
}

/// The binomial coefficient, if it fits.
fn choose(all: usize, some: usize) -> Option<usize> {
    let step = |ways: usize, taken: usize| (ways as u128 * (all - taken) as u128 / (taken + 1) as u128).try_into().ok();
    (0..some.min(all - some)).try_fold(1, step)
}

/// The result of a permutation test. A p-value from random draws is (1 + hits) / (1 + draws), and
/// values that tie with the observed one within the data's rounding are hits.
#[derive(Debug, Clone, PartialEq)]
pub struct PermutationOutcome {
    statistic: f64,
    by_chance: Vec<f64>,
    tails: [f64; 2],
    exact: bool,
    manner: &'static str,
}

impl PermutationOutcome {
    /// The statistic of the samples as they were given.
    pub fn statistic(&self) -> f64 {
        self.statistic
    }

    /// The two-sided p-value: twice the smaller one-sided one, and at most 1.
    pub fn p_value(&self) -> f64 {
        (2.0 * self.p_less().min(self.p_greater())).min(1.0)
    }

    /// The chance of a statistic at least this high.
    pub fn p_greater(&self) -> f64 {
        self.tails[1]
    }

    /// The chance of a statistic at least this low.
    pub fn p_less(&self) -> f64 {
        self.tails[0]
    }

    /// Whether every arrangement was tried.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The statistic of each arrangement that was tried.
    pub fn permuted_values(&self) -> &[f64] {
        &self.by_chance
    }
}

impl fmt::Display for PermutationOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.by_chance.len();
        let tried = if self.exact { format!("all {count}") } else { format!("{count} random") };
        let (statistic, p_value) = (number(self.statistic), shown(self.p_value()));
        write!(f, "statistic {statistic}, two-sided {p_value} ({tried} permutations{})", self.manner)
    }
}

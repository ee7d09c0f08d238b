//! Sharing whole groups among folds, evenly by rows and by stratum.
//!
//! The best sharing is NP-hard to find. A greedy pass makes a start, and moves and swaps of groups
//! then improve on it until none helps or a fixed allowance of work is spent.

mod fold_counts;

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use self::fold_counts::{Cost, FoldCounts};
use super::strata::Strata;
use super::units::Bundles;
use crate::error::Result;
use crate::limits::ensure_fits;
use crate::random::{Random, mix};

/// The greedy pass looks among this many of the lightest folds.
const CHOICES: usize = 16;
/// About how many swaps the search may try.
const ALLOWANCE: usize = 1 << 18;
/// How often a repeat tries to differ from the earlier ones, with the search and then without it.
const ATTEMPTS: usize = 8;

pub(super) struct Balancer<'a> {
    bundles: &'a Bundles,
    folds: u32,
    /// Fold 0 trains and fold 1 is tested. Otherwise the folds are alike.
    is_hold_out: bool,
    tally: FoldCounts<'a>,
    fold_of: Vec<u32>,
    /// Digests of the earlier repeats.
    seen: BTreeSet<u64>,
}

impl<'a> Balancer<'a> {
    /// For equal folds, no more than there are bundles.
    pub(super) fn for_folds(bundles: &'a Bundles, strata: Option<&Strata>, folds: usize) -> Result<Self> {
        Self::new(bundles, strata, &vec![bundles.of_row.len() as f64 / folds as f64; folds], false)
    }

    /// For a training side and a test side, of at least two bundles.
    pub(super) fn for_hold_out(bundles: &'a Bundles, strata: Option<&Strata>, tested: usize) -> Result<Self> {
        Self::new(bundles, strata, &[(bundles.of_row.len() - tested) as f64, tested as f64], true)
    }

    fn new(bundles: &'a Bundles, strata: Option<&Strata>, fold_sizes: &[f64], is_hold_out: bool) -> Result<Self> {
        let size = [fold_sizes.len(), strata.map_or(0, |strata| strata.sizes.len()) + 1];
        ensure_fits::<[f64; 2]>(&size, "the table of folds by classes", "use fewer folds, or do not stratify")?;
        Ok(Self {
            bundles,
            folds: fold_sizes.len() as u32,
            is_hold_out,
            tally: FoldCounts::new(bundles, strata, fold_sizes),
            fold_of: vec![0; bundles.sizes.len()],
            seen: BTreeSet::new(),
        })
    }

    /// Each row's fold in one more repeat.
    pub(super) fn assign(&mut self, mut random: Option<&mut Random>) -> Vec<u32> {
        self.attempt(random.as_deref_mut(), true);
        if !self.seen.insert(self.digest()) {
            // With few bundles the search keeps finding the same few answers; a rougher one may still be new.
            let (repeated, faults) = (self.fold_of.clone(), self.tally.faults());
            let found = (0..2 * ATTEMPTS).any(|attempt| {
                self.attempt(random.as_deref_mut(), attempt < ATTEMPTS);
                self.tally.faults() <= faults && self.seen.insert(self.digest())
            });
            if !found {
                self.fold_of = repeated;
            }
        }
        self.bundles.spread(&self.fold_of)
    }

    fn attempt(&mut self, mut random: Option<&mut Random>, is_thorough: bool) {
        let mut order = self.bundles.in_row_order();
        if let Some(random) = &mut random {
            random.shuffle(&mut order);
        }
        self.tally.clear();
        if self.is_hold_out {
            // Not by size, which would keep large groups out of the test side.
            self.fill_test_side(&order);
        } else {
            if is_thorough {
                self.sort_bulkiest_first(&mut order, random);
            }
            self.fill_folds(&order);
        }
        if is_thorough {
            self.improve(&order);
        }
    }

    /// Noise on the bulk makes seeds differ even where no two bundles are alike.
    fn sort_bulkiest_first(&self, order: &mut [u32], mut random: Option<&mut Random>) {
        let mut noise = || random.as_mut().map_or(1.0, |random| 1.0 + 3.0 * random.uniform());
        // The bits of positive floats sort as the floats do.
        order.sort_by_cached_key(|&bundle| Reverse(((self.tally.bulk(bundle) * noise()) as f32).to_bits()));
    }

    fn fill_folds(&mut self, order: &[u32]) {
        let choices = if self.tally.is_stratified() { CHOICES } else { 1 };
        let mut lightest: BinaryHeap<_> = (0..self.folds).map(|fold| Reverse((0, fold))).collect();
        let mut candidates = Vec::new();
        for &bundle in order {
            candidates.extend(std::iter::from_fn(|| lightest.pop()).take(choices).map(|Reverse((_, fold))| fold));
            let costs = candidates.iter().map(|&fold| (self.tally.cost_of(bundle, fold, 1.0), fold));
            let best = costs.reduce(|best, next| if next.0 < best.0 { next } else { best });
            self.place(bundle, best.map_or(0, |(_, fold)| fold));
            lightest.extend(candidates.drain(..).map(|fold| Reverse((self.tally.rows_in(fold), fold))));
        }
    }

    fn fill_test_side(&mut self, order: &[u32]) {
        order.iter().for_each(|&bundle| self.place(bundle, 0));
        for &bundle in order.iter().rev() {
            self.try_move(bundle, 1);
        }
    }

    /// Each round offers every bundle the fold `step` further on, and a swap with the bundle `step` further on.
    fn improve(&mut self, order: &[u32]) {
        let folds = self.folds as usize;
        let steps = (order.len() / 2).max(folds - 1);
        let mut idle_rounds = 0;
        for step in (1..=steps).cycle().take((ALLOWANCE / order.len()).max(2)) {
            if idle_rounds == steps || self.tally.is_even() {
                break;
            }
            idle_rounds += 1;
            for (&bundle, &other) in order.iter().zip(order[step..].iter().chain(order)) {
                let fold = (self.fold_of[bundle as usize] as usize + 1 + (step - 1) % (folds - 1)) % folds;
                if self.try_move(bundle, fold as u32) || self.try_swap(bundle, other) {
                    idle_rounds = 0;
                }
            }
        }
    }

    fn try_move(&mut self, bundle: u32, to: u32) -> bool {
        let leaving = self.tally.cost_of(bundle, self.fold_of[bundle as usize], -1.0);
        let helps = leaving.is_gain_with(self.tally.cost_of(bundle, to, 1.0));
        if helps {
            self.relocate(bundle, to);
        }
        helps
    }

    fn try_swap(&mut self, bundle: u32, other: u32) -> bool {
        let (here, there) = (self.fold_of[bundle as usize], self.fold_of[other as usize]);
        if here == there {
            return false;
        }
        let going = self.cost_of_move(bundle, there);
        self.relocate(bundle, there);
        let helps = going.is_gain_with(self.cost_of_move(other, here));
        self.relocate(if helps { other } else { bundle }, here);
        helps
    }

    fn cost_of_move(&self, bundle: u32, to: u32) -> Cost {
        self.tally.cost_of(bundle, self.fold_of[bundle as usize], -1.0) + self.tally.cost_of(bundle, to, 1.0)
    }

    fn relocate(&mut self, bundle: u32, to: u32) {
        self.tally.record(bundle, self.fold_of[bundle as usize], -1.0);
        self.place(bundle, to);
    }

    fn place(&mut self, bundle: u32, fold: u32) {
        self.tally.record(bundle, fold, 1.0);
        self.fold_of[bundle as usize] = fold;
    }

    /// Equal folds in another order are the same repeat, so each is known by its first bundle.
    fn digest(&self) -> u64 {
        let mut firsts = vec![None; self.folds as usize];
        self.fold_of.iter().zip(0..).fold(0, |digest, (&fold, bundle)| {
            let name = if self.is_hold_out { fold } else { *firsts[fold as usize].get_or_insert(bundle) };
            mix(digest, u64::from(name))
        })
    }
}

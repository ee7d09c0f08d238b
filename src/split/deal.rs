//! Handing out folds to rows at random, in exact numbers.

use super::strata::{Strata, starts};
use crate::random::Random;

/// From this many rows on, redrawing beats swapping. Changing it changes users' splits.
const MANY_ROWS: usize = 1 << 15;
const TABLE_BITS: usize = 12;

/// Hands each row a fold. `folds` lists those of the first stratum's rows, then the second's, and
/// so on; each stratum's are shuffled, or else handed out in ascending order.
pub(super) fn deal(mut folds: Vec<u32>, strata: Option<&Strata>, mut random: Option<&mut Random>) -> Vec<u32> {
    let mut arrange = |folds: &mut [u32]| match &mut random {
        Some(random) if folds.len() >= MANY_ROWS => redraw(folds, random),
        Some(random) => random.shuffle(folds),
        None => folds.sort_unstable(),
    };
    let Some(strata) = strata else {
        arrange(&mut folds);
        return folds;
    };
    let mut next = starts(strata.sizes.iter().copied());
    next.iter().zip(&strata.sizes).for_each(|(&start, &size)| arrange(&mut folds[start..start + size]));
    let take = |&stratum: &u32| {
        next[stratum as usize] += 1;
        folds[next[stratum as usize] - 1]
    };
    strata.of_row.iter().map(take).collect()
}

/// A shuffle that walks memory in order and spends 12 random bits a row.
///
/// Each row draws its fold on its own, with about the right odds; then random rows of folds that got
/// too many move to those that got too few. Neither step favours any row, and the counts end as they
/// began, so every arrangement is exactly as likely.
fn redraw(folds: &mut [u32], random: &mut Random) {
    let mut lacking = vec![0_i64; folds.iter().max().map_or(0, |&last| last as usize + 1)];
    folds.iter().for_each(|&fold| lacking[fold as usize] += 1);

    let (mut table, mut rows_so_far) = (Vec::new(), 0);
    for (&rows, fold) in lacking.iter().zip(0..) {
        rows_so_far += rows as u64;
        table.resize(((rows_so_far << TABLE_BITS) / folds.len() as u64) as usize, fold);
    }
    for batch in folds.chunks_mut(64 / TABLE_BITS) {
        let mut bits = random.bits();
        for fold in batch {
            *fold = table[(bits % (1 << TABLE_BITS)) as usize];
            lacking[*fold as usize] -= 1;
            bits >>= TABLE_BITS;
        }
    }

    for short in 0..lacking.len() {
        while lacking[short] > 0 {
            let fold = &mut folds[random.below(folds.len())];
            if lacking[*fold as usize] < 0 {
                lacking[*fold as usize] += 1;
                lacking[short] -= 1;
                *fold = short as u32;
            }
        }
    }
}

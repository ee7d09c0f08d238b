//! Long sums that keep their digits.

use std::ops::Range;

/// Rows whose terms are worked out at a time, into a buffer that stays in the nearest cache.
const BLOCK: usize = 512;
/// Independent partial sums within a block, so that the additions vectorise.
const LANES: usize = 8;
/// Fewer rows than this are not worth a second thread.
pub(super) const PARALLEL_ROWS: usize = 1 << 17;

/// Adds one term a row, pairwise, in an order that depends on the number of rows alone. `fill`
/// writes the terms of a stretch of rows.
pub(super) fn pairwise(rows: Range<usize>, fill: &(dyn Fn(Range<usize>, &mut [f64]) + Sync)) -> f64 {
    if rows.len() <= BLOCK {
        return one_block(rows, fill);
    }
    let middle = rows.start + rows.len().div_ceil(BLOCK) / 2 * BLOCK;
    let (left, right) = (|| pairwise(rows.start..middle, fill), || pairwise(middle..rows.end, fill));
    let (left, right) = if rows.len() < PARALLEL_ROWS { (left(), right()) } else { rayon::join(left, right) };
    left + right
}

// Not inlined, so that the buffer is on the stack once and not at every level of the recursion.
#[inline(never)]
fn one_block(rows: Range<usize>, fill: &dyn Fn(Range<usize>, &mut [f64])) -> f64 {
    let (mut terms, length) = ([0.0; BLOCK], rows.len());
    fill(rows, &mut terms[..length]);
    let mut lanes = [0.0; LANES];
    for chunk in terms[..length.next_multiple_of(LANES)].as_chunks::<LANES>().0 {
        lanes.iter_mut().zip(chunk).for_each(|(lane, term)| *lane += term);
    }
    lanes.iter().sum()
}

/// A running sum that carries what each addition rounded away (Knuth's two-sum).
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RunningSum {
    rounded: f64,
    lost: f64,
}

impl RunningSum {
    pub(super) fn of(terms: impl IntoIterator<Item = f64>) -> f64 {
        let mut sum = Self::default();
        terms.into_iter().for_each(|term| sum.add(term));
        sum.value()
    }

    #[inline]
    pub(super) fn add(&mut self, term: f64) {
        let rounded = self.rounded + term;
        let taken = rounded - self.rounded;
        self.lost += (self.rounded - (rounded - taken)) + (term - taken);
        self.rounded = rounded;
    }

    #[inline]
    pub(super) fn value(self) -> f64 {
        self.rounded + self.lost
    }
}

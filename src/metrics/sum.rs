//! Long sums that keep their digits.

use std::ops::Range;

/// Few enough rows that adding them in lanes loses under 1e-13 of the sum.
const BLOCK: usize = 4096;
/// Independent partial sums within a block, so that the additions vectorise.
const LANES: usize = 8;
/// Fewer rows than this are not worth a second thread.
pub(super) const PARALLEL_ROWS: usize = 1 << 17;

/// Adds up the sums of blocks of rows, in an order that depends on the number of rows alone.
pub(super) fn pairwise(rows: Range<usize>, of_block: &(dyn Fn(Range<usize>) -> f64 + Send + Sync)) -> f64 {
    if rows.len() <= BLOCK {
        return of_block(rows);
    }
    let middle = rows.start + rows.len().div_ceil(BLOCK) / 2 * BLOCK;
    let (left, right) = (|| pairwise(rows.start..middle, of_block), || pairwise(middle..rows.end, of_block));
    let (left, right) = if rows.len() < PARALLEL_ROWS { (left(), right()) } else { rayon::join(left, right) };
    left + right
}

/// The sum of one block. `terms` gives those of a stretch of its rows.
#[inline]
pub(super) fn in_lanes<I: Iterator<Item = f64>>(rows: Range<usize>, terms: impl Fn(Range<usize>) -> I) -> f64 {
    let mut lanes = [0.0; LANES];
    for chunk in 0..rows.len() / LANES {
        let start = rows.start + chunk * LANES;
        for (lane, term) in lanes.iter_mut().zip(terms(start..start + LANES)) {
            *lane += term;
        }
    }
    let mut sum = lanes.iter().sum();
    for term in terms(rows.end - rows.len() % LANES..rows.end) {
        sum += term;
    }
    sum
}

/// A running sum that carries what each addition rounded away (Knuth's two-sum).
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct RunningSum {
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
    pub(crate) fn add(&mut self, term: f64) {
        let rounded = self.rounded + term;
        let taken = rounded - self.rounded;
        self.lost += (self.rounded - (rounded - taken)) + (term - taken);
        self.rounded = rounded;
    }

    #[inline]
    pub(crate) fn value(self) -> f64 {
        self.rounded + self.lost
    }
}

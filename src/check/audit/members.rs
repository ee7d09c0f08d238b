//! Whether a test row's kind is also in training, without a pass over the training rows.

use std::ops::Range;

use crate::order::sort_positions;
use crate::split::Splits;

/// The rows that have each code.
pub(super) struct Members<'a> {
    codes: &'a [usize],
    counts: Vec<bool>,
    /// By code, then ascending.
    rows: Vec<usize>,
    /// Where each code's rows start, and the last one's end.
    starts: Vec<usize>,
}

impl<'a> Members<'a> {
    /// Only the `counted` rows, which ascend, take part.
    pub(super) fn new(codes: &'a [usize], counted: &[usize]) -> Self {
        let (mut counts, mut starts) = (vec![false; codes.len()], vec![0; codes.len() + 1]);
        for &row in counted {
            counts[row] = true;
            starts[codes[row] + 1] += 1;
        }
        (1..starts.len()).for_each(|code| starts[code] += starts[code - 1]);
        let mut rows = counted.to_vec();
        sort_positions(&mut rows, &|a, b| codes[a].cmp(&codes[b]));
        Self { codes, counts, rows, starts }
    }

    /// Calls `visit` with each split, each of its test rows, and a training row of that row's code.
    pub(super) fn for_each_test_row(&self, splits: &Splits, mut visit: impl FnMut(usize, usize, Option<usize>)) {
        // For each code, the split for which it was last looked up, and the answer.
        let mut known = vec![(usize::MAX, None); self.codes.len()];
        for (index, split) in splits.iter().enumerate() {
            let runs: Vec<Range<usize>> = split.train_runs().filter(|run| !run.is_empty()).collect();
            for &row in split.test().iter().filter(|&&row| self.counts[row]) {
                let code = self.codes[row];
                if known[code].0 != index {
                    known[code] = (index, first_within(&self.rows[self.starts[code]..self.starts[code + 1]], &runs));
                }
                visit(index, row, known[code].1);
            }
        }
    }
}

/// The first row that lies in a run. Both lists ascend, and each leaps ahead to the other's head, so
/// the steps are no more than the shorter has items.
fn first_within(mut rows: &[usize], mut runs: &[Range<usize>]) -> Option<usize> {
    loop {
        let &row = rows.first()?;
        runs = &runs[runs.partition_point(|run| run.end <= row)..];
        let start = runs.first()?.start;
        if start <= row {
            return Some(row);
        }
        rows = &rows[rows.partition_point(|&row| row < start)..];
    }
}

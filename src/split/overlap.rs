//! Finding labels that share a moment.

use super::Split;
use crate::order::sort_positions;

/// A training row and a test row whose labels overlap. Each covers its time to its end, both included.
pub(super) fn overlapping(split: Split<'_>, times: &[i64], ends: &[i64]) -> Option<(usize, usize)> {
    let mut tested = split.test().to_vec();
    sort_positions(&mut tested, &|a, b| times[a].cmp(&times[b]));
    // Of each test row and those before it, the one whose label ends last.
    let later = |last: &mut usize, &row: &usize| {
        *last = std::cmp::max_by_key(*last, row, |&row| ends[row]);
        Some(*last)
    };
    let last_to_end: Vec<usize> = tested.iter().scan(*tested.first()?, later).collect();
    split.train().find_map(|train| {
        let begun = tested.partition_point(|&test| times[test] <= ends[train]);
        let test = last_to_end[begun.checked_sub(1)?];
        (ends[test] >= times[train]).then_some((train, test))
    })
}

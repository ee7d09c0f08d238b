//! Comparing candidates on the folds that were finished when a search was stopped.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Gathered, TrialScores};
use crate::evaluate::Scores;

impl TrialScores {
    /// The scores, on the same folds, of as many of these candidates as have any.
    pub(crate) fn partial_scores(&self, gathered: &dyn Gathered, members: &[usize]) -> Vec<(usize, Scores)> {
        let column = &self.columns[0];
        let scores = |values, spans: Vec<Range<usize>>| Scores { values, ..column.blank.clone() }.on_only(spans);
        let finished =
            |member| (0..column.spans().len()).filter(|&index| self.value(member, index).is_some()).collect();
        let shared = common(members.iter().map(|&member| finished(member)).collect());
        if !shared.is_empty() {
            let of = |&member: &usize| {
                let values = shared.iter().map(|&index| self.value(member, index)).collect::<Option<_>>()?;
                Some((member, scores(values, shared.iter().map(|&index| column.spans()[index].clone()).collect())))
            };
            return members.iter().filter_map(of).collect();
        }
        if !column.blank.is_pooled() {
            return Vec::new();
        }

        // No pool is whole, so its first folds are pooled.
        let arrived =
            |&member: &usize| (0..).zip(gathered.arrivals(self, member)).filter(|it| it.1).map(|it| it.0).collect();
        let shared = common(members.iter().map(arrived).collect());
        let span = 0..(0..column.spans()[0].end).take_while(|split| shared.contains(split)).count();
        let of = |&member: &usize| {
            let value = (!span.is_empty()).then(|| gathered.score_first(self, member, span.end))??;
            Some((member, scores(vec![value], vec![span.clone()])))
        };
        members.iter().filter_map(of).collect()
    }
}

/// What the sets that are not empty have in common, or else the first of the largest.
fn common(mut sets: Vec<BTreeSet<usize>>) -> BTreeSet<usize> {
    sets.retain(|set| !set.is_empty());
    let largest = sets.iter().rev().max_by_key(|set| set.len()).cloned().unwrap_or_default();
    let shared: BTreeSet<usize> =
        largest.iter().copied().filter(|it| sets.iter().all(|set| set.contains(it))).collect();
    if shared.is_empty() { largest } else { shared }
}

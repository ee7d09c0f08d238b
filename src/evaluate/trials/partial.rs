//! Comparing candidates on the folds that were finished when a search was stopped.

use std::collections::BTreeSet;
use std::ops::Range;

use super::TrialScores;
use crate::data::{Rows, Target};
use crate::evaluate::Scores;
use crate::parallel::lock;

impl<X: Rows, Y: Target> TrialScores<'_, X, Y> {
    /// The scores, on the same folds, of as many of these candidates as have any.
    pub(crate) fn partial_scores(&self, members: &[usize]) -> Vec<(usize, Scores)> {
        let column = &self.columns[0];
        let scores = |values, spans: Vec<Range<usize>>| self.answers.scores(&column.metric, values).on_only(spans);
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
        if !column.metric.aggregation.is_pooled {
            return Vec::new();
        }

        // No pool is whole, so its first folds are pooled.
        let gathered = lock(&self.gathered);
        let parts = |member: usize| gathered.get(&(member, 0)).into_iter().flatten();
        let shared = common(members.iter().map(|&member| parts(member).map(|(&split, _)| split).collect()).collect());
        let span = 0..(0..column.spans()[0].end).take_while(|split| shared.contains(split)).count();
        let of = |&member: &usize| {
            let parts: Vec<_> = parts(member).filter(|part| span.contains(part.0)).map(|part| part.1.clone()).collect();
            let is_whole = !span.is_empty() && parts.len() == span.len();
            let value = is_whole.then(|| self.answers.score_span(column.metric.scorer, span.clone(), &parts))?.ok()?;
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

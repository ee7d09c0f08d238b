//! Keeping rows together by two groupings at once.

use super::{Coded, code_count};
use crate::error::{Result, ensure};

/// Makes one group of any that share a code of `links`. It takes the least of their numbers.
pub(crate) fn joined(groups: &[usize], links: &[usize]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut group: usize) -> usize {
        while parents[group] != group {
            parents[group] = parents[parents[group]];
            group = parents[group];
        }
        group
    }
    let mut parents: Vec<usize> = (0..code_count(groups)).collect();
    let mut first_groups = vec![None; code_count(links)];
    for (&group, &link) in groups.iter().zip(links) {
        let (one, other) = (root(&mut parents, group), root(&mut parents, *first_groups[link].get_or_insert(group)));
        parents[one.max(other)] = one.min(other);
    }
    groups.iter().map(|&group| root(&mut parents, group)).collect()
}

/// The ranks of the smallest groups that part neither the `earlier` groups nor the `later` ones.
pub(super) fn of_both(earlier: &[usize], later: &[usize]) -> Result<Vec<usize>> {
    let both = Coded::new(&joined(later, earlier));
    let [earlier, later] = [earlier, later].map(|groups| Coded::new(groups).distinct.len());
    ensure!(
        both.distinct.len() > 1 || earlier.min(later) == 1,
        InvalidData,
        "these {later} groups cross the {earlier} that the data has, so that no split could keep both whole; group by \
         the one that will be new when the model is used, or by pairs of the two, after `without_groups()`"
    );
    Ok(both.codes)
}

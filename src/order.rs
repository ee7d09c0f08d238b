//! Sorting by position. Every `sort_by` compiles a sort of its own, so those off the hot paths share this one.

use std::cmp::Ordering;

type Compare<'a> = &'a dyn Fn(usize, usize) -> Ordering;

/// Ties keep their order.
pub(crate) fn sort_positions(positions: &mut [usize], compare: Compare<'_>) {
    positions.sort_by(|&one, &other| compare(one, other));
}

/// The positions below `count`, sorted. In a tie the lower comes first.
pub(crate) fn order_of(count: usize, compare: Compare<'_>) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    sort_positions(&mut positions, compare);
    positions
}

pub(crate) fn sort(positions: &mut [usize]) {
    positions.sort_unstable();
}

/// A `BTreeSet` or a `BTreeMap` of these items. `collect` would compile a sort for their type.
pub(crate) fn inserted<Tree: Default + Extend<Items::Item>, Items: IntoIterator>(items: Items) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}

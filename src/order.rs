//! Sorting and listing by position. Every `sort_by` and `collect` compiles code of its own, in generic code once for
//! each type, so those off the hot paths share these.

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

/// A sorted copy. Ties keep their order.
pub(crate) fn sorted_by<T: Clone>(items: &[T], compare: &dyn Fn(&T, &T) -> Ordering) -> Vec<T> {
    pick(items, &order_of(items.len(), &|one, other| compare(&items[one], &items[other])))
}

pub(crate) fn pick<T: Clone>(items: &[T], positions: &[usize]) -> Vec<T> {
    let mut picked = Vec::with_capacity(positions.len());
    for &position in positions {
        picked.push(items[position].clone());
    }
    picked
}

pub(crate) fn sort(positions: &mut [usize]) {
    positions.sort_unstable();
}

/// The item at each position below `count`.
pub(crate) fn listed<T>(count: usize, item: &dyn Fn(usize) -> T) -> Vec<T> {
    let mut items = Vec::with_capacity(count);
    for position in 0..count {
        items.push(item(position));
    }
    items
}

/// The same, or the first failure.
pub(crate) fn try_listed<T, E>(count: usize, item: &dyn Fn(usize) -> Result<T, E>) -> Result<Vec<T>, E> {
    let mut items = Vec::with_capacity(count);
    for position in 0..count {
        items.push(item(position)?);
    }
    Ok(items)
}

pub(crate) fn holds_for_all(count: usize, holds: &dyn Fn(usize) -> bool) -> bool {
    (0..count).all(holds)
}

/// A `BTreeSet` or a `BTreeMap` of these items. `collect` would compile a sort for their type.
pub(crate) fn inserted<Tree: Default + Extend<Items::Item>, Items: IntoIterator>(items: Items) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}

/// An integer that sorts as the value does. A NaN lies at either end, by its sign.
#[inline]
pub(crate) fn ordered_bits(value: f64) -> i64 {
    // Adding 0 makes the two zeros one.
    flip_if_negative((value + 0.0).to_bits().cast_signed())
}

#[inline]
pub(crate) fn from_ordered_bits(bits: i64) -> f64 {
    f64::from_bits(flip_if_negative(bits).cast_unsigned())
}

/// Turns sign and magnitude into an order of two's complement, and back.
#[inline]
fn flip_if_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

//! What each family of metrics needs of a test side to be itself there.

use std::collections::BTreeSet;

use super::{Side, TestSides};

impl<'a, Y> Side<'a, Y> {
    /// The weights of the rows that count and are `chosen`.
    fn weights_of(&self, chosen: impl Fn(&Y) -> bool) -> impl Iterator<Item = f64> {
        let Self { truth, weights } = *self;
        let rows = (0..truth.len()).filter(move |&row| chosen(&truth[row]));
        rows.map(move |row| weights.map_or(1.0, |weights| weights[row])).filter(|&weight| weight > 0.0)
    }

    pub(super) fn classes(&self) -> BTreeSet<&'a Y>
    where
        Y: Ord,
    {
        // Inserted one by one, since collecting would first list and sort every row.
        let mut classes = BTreeSet::new();
        classes.extend(self.counted());
        classes
    }
}

impl<Y> TestSides<'_, Y> {
    pub(super) fn each(&self, holds: impl Fn(&Side<'_, Y>) -> bool) -> Vec<bool> {
        self.iter().map(|side| holds(&side)).collect()
    }

    pub(super) fn have_rows(&self, least: usize) -> Vec<bool> {
        self.each(|side| side.counted().take(least).count() == least)
    }

    pub(super) fn suit_a_mean(&self) -> Vec<bool> {
        self.suit_a_mean_over(|_| true)
    }

    /// A mean is itself on one row, but there the row's weight cancels out.
    pub(super) fn suit_a_mean_over(&self, chosen: impl Fn(&Y) -> bool) -> Vec<bool> {
        let mut weights = self.held_out().weights_of(&chosen);
        let are_unequal = weights.next().is_some_and(|first| weights.any(|weight| weight != first));
        self.each(|side| side.weights_of(&chosen).nth(usize::from(are_unequal)).is_some())
    }

    /// Rows of the class, and rows of others.
    pub(super) fn have_class_and_rest<C>(&self, class: &C) -> Vec<bool>
    where
        Y: PartialEq<C>,
    {
        self.each(|side| side.counted().any(|y| y == class) && side.counted().any(|y| y != class))
    }

    /// Every class that is held out anywhere, and at least two.
    pub(super) fn have_every_class(&self) -> Vec<bool>
    where
        Y: Ord,
    {
        let classes = self.held_out().classes().len().max(2);
        self.each(|side| side.classes().len() == classes)
    }

    /// Every class, or if no side has them all, the two on which an average that cannot pool is defined.
    pub(super) fn have_classes_to_rank(&self) -> Vec<bool>
    where
        Y: Ord,
    {
        let whole = self.have_every_class();
        if whole.contains(&true) { whole } else { self.each(|side| side.classes().len() > 1) }
    }
}

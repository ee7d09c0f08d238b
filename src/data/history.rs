//! What held-out rows were held out from, for scorers that judge them against the training targets.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use super::roles::SharedRoles;
use crate::error::Result;
use crate::parallel::lock;

/// Training and test sides. An *entry* is a position among their test rows, one side after another.
pub(crate) trait Sides: Send + Sync {
    /// The split that an entry is in, and its position on that test side.
    fn place_of(&self, entry: usize) -> (usize, usize);
    fn train_of(&self, split: usize) -> Vec<usize>;
    fn test_of(&self, split: usize) -> &[usize];
}

/// For each of some held-out rows, the split that held it out.
pub(crate) struct History<Y> {
    pub(super) source: Arc<Source<Y>>,
    /// `None` for all of them, in order.
    entries: Option<Arc<[usize]>>,
}

/// The rows that were split, without their features.
pub(super) struct Source<Y> {
    pub(super) y: Arc<Vec<Y>>,
    pub(super) roles: SharedRoles,
    pub(super) sides: Arc<dyn Sides>,
    /// Every candidate and every resample asks for the same ones.
    pub(super) measured: Measured,
}

/// By a measure's name and a split.
#[derive(Default)]
pub(super) struct Measured(Mutex<BTreeMap<(String, usize), Values>>);

type Values = Arc<[f64]>;

impl Measured {
    /// The values at these places, each a split and a position on its test side.
    pub(super) fn at(
        &self,
        places: &[(usize, usize)],
        name: &str,
        measure: &dyn Fn(usize) -> Result<Vec<f64>>,
    ) -> Result<Vec<f64>> {
        let mut values = Vec::with_capacity(places.len());
        for of_one_split in places.chunk_by(|one, next| one.0 == next.0) {
            let key = (name.to_owned(), of_one_split[0].0);
            let known = lock(&self.0).get(&key).cloned();
            let of_split: Values = known.map_or_else(|| measure(key.1).map(Values::from), Ok)?;
            values.extend(of_one_split.iter().map(|&(_, place)| of_split[place]));
            lock(&self.0).entry(key).or_insert(of_split);
        }
        Ok(values)
    }
}

impl<Y> History<Y> {
    pub(super) fn of_all(source: Source<Y>) -> Self {
        Self { source: Arc::new(source), entries: None }
    }

    pub(crate) fn select(&self, positions: &[usize]) -> Self {
        Self { source: self.source.clone(), entries: Some(positions.iter().map(|&it| self.entry(it)).collect()) }
    }

    pub(crate) fn split_of(&self, position: usize) -> usize {
        self.source.sides.place_of(self.entry(position)).0
    }

    /// The groups of the rows at these positions.
    pub(crate) fn groups(&self, positions: impl Iterator<Item = usize>) -> Option<Vec<usize>> {
        let Source { roles, sides, .. } = &*self.source;
        let places = positions.map(|position| sides.place_of(self.entry(position)));
        roles.groups.as_ref().map(|groups| places.map(|(split, place)| groups[sides.test_of(split)[place]]).collect())
    }

    pub(super) fn entry(&self, position: usize) -> usize {
        self.entries.as_ref().map_or(position, |entries| entries[position])
    }
}

impl<Y> Clone for History<Y> {
    fn clone(&self) -> Self {
        Self { source: self.source.clone(), entries: self.entries.clone() }
    }
}

impl<Y> fmt::Debug for History<Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History").finish_non_exhaustive()
    }
}

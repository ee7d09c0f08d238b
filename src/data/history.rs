//! What held-out rows were held out from, for scorers that judge them against the training targets.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use super::Dataset;
use crate::error::{Result, ensure};
use crate::parallel::lock;

/// Training and test sides. An *entry* is a position among their test rows, one side after another.
pub(crate) trait Sides: Send + Sync {
    /// The split that an entry is in, and its position on that test side.
    fn place_of(&self, entry: usize) -> (usize, usize);
    fn train_of(&self, split: usize) -> Vec<usize>;
    fn test_of(&self, split: usize) -> &[usize];
}

/// One side that is both trained on and scored.
struct OwnRows(Vec<usize>);

impl Sides for OwnRows {
    fn place_of(&self, entry: usize) -> (usize, usize) {
        (0, entry)
    }

    fn train_of(&self, _: usize) -> Vec<usize> {
        self.0.clone()
    }

    fn test_of(&self, _: usize) -> &[usize] {
        &self.0
    }
}

/// Gives a number for each test row, from the data and a split's training and test rows.
pub(crate) type Measure<'a, Y> = &'a dyn Fn(&Dataset<Vec<()>, Y>, &[usize], &[usize]) -> Result<Vec<f64>>;

/// For each of some held-out rows, the split that held it out.
pub(crate) struct History<Y> {
    source: Arc<Source<Y>>,
    /// `None` for all of them, in order.
    entries: Option<Arc<[usize]>>,
}

struct Source<Y> {
    data: Dataset<Vec<()>, Y>,
    sides: Arc<dyn Sides>,
    /// Every candidate and every resample asks for the same ones.
    measured: Mutex<Measured>,
}

/// By a measure's name and a split.
type Measured = BTreeMap<(String, usize), Arc<[f64]>>;

impl<Y> History<Y> {
    pub(crate) fn new<X>(data: &Dataset<X, Y>, sides: Arc<dyn Sides>) -> Self {
        // A scorer makes no features, so what it reads is no mark against the data.
        let data = data.without_features().with_history(None).into_watched();
        Self { source: Arc::new(Source { data, sides, measured: Mutex::default() }), entries: None }
    }

    pub(crate) fn select(&self, positions: &[usize]) -> Self {
        Self { source: self.source.clone(), entries: Some(positions.iter().map(|&it| self.entry(it)).collect()) }
    }

    pub(crate) fn split_of(&self, position: usize) -> usize {
        self.source.sides.place_of(self.entry(position)).0
    }

    /// The groups of the rows at these positions.
    pub(crate) fn groups(&self, positions: impl Iterator<Item = usize>) -> Option<Vec<usize>> {
        let Source { data, sides, .. } = &*self.source;
        let places = positions.map(|position| sides.place_of(self.entry(position)));
        data.groups().map(|groups| places.map(|(split, place)| groups[sides.test_of(split)[place]]).collect())
    }

    /// What the measure of this name gives for the rows at these positions.
    pub(crate) fn measured(
        &self,
        positions: impl Iterator<Item = usize>,
        name: &str,
        measure: Measure<'_, Y>,
    ) -> Result<Vec<f64>> {
        let places: Vec<_> = positions.map(|position| self.source.sides.place_of(self.entry(position))).collect();
        let mut values = Vec::with_capacity(places.len());
        for of_one_split in places.chunk_by(|one, next| one.0 == next.0) {
            let of_split = self.source.measured(of_one_split[0].0, name, measure)?;
            values.extend(of_one_split.iter().map(|&(_, place)| of_split[place]));
        }
        Ok(values)
    }

    fn entry(&self, position: usize) -> usize {
        self.entries.as_ref().map_or(position, |entries| entries[position])
    }
}

impl<Y> Source<Y> {
    fn measured(&self, split: usize, name: &str, measure: Measure<'_, Y>) -> Result<Arc<[f64]>> {
        let key = (name.to_owned(), split);
        if let Some(values) = lock(&self.measured).get(&key) {
            return Ok(values.clone());
        }
        let test = self.sides.test_of(split);
        let values = measure(&self.data, &self.sides.train_of(split), test).map_err(|error| self.data.locate(error))?;
        let (given, rows) = (values.len(), test.len());
        ensure!(given == rows, InvalidOutput, "{name} gave {given} references for {rows} test rows; give one for each");
        Ok(lock(&self.measured).entry(key).or_insert(values.into()).clone())
    }
}

impl<X, Y> Dataset<X, Y> {
    /// The same rows, to score a model on that was trained on just them.
    pub(crate) fn as_trained_on(&self) -> Self {
        self.clone().with_history(Some(History::new(self, Arc::new(OwnRows((0..self.len()).collect())))))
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

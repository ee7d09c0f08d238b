//! What a scorer makes of the training targets behind some held-out rows.

use std::sync::Arc;

use super::history::{Measured, Source};
use super::{Dataset, History, Sides};
use crate::error::{Result, ensure};

/// Gives a number for each test row, from the data and a split's training and test rows.
pub(crate) type Measure<'a, Y> = &'a dyn Fn(&Dataset<Vec<()>, Y>, &[usize], &[usize]) -> Result<Vec<f64>>;

impl<Y> History<Y> {
    pub(crate) fn new<X>(data: &Dataset<X, Y>, sides: Arc<dyn Sides>) -> Self {
        // A scorer makes no features, so what it reads is no mark against the data.
        let roles = data.without_features().into_watched().roles;
        Self::of_all(Source { y: data.y.clone(), roles, sides, measured: Measured::default() })
    }

    /// What the measure of this name gives for the rows at these positions.
    pub(crate) fn measured(
        &self,
        positions: impl Iterator<Item = usize>,
        name: &str,
        measure: Measure<'_, Y>,
    ) -> Result<Vec<f64>> {
        let Source { y, roles, sides, measured } = &*self.source;
        let places: Vec<_> = positions.map(|position| sides.place_of(self.entry(position))).collect();
        measured.at(&places, name, &|split| {
            let (data, test) = (Dataset::of_targets(y.clone(), roles), sides.test_of(split));
            let values = measure(&data, &sides.train_of(split), test).map_err(|error| data.locate(error))?;
            let (given, rows) = (values.len(), test.len());
            ensure!(
                given == rows,
                InvalidOutput,
                "{name} gave {given} references for {rows} test rows; give one for each"
            );
            Ok(values)
        })
    }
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

impl<X, Y> Dataset<X, Y> {
    /// The same rows, to score a model on that was trained on just them.
    #[inline(never)]
    pub(crate) fn as_trained_on(&self) -> Self {
        self.clone().with_history(Some(History::new(self, Arc::new(OwnRows((0..self.len()).collect())))))
    }
}

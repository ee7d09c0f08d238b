//! The times at which labels that span an interval end.

use std::borrow::Borrow;
use std::sync::Arc;

use super::Dataset;
use super::dataset::one_a_row;
use crate::error::{Result, ensure, error};

impl<X, Y> Dataset<X, Y> {
    /// Gives the time at which each row's label is settled, as a five-day return is five days after
    /// its row. The label covers the time from its row to that end, both included.
    ///
    /// No split may then train on a label that shares a moment with a tested one. The time splitters
    /// purge such rows, inside searches and steps too, and any other split is refused.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec![(); 8], 0..8)?.with_times(0..8)?.with_label_ends(2..10)?;
    /// let (train, test) = data.cut(HoldOut::latest(0.25))?;
    /// assert_eq!((train.y(), test.y()), (&[0, 1, 2, 3][..], &[6, 7][..]));
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the data has no times, there is not one end a row, or a label ends before its row's time.
    pub fn with_label_ends(mut self, ends: impl IntoIterator<Item: Borrow<i64>>) -> Result<Self> {
        ensure!(self.times().is_some(), InvalidData, "labels have ends, but the data has no times; add them first");
        let ends = ends.into_iter().map(|end| *end.borrow());
        self.roles.label_ends = Some(Arc::new(one_a_row(ends, self.len(), "label ends", "end")?));
        self.with_valid_label_ends()
    }

    /// The time at which each row's label ends.
    pub fn label_ends(&self) -> Option<&[i64]> {
        self.roles.label_ends.as_deref().map(Vec::as_slice)
    }

    pub(super) fn with_valid_label_ends(self) -> Result<Self> {
        let labels = self.times().unwrap_or_default().iter().zip(self.label_ends().unwrap_or_default());
        if let Some((row, (time, end))) = labels.enumerate().find(|(_, (time, end))| end < time) {
            let error = error!(InvalidData, "the label ends at {end}, before its time {time}; give times, not lengths");
            return Err(self.locate(error.in_row(row)));
        }
        Ok(self)
    }
}

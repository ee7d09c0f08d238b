//! Matching a list of the caller's, with one value a row, to any part or resample of those rows.

use super::{Dataset, code_count};
use crate::error::{Result, error};

impl<X, Y> Dataset<X, Y> {
    /// These rows' values, out of a list with one for each row of the data set that you built, or
    /// else, if the length differs, of the part of it that you last [selected](Self::select) or cut off.
    ///
    /// A splitter that looks its values up this way works inside searches and resamples.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec![(); 4], 0..4)?;
    /// let sites = ["Oslo", "Lima", "Pune", "Kobe"];
    /// assert_eq!(data.select(&[3, 1, 1])?.look_up(&sites)?, ["Kobe", "Lima", "Lima"]);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the list has another length.
    pub fn look_up<T: Clone>(&self, values: &[T]) -> Result<Vec<T>> {
        Ok(self.indices_in(values.len(), "value")?.into_iter().map(|index| values[index].clone()).collect())
    }

    /// Where each row's `noun` is in such a list, of this length.
    pub(crate) fn indices_in(&self, length: usize, noun: &str) -> Result<Vec<usize>> {
        let built = self.built_rows();
        if length == built {
            return Ok((0..self.len()).map(|row| self.number_of(row)).collect());
        }
        let in_part = self.indices_in_part().filter(|&(rows, _)| rows == length);
        in_part.map(|(_, indices)| indices).ok_or_else(|| {
            error!(InvalidData, "the data was built with {built} rows but {length} have a {noun}; give one for each")
        })
    }

    /// The number of rows in the data set that the caller built.
    pub(crate) fn built_rows(&self) -> usize {
        self.roles.built_rows
    }

    /// If the caller selected a part of it, that part's length, and each row's position there.
    pub(crate) fn indices_in_part(&self) -> Option<(usize, Vec<usize>)> {
        let part = self.roles.part.as_ref()?;
        let mut positions = vec![0; code_count(part)];
        part.iter().enumerate().for_each(|(position, &number)| positions[number] = position);
        Some((part.len(), (0..self.len()).map(|row| positions[self.number_of(row)]).collect()))
    }

    /// Whether these rows are a side of a run's split, or come from one.
    pub(crate) fn is_in_fold(&self) -> bool {
        !self.context().path.is_empty()
    }

    /// Whether some row is here twice.
    pub(crate) fn has_copies(&self) -> bool {
        let mut numbers = self.copies().unwrap_or_default().to_vec();
        numbers.sort_unstable();
        numbers.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// Notes that the caller holds these rows, and so may list values for them. A resample is no such part.
    pub(super) fn into_part(mut self) -> Self {
        if !self.is_in_fold() && !self.has_copies() {
            self.roles.part = self.roles.numbers.clone();
        }
        self
    }
}

/// `None` if the items say that they are more than any data has rows.
pub(crate) fn listed<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    (items.size_hint().0 < u32::MAX as usize).then(|| items.collect())
}

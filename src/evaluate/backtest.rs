//! Held-out predictions in time: the origins and horizons of forecasts, and the paths of a backtest.

use std::collections::BTreeSet;

use super::{Answers, HeldOut};
use crate::data::{Coded, Target};
use crate::error::{Result, ensure};
use crate::split::{Split, Splits};

impl<Y: Target, M> HeldOut<Y, M> {
    /// The origin of each held-out prediction: the latest time that its model trained on. Without
    /// times, the number of the last training row.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec![(); 5], [3.0, 1.0, 4.0, 1.0, 5.0])?.with_times([0, 31, 59, 90, 120])?;
    /// let held_out = cross_validate(&LastValueBaseline, &data, TimeSeriesSplit::new(2).horizon(2).step(1))?;
    /// assert_eq!(held_out.origins()?, [31, 31, 59, 59]);
    /// assert_eq!(held_out.horizons()?, [1, 2, 1, 2]);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the splits go forward in time.
    pub fn origins(&self) -> Result<Vec<i64>> {
        let data = &self.answers.rows;
        let time = |row: usize| data.times().map_or(data.number_of(row) as i64, |times| times[row]);
        Ok(self.last_training_rows()?.into_iter().map(time).collect())
    }

    /// How many steps after its [origin](Self::origins) each held-out prediction lies, any gap included.
    /// Each distinct time in the data is a step, or without times each row.
    ///
    /// # Errors
    /// Unless the splits go forward in time.
    pub fn horizons(&self) -> Result<Vec<usize>> {
        let steps = self.answers.rows.times().map(|times| Coded::new(times).codes);
        let step = |row: usize| steps.as_ref().map_or(row, |steps| steps[row]);
        let tested = self.splits().test_rows(0..self.splits().len());
        Ok(tested.iter().zip(self.last_training_rows()?).map(|(&row, origin)| step(row) - step(origin)).collect())
    }

    fn last_training_rows(&self) -> Result<Vec<usize>> {
        ensure!(
            self.answers.is_forward(),
            Unsupported,
            "these splits train on later rows too, so a prediction has no origin or horizon; use `TimeSeriesSplit`"
        );
        let times = self.answers.rows.times();
        let origin = |split: Split<'_>| {
            let last = split.train().max_by_key(|&row| times.map_or(0, |times| times[row]));
            std::iter::repeat_n(last.unwrap_or(0), split.test().len())
        };
        Ok(self.splits().iter().flat_map(origin).collect())
    }

    /// The predictions along each of the splits' [paths](Splits::paths), which has one for every row.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec![(); 4], [1.0, 3.0, 5.0, 9.0])?;
    /// let paths = cross_validate(&MeanBaseline, &data, CombinatorialPurgedKFold::new(4, 2, 0))?.paths()?;
    /// assert_eq!(paths.len(), 3);
    /// assert_eq!(paths[0].predictions(), [7.0, 7.0, 6.0, 4.0]);
    /// assert_eq!(paths[0].score(Mae)?, 4.0);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless every row was tested equally often.
    pub fn paths(&self) -> Result<Vec<HeldOut<Y>>> {
        self.splits().paths()?.iter().map(|path| self.along(path)).collect()
    }

    fn along(&self, split_of_row: &[usize]) -> Result<HeldOut<Y>> {
        let mut splits = Splits::new(split_of_row.len()).exempt_from(self.splits().exemptions());
        let (mut predicted, mut fit_times) = (Vec::new(), Vec::new());
        for index in split_of_row.iter().copied().collect::<BTreeSet<_>>() {
            let (split, test) = (self.splits().at(index), self.splits().at(index).test());
            let places: Vec<usize> = (0..test.len()).filter(|&place| split_of_row[test[place]] == index).collect();
            splits.push(split.train(), places.iter().map(|&place| test[place]));
            predicted.push(self.fold_predictions()[index].select(&places));
            fit_times.push(self.fit_times()[index]);
        }
        HeldOut::new(Answers::new(&self.answers.rows, splits), predicted, fit_times)
    }
}

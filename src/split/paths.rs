//! Joining the test sides of splits into whole passes through the data.

use super::Splits;
use crate::error::{Result, ensure};
use crate::text::counted;

impl Splits {
    /// The backtest paths: for each one, the index of the split that tests each row on it.
    ///
    /// A row's first test is on the first path, its second on the second, and so on. So the paths of
    /// repeated k-fold are its repeats.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let splits = CombinatorialPurgedKFold::new(4, 2, 0).split(&Dataset::new(vec![(); 4], 0..4)?)?;
    /// assert_eq!(splits.paths()?, [[0, 0, 1, 2], [1, 3, 3, 4], [2, 4, 5, 5]]);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless every row is tested equally often.
    pub fn paths(&self) -> Result<Vec<Vec<usize>>> {
        let (tested, n_rows) = (self.test_rows(0..self.len()), self.n_rows());
        let is_sound = (1..=tested.len()).contains(&n_rows) && tested.iter().all(|&row| row < n_rows);
        let mut tests = vec![0; if is_sound { n_rows } else { 0 }];
        tested.iter().filter(|_| is_sound).for_each(|&row| tests[row] += 1);
        ensure!(
            is_sound && tests.iter().all(|&count| count == tests[0]),
            InvalidSplit,
            "paths need each of the {} tested equally often, and these splits' {} are spread otherwise; use \
             `CombinatorialPurgedKFold` or repeated k-fold",
            counted(n_rows, "row"),
            counted(tested.len(), "test")
        );
        let mut paths = vec![vec![0; n_rows]; tests[0]];
        for (index, split) in self.iter().enumerate().rev() {
            for &row in split.test() {
                tests[row] -= 1;
                paths[tests[row]][row] = index;
            }
        }
        Ok(paths)
    }
}

//! Splits that the user has already chosen.

use super::layout::{Layout, listed};
use super::{Splits, Splitter};
use crate::data::{Coded, Dataset, Exemptions};
use crate::error::{Result, ensure, error};

/// Splits of your own choosing, such as another program's folds. They are held to every rule.
///
/// Rows are positions in the data that is split, so it fits that data and no part of it.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a'; 5], 0..5)?;
/// let splits = PredefinedSplit::new([1, 0, -1, 1, 0]).split(&data)?;
/// assert_eq!(splits.get(0).unwrap().test(), [1, 4]);
///
/// let overlap = PredefinedSplit::from_pairs([(vec![0, 1, 2], vec![2, 3])]);
/// assert_eq!(overlap.split(&data).unwrap_err().kind(), ErrorKind::Leak);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PredefinedSplit {
    /// `None` if a list was endless.
    plan: Option<Plan>,
    exemptions: Exemptions,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Plan {
    FoldOfRow(Vec<Option<usize>>),
    Pairs(Vec<(Vec<usize>, Vec<usize>)>),
}

impl PredefinedSplit {
    /// From each row's fold, as any integer. Folds are tested in ascending order, and a row whose
    /// fold is negative is always trained on.
    pub fn new(folds: impl IntoIterator<Item: TryInto<usize>>) -> Self {
        let folds = listed(folds.into_iter().map(|fold| fold.try_into().ok()));
        Self { plan: folds.map(Plan::FoldOfRow), exemptions: Exemptions::default() }
    }

    /// From pairs of training rows and test rows. A pair that tests a row again starts a new repeat.
    pub fn from_pairs<Train, Test>(pairs: impl IntoIterator<Item = (Train, Test)>) -> Self
    where
        Train: IntoIterator<Item = usize>,
        Test: IntoIterator<Item = usize>,
    {
        let sides = |(train, test): (Train, Test)| listed(train.into_iter()).zip(listed(test.into_iter()));
        let pairs = listed(pairs.into_iter()).and_then(|pairs| pairs.into_iter().map(sides).collect());
        Self { plan: pairs.map(Plan::Pairs), exemptions: Exemptions::default() }
    }

    /// Allows a group on both sides.
    #[must_use]
    pub fn across_groups(mut self) -> Self {
        self.exemptions.groups = true;
        self
    }

    /// Allows training rows that are not earlier than the test rows.
    #[must_use]
    pub fn ignoring_time(mut self) -> Self {
        self.exemptions.time = true;
        self
    }

    fn split_layout(&self, layout: &Layout<'_>) -> Result<Splits> {
        let mut splits = layout.no_splits().exempt_from(self.exemptions);
        match &self.plan {
            Some(Plan::FoldOfRow(folds)) => push_folds(&mut splits, folds)?,
            Some(Plan::Pairs(pairs)) => push_pairs(&mut splits, pairs),
            None => return Err(error!(TooLarge, "a list given to `PredefinedSplit` is endless; end it with the data")),
        }
        Ok(splits)
    }
}

fn push_folds(splits: &mut Splits, folds: &[Option<usize>]) -> Result<()> {
    let (given, n_rows) = (folds.len(), splits.n_rows());
    ensure!(
        given == n_rows,
        InvalidSplit,
        "the data has {n_rows} rows but {given} have a fold; give one for each row, or, inside outer folds, pass \
         the folds to `with_groups` and use `LeaveOneOut`"
    );
    let Coded { distinct, codes } = Coded::new(folds);
    // `None` ranks first, and wraps round to a fold that is never tested.
    let untested = u32::from(distinct[0].is_none());
    let fold_of_row: Vec<u32> = codes.iter().map(|&code| (code as u32).wrapping_sub(untested)).collect();
    splits.push_folds(&fold_of_row, distinct.len() - untested as usize);
    Ok(())
}

fn push_pairs(splits: &mut Splits, pairs: &[(Vec<usize>, Vec<usize>)]) {
    let (mut last_tested_in, mut repeat) = (vec![0; splits.n_rows()], 1_usize);
    for (train, test) in pairs {
        if test.iter().any(|&row| last_tested_in.get(row) == Some(&repeat)) {
            splits.start_repeat();
            repeat += 1;
        }
        test.iter().filter(|&&row| row < splits.n_rows()).for_each(|&row| last_tested_in[row] = repeat);
        splits.push(train.iter().copied(), test.iter().copied());
    }
}

impl<X, Y> Splitter<X, Y> for PredefinedSplit {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        let splits = self.split_layout(&Layout::of(data)?)?;
        splits.check(data).map(|()| splits)
    }
}

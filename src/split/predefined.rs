//! Splits that the user has already chosen.

use std::borrow::Cow;

use super::layout::Layout;
use super::{Splits, Splitter};
use crate::data::{Coded, Dataset, Exemptions, code_count, listed};
use crate::error::{Result, ensure, error};

/// Splits of your own choosing, such as another program's folds. They are held to every rule.
///
/// Rows are positions in the data that you pass, or, if they are too many for that, in the data set
/// that you built. Inside a search or a resample, each split keeps those of its rows that are there,
/// and is dropped if that empties a side.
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
    Pairs(Vec<Pair>),
}

/// Training rows and test rows.
type Pair = (Vec<usize>, Vec<usize>);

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

    fn unchecked_splits<X, Y>(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        let mut splits = Layout::of(data)?.no_splits().exempt_from(self.exemptions);
        match &self.plan {
            Some(Plan::FoldOfRow(folds)) => push_folds(&mut splits, &folds_of(data, folds)?),
            Some(Plan::Pairs(pairs)) => push_pairs(&mut splits, &pairs_of(data, pairs)?),
            None => return Err(error!(TooLarge, "a list given to `PredefinedSplit` is endless; end it with the data")),
        }
        Ok(splits)
    }
}

/// Each row's position in the part that the caller selected, or else in all that they built: the first whose length `fits`.
fn places<X, Y>(data: &Dataset<X, Y>, fits: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
    let in_part = data.indices_in_part().filter(|&(rows, _)| fits(rows)).map(|(_, indices)| indices);
    in_part.or_else(|| fits(data.built_rows()).then(|| (0..data.len()).map(|row| data.number_of(row)).collect()))
}

fn folds_of<X, Y>(data: &Dataset<X, Y>, folds: &[Option<usize>]) -> Result<Vec<Option<usize>>> {
    let given = folds.len();
    if let Some(places) = places(data, |rows| rows == given) {
        return Ok(places.into_iter().map(|place| folds[place]).collect());
    }
    ensure!(
        given == data.len(),
        InvalidSplit,
        "the data was built with {} rows but {given} have a fold; give one for each",
        data.built_rows()
    );
    Ok(folds.to_vec())
}

/// Pairs do not say how many rows they are for, so the last row that they name has to.
fn pairs_of<'a, X, Y>(data: &Dataset<X, Y>, pairs: &'a [Pair]) -> Result<Cow<'a, [Pair]>> {
    let last = pairs.iter().flat_map(|(train, test)| train.iter().chain(test)).copied().max().unwrap_or(0);
    let is_resampled = data.has_copies() && places(data, |rows| rows - 1 == last).is_some();
    let places = places(data, |rows| last < rows);
    let Some(places) = places.filter(|places| !places.iter().copied().eq(0..data.len()) || last >= data.len()) else {
        return Ok(pairs.into());
    };
    if last < data.len() && !is_resampled {
        ensure!(
            last == data.len() - 1 || !data.is_in_fold(),
            InvalidSplit,
            "the pairs name no row past {last}, so they could be positions among these {} training rows or in all \
             the data; use `PredefinedSplit::new` for all the data, or build `Splits` of these rows",
            data.len()
        );
        return Ok(pairs.into());
    }
    let mut rows_at = vec![Vec::new(); code_count(&places)];
    places.iter().enumerate().for_each(|(row, &place)| rows_at[place].push(row));
    let rows = |side: &[usize]| side.iter().filter_map(|&place| rows_at.get(place)).flatten().copied().collect();
    let pairs = pairs.iter().map(|(train, test)| -> Pair { (rows(train), rows(test)) });
    Ok(pairs.filter(|(train, test)| !train.is_empty() && !test.is_empty()).collect())
}

fn push_folds(splits: &mut Splits, folds: &[Option<usize>]) {
    let Coded { distinct, codes } = Coded::new(folds);
    // `None` ranks first, and wraps round to a fold that is never tested.
    let untested = u32::from(distinct[0].is_none());
    let fold_of_row: Vec<u32> = codes.iter().map(|&code| (code as u32).wrapping_sub(untested)).collect();
    splits.push_folds(&fold_of_row, distinct.len() - untested as usize);
}

fn push_pairs(splits: &mut Splits, pairs: &[Pair]) {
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
        let splits = self.unchecked_splits(data)?;
        splits.check(data).map(|()| splits)
    }
}

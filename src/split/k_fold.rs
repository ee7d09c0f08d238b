//! K-fold, plain and stratified.

use std::sync::Arc;

use super::balance::Balancer;
use super::deal::deal;
use super::layout::Layout;
use super::shuffling::{Shuffling, shuffling_methods};
use super::strata::Strata;
use super::units::{Units, ensure_folds};
use super::{ByClass, ByQuantiles, ByValues, Splits, Splitter};
use crate::data::{Dataset, Label, Real};
use crate::error::Result;

/// Tests every row once, in shuffled folds whose sizes differ by at most one.
///
/// If the data has groups, each fold holds whole groups, and sizes differ by no more than the
/// largest group. [`in_order`](Self::in_order), folds are blocks of consecutive rows; groups are
/// still placed by size. Data with times is refused, and so are more folds than rows or groups.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a'; 7], 0..7)?;
/// let splits = KFold::new(3).split(&data)?;
/// let sizes: Vec<_> = splits.iter().map(|split| split.test().len()).collect();
/// assert_eq!(sizes, [3, 2, 2]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(alias = "GroupKFold", alias = "RepeatedKFold")]
pub struct KFold {
    folds: usize,
    shuffling: Shuffling,
}

impl KFold {
    /// This many folds: at least 2.
    pub fn new(folds: usize) -> Self {
        Self { folds, shuffling: Shuffling::DEFAULT }
    }

    shuffling_methods!();

    pub(super) fn split_layout(self, layout: &Layout<'_>, strata: Option<Arc<Strata>>) -> Result<Splits> {
        let Self { folds, shuffling } = self;
        let name = if strata.is_some() { "StratifiedKFold" } else { "KFold" };
        let mut splits = layout.timeless_splits(name, shuffling.ignores_time)?;
        let mut units = Units::of(layout);
        if strata.as_ref().is_some_and(|strata| strata.bounds.is_some()) {
            // A row in several strata cannot be dealt out, but it can be placed as a mixed group is.
            units = units.bundled();
        }
        ensure_folds(folds, units.len(), &units)?;
        let streams = shuffling.streams(layout.n_rows, folds)?;
        let balancer = units.bundles().map(|bundles| Balancer::for_folds(bundles, strata.as_deref(), folds));
        let mut balancer = balancer.transpose()?;
        for mut random in streams {
            let fold_of_row = match &mut balancer {
                Some(balancer) => balancer.assign(random.as_mut()),
                None => deal(in_turn(layout.n_rows, folds), strata.as_deref(), random.as_mut()),
            };
            splits.start_repeat();
            splits.push_folds(&fold_of_row, folds);
        }
        Ok(splits.knowing_strata(strata).knowing_seed(shuffling.seed))
    }
}

/// Folds 0, 1, 2 and so on, round and round: any stretch of it is as even as can be.
fn in_turn(rows: usize, folds: usize) -> Vec<u32> {
    let mut turns = (0..folds as u32).collect::<Vec<_>>().repeat(rows.div_ceil(folds));
    turns.truncate(rows);
    turns
}

impl<X, Y> Splitter<X, Y> for KFold {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.split_layout(&Layout::of(data)?, None)
    }
}

/// [`KFold`] in which each class's counts, as well as the sizes, differ by at most one between folds.
///
/// A class with fewer rows than there are folds misses some; printing the [`Splits`] shows it. If
/// the data has groups, they stay whole, and a search evens out the classes as far as it can while
/// each fold stays within the largest group of its even share of the rows.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a'; 9], [0, 0, 0, 0, 0, 0, 1, 1, 1])?;
/// for split in &StratifiedKFold::new(3).split(&data)? {
///     assert_eq!(data.select(split.test())?.y(), [0, 0, 1]);
/// }
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(alias = "StratifiedGroupKFold", alias = "RepeatedStratifiedKFold")]
pub struct StratifiedKFold<By = ByClass> {
    folds: usize,
    shuffling: Shuffling,
    by: By,
}

impl StratifiedKFold {
    /// This many folds: at least 2.
    pub fn new(folds: usize) -> Self {
        Self { folds, shuffling: Shuffling::DEFAULT, by: ByClass }
    }

    /// Stratifies a numeric target, cut into this many bins of about equal counts. Equal values share a bin.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec!['a'; 6], [0.1, 0.2, 0.3, 70.0, 80.0, 90.0])?;
    /// for split in &StratifiedKFold::new(3).by_quantiles(2).split(&data)? {
    ///     assert!(matches!(data.select(split.test())?.y(), [0.1..=0.3, 70.0..=90.0]));
    /// }
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn by_quantiles(self, bins: usize) -> StratifiedKFold<ByQuantiles> {
        self.with(ByQuantiles { bins })
    }

    /// Stratifies by these values in place of the target: one for each row of the data set that you
    /// built. They [follow the rows](Dataset::look_up) into any part of it. Tuples cross several columns.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec![(); 6], [0.3, 1.2, 0.7, 2.0, 1.1, 0.4])?;
    /// let sites = ["Oslo", "Oslo", "Oslo", "Oslo", "Lima", "Lima"];
    /// for split in &StratifiedKFold::new(2).by(sites).split(&data)? {
    ///     assert_eq!(data.select(split.test())?.look_up(&sites)?, ["Oslo", "Oslo", "Lima"]);
    /// }
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn by(self, values: impl IntoIterator<Item: Label>) -> StratifiedKFold<ByValues> {
        self.with(ByValues::classes(values.into_iter()))
    }

    /// As [`by`](Self::by), for any number of labels a row, such as an article's topics. A search evens
    /// out each label on its own, while each fold stays within a row, or the largest group, of an even share.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let topics = [vec!["art", "law"], vec!["art"], vec!["law"], vec![]];
    /// let splits = StratifiedKFold::new(2).by_labels(&topics).split(&Dataset::new(vec![(); 4], 0..4)?)?;
    /// assert!(splits.iter().all(|split| matches!(split.test(), [0, 3] | [1, 2])));
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[doc(alias = "MultilabelStratifiedKFold", alias = "IterativeStratification")]
    pub fn by_labels(self, labels: impl IntoIterator<Item: IntoIterator<Item: Label>>) -> StratifiedKFold<ByValues> {
        self.with(ByValues::labels(labels.into_iter()))
    }

    /// As [`by`](Self::by), for numbers, which are cut into bins as in [`by_quantiles`](Self::by_quantiles).
    pub fn by_quantiles_of(self, values: impl IntoIterator<Item: Real>, bins: usize) -> StratifiedKFold<ByValues> {
        self.with(ByValues::numbers(values.into_iter(), bins))
    }

    fn with<By>(self, by: By) -> StratifiedKFold<By> {
        StratifiedKFold { folds: self.folds, shuffling: self.shuffling, by }
    }
}

impl<By> StratifiedKFold<By> {
    shuffling_methods!();

    fn plain(&self) -> KFold {
        KFold { folds: self.folds, shuffling: self.shuffling }
    }
}

impl<X, Y: Label> Splitter<X, Y> for StratifiedKFold {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.plain().split_layout(&Layout::of(data)?, Some(Strata::of_classes(data.y())))
    }
}

impl<X, Y: Real> Splitter<X, Y> for StratifiedKFold<ByQuantiles> {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.plain().split_layout(&Layout::of(data)?, Some(Strata::of_quantiles(data, self.by)?))
    }
}

impl<X, Y> Splitter<X, Y> for StratifiedKFold<ByValues> {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.plain().split_layout(&Layout::of(data)?, Some(self.by.strata(data)?))
    }
}

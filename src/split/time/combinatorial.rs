//! Purged splits that test every choice of a few blocks of time.

use super::{PurgedKFold, Span};
use crate::data::Dataset;
use crate::error::Result;
use crate::split::layout::Layout;
use crate::split::{Splits, Splitter};

/// Cuts time into blocks, and tests every choice of a few of them, purged as in [`PurgedKFold`].
///
/// Each row is tested several times, by models that trained on different blocks. The tests join into
/// whole [paths](Splits::paths) through the data, so a backtest gets a spread of outcomes in place of
/// one. The scheme is López de Prado's.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 60], (0..60).map(f64::from))?.with_times(0..60)?;
/// let splits = CombinatorialPurgedKFold::new(6, 2, Span::Time(2)).embargo(Span::Time(1)).split(&data)?;
/// assert_eq!((splits.len(), splits.paths()?.len()), (15, 5));
/// assert!(splits.get(1).unwrap().train().eq((13..18).chain(33..60)));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[doc(alias = "CPCV", alias = "CombinatorialPurgedCV")]
pub struct CombinatorialPurgedKFold {
    blocks: PurgedKFold,
    tested: usize,
}

impl CombinatorialPurgedKFold {
    /// Tests `tested` of `blocks` at a time, for labels that each end this long after their row, or
    /// at the data's [label ends](Dataset::with_label_ends) if those are later.
    pub fn new(blocks: usize, tested: usize, label_span: impl Into<Span>) -> Self {
        Self { blocks: PurgedKFold::new(blocks, label_span), tested }
    }

    /// Also leaves out this much after the last label of each tested block ends.
    #[must_use]
    pub fn embargo(self, embargo: impl Into<Span>) -> Self {
        Self { blocks: self.blocks.embargo(embargo), ..self }
    }

    /// Allows a group on both sides, which asks how well the model does on the same groups at other times.
    #[must_use]
    pub fn across_groups(self) -> Self {
        Self { blocks: self.blocks.across_groups(), ..self }
    }
}

impl<X, Y> Splitter<X, Y> for CombinatorialPurgedKFold {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.blocks.split_layout(Layout::of(data)?, self.tested, &|row| data.number_of(row))
    }
}

//! One training side and one test side.

use std::sync::Arc;

use super::balance::Balancer;
use super::deal::deal;
use super::layout::Layout;
use super::quotas::sides;
use super::shuffling::{Shuffling, shuffling_methods};
use super::size::TestSize;
use super::strata::Strata;
use super::units::{Bundles, Units, ensure_two_sides};
use super::{ByClass, ByQuantiles, Splits, Splitter};
use crate::data::{Dataset, Label, Real};
use crate::error::Result;

/// Tests a random part of the rows, and trains on the rest.
///
/// If the data has groups, the test side holds whole groups, and comes as near to its size in rows
/// as a search gets: within the largest group. [`in_order`](Self::in_order), it is the last rows or
/// groups. For data with times, see [`HoldOut::latest`].
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a'; 100], 0..100)?;
/// let (train, test) = data.cut(HoldOut::new(0.07).seed(42))?;
/// assert_eq!((train.len(), test.len()), (93, 7));
/// assert_eq!(HoldOut::rows(10).repeats(30).split(&data)?.len(), 30);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "ShuffleSplit", alias = "GroupShuffleSplit", alias = "StratifiedShuffleSplit", alias = "MonteCarlo")]
pub struct HoldOut<By = Unstratified> {
    pub(super) size: TestSize,
    pub(super) shuffling: Shuffling,
    pub(super) by: By,
}

/// Marks a [`HoldOut`] that does not look at the target, which can then be of any type.
///
/// ```
/// # use foldwise::prelude::*;
/// let splitter: HoldOut<Unstratified> = HoldOut::new(0.2);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unstratified;

impl HoldOut {
    /// Tests this fraction of the rows, rounded up.
    pub fn new(fraction: f64) -> Self {
        Self { size: TestSize::Fraction(fraction), shuffling: Shuffling::DEFAULT, by: Unstratified }
    }

    /// Tests this many rows.
    pub fn rows(rows: usize) -> Self {
        Self { size: TestSize::Rows(rows), shuffling: Shuffling::DEFAULT, by: Unstratified }
    }

    /// Keeps each class's share on both sides. A class of two or more rows is on both where the sizes allow.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec!['a'; 15], (0..15).map(|row| row >= 13))?;
    /// let (_, test) = data.cut(HoldOut::rows(3).stratified())?;
    /// assert_eq!(test.y(), [false, false, true]);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn stratified(self) -> HoldOut<ByClass> {
        self.by(ByClass)
    }

    shuffling_methods!();
}

impl HoldOut<ByClass> {
    /// Stratifies a numeric target, cut into this many bins of about equal counts. Equal values share a bin.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec!['a'; 6], [0.1, 0.2, 0.3, 70.0, 80.0, 90.0])?;
    /// let (_, test) = data.cut(HoldOut::rows(2).stratified().by_quantiles(2))?;
    /// assert!(matches!(test.y(), [0.1..=0.3, 70.0..=90.0]));
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn by_quantiles(self, bins: usize) -> HoldOut<ByQuantiles> {
        self.by(ByQuantiles { bins })
    }

    shuffling_methods!();
}

impl HoldOut<ByQuantiles> {
    shuffling_methods!();
}

impl<By> HoldOut<By> {
    /// The same splitter, with its fraction taken of this many rows whatever data it is given.
    pub(crate) fn sized_for(self, n_rows: usize) -> Result<Self> {
        Ok(Self { size: TestSize::Rows(self.size.of(n_rows)?), ..self })
    }

    pub(super) fn by<Other>(self, by: Other) -> HoldOut<Other> {
        HoldOut { size: self.size, shuffling: self.shuffling, by }
    }
}

impl<X, Y> Splitter<X, Y> for HoldOut {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        let layout = Layout::of(data)?;
        if self.shuffling.seed.is_some() {
            return hold_out(self.size, self.shuffling, &layout, None);
        }
        // The last rows may well be the latest, so the check decides.
        let splits = hold_out(self.size, self.shuffling, &Layout { times: None, label_ends: None, ..layout }, None)?;
        splits.check(data).map(|()| splits)
    }
}

impl<X, Y: Label> Splitter<X, Y> for HoldOut<ByClass> {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        hold_out(self.size, self.shuffling, &Layout::of(data)?, Some(Strata::of_classes(data.y())))
    }
}

impl<X, Y: Real> Splitter<X, Y> for HoldOut<ByQuantiles> {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        hold_out(self.size, self.shuffling, &Layout::of(data)?, Some(Strata::of_quantiles(data, self.by)?))
    }
}

fn hold_out(size: TestSize, shuffling: Shuffling, layout: &Layout<'_>, strata: Option<Arc<Strata>>) -> Result<Splits> {
    let mut splits = layout.timeless_splits("HoldOut", shuffling.ignores_time)?;
    let (n_rows, units) = (layout.n_rows, Units::of(layout));
    ensure_two_sides(units.len(), &units)?;
    let tested = size.of(n_rows)?;
    let most_tested = tested + units.bundles().and_then(|all| all.sizes.iter().max()).map_or(0, |&rows| rows as usize);
    let streams = shuffling.streams(most_tested, 1)?;
    let balancer = units.bundles().map(|bundles| Balancer::for_hold_out(bundles, strata.as_deref(), tested));
    let mut balancer = balancer.transpose()?;
    for mut random in streams {
        // 0 trains and 1 is tested.
        let side_of_row = match (units.bundles(), &mut balancer) {
            (Some(bundles), _) if random.is_none() && strata.is_none() => last_bundles(bundles, tested),
            (_, Some(balancer)) => balancer.assign(random.as_mut()),
            (_, None) => {
                deal(sides(strata.as_deref(), n_rows, tested, random.as_mut()), strata.as_deref(), random.as_mut())
            }
        };
        splits.start_repeat();
        splits.push_complement((0..n_rows).filter(|&row| side_of_row[row] == 1));
    }
    Ok(splits.knowing_strata(strata).knowing_seed(shuffling.seed))
}

/// Tests the fewest last bundles that hold this many rows, but never the first.
fn last_bundles(bundles: &Bundles, mut rows: usize) -> Vec<u32> {
    let mut sides = vec![0; bundles.sizes.len()];
    for &bundle in bundles.in_row_order()[1..].iter().rev() {
        sides[bundle as usize] = u32::from(rows > 0);
        rows = rows.saturating_sub(bundles.sizes[bundle as usize] as usize);
    }
    bundles.spread(&sides)
}

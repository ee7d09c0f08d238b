//! Folds that a step makes for itself, out of its training rows.

use super::layout::Layout;
use super::time::Timeline;
use super::units::Units;
use super::{KFold, Splits, TimeSeriesSplit};
use crate::data::{Dataset, Exemptions};
use crate::error::Result;

/// Folds that ask the same question as the enclosing splits: forward in time if the data has times
/// that those do not ignore, and otherwise shuffled, with groups and copies whole.
///
/// There are fewer than `folds` if the data allows only fewer, and it is an error if it allows
/// none. Forward folds never test the earliest rows.
pub(crate) fn inner_splits<X, Y>(data: &Dataset<X, Y>, folds: usize, seed: u64) -> Result<Splits> {
    split_layout(Layout::of(data)?, data.context().exemptions, folds, seed)
}

fn split_layout(layout: Layout<'_>, exemptions: Exemptions, folds: usize, seed: u64) -> Result<Splits> {
    if layout.times.is_some() && (exemptions.groups || !exemptions.time) {
        // Groups stay whole too, where time allows and the enclosing splits keep them so.
        let whole = Timeline::new(layout, exemptions.groups).ok().filter(|timeline| timeline.blocks() > 1);
        let timeline = whole.map_or_else(|| Timeline::new(layout, true), Ok)?;
        return TimeSeriesSplit::new(folds.min(timeline.blocks().max(2) - 1)).split_timeline(&timeline);
    }
    let layout = Layout { groups: layout.groups.filter(|_| !exemptions.groups), times: None, ..layout };
    let folds = folds.min(Units::of(&layout).len().max(2));
    Ok(KFold::new(folds).seed(seed).split_layout(&layout, None)?.exempt_from(exemptions))
}

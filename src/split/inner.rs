//! Folds that a step makes for itself, out of its training rows.

use super::layout::Layout;
use super::time::Timeline;
use super::units::Units;
use super::{KFold, PurgedKFold, Splits, TimeSeriesSplit};
use crate::data::{Dataset, Exemptions};
use crate::error::Result;

/// Folds that ask the same question as the enclosing splits: forward in time if the data has times
/// and those splits heed them or cross groups, and otherwise shuffled, with groups and copies whole.
/// With label ends they are purged, and blocks of time in place of shuffled.
///
/// There are fewer than `folds` if the data allows only fewer, and it is an error if it allows
/// none. Forward folds never test the earliest rows.
pub(crate) fn inner_splits<X, Y>(data: &Dataset<X, Y>, folds: usize, seed: u64) -> Result<Splits> {
    split_layout(Layout::of(data)?, data.context().exemptions, folds, seed)
}

fn split_layout(layout: Layout<'_>, exemptions: Exemptions, folds: usize, seed: u64) -> Result<Splits> {
    let is_forward = exemptions.groups || !exemptions.time;
    if layout.label_ends.is_some() || (layout.times.is_some() && is_forward) {
        // Groups stay whole too, where time allows and the enclosing splits keep them so.
        let whole = Timeline::new(layout, exemptions.groups).ok().filter(|timeline| timeline.blocks() > 1);
        let timeline = whole.map_or_else(|| Timeline::new(layout, true), Ok)?;
        let blocks = timeline.blocks().max(2);
        if !is_forward {
            return PurgedKFold::new(folds.min(blocks), 0).split_timeline(&timeline, 1, &|row| row);
        }
        // Purging may leave the first of many folds nothing to train on.
        let mut folds = folds.min(blocks - 1);
        loop {
            match TimeSeriesSplit::new(folds).split_timeline(&timeline) {
                Err(_) if folds > 1 => folds /= 2,
                splits => return splits,
            }
        }
    }
    let layout = Layout { groups: layout.groups.filter(|_| !exemptions.groups), times: None, ..layout };
    let folds = folds.min(Units::of(&layout).len().max(2));
    Ok(KFold::new(folds).seed(seed).split_layout(&layout, None)?.exempt_from(exemptions))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three stores by four days, inside a fold of splits with these exemptions.
    fn inner_tests(groups: bool, time: bool) -> Vec<Vec<usize>> {
        let data = Dataset::new(vec![(); 12], 0..12).unwrap().with_groups((0..12).map(|row| row % 3)).unwrap();
        let context = data.context().in_fold(0, Exemptions { groups, time });
        let data = data.with_times((0..12).map(|row| row / 3)).unwrap().with_context(context);
        let splits = inner_splits(&data, 5, 1).unwrap();
        splits.check(&data).unwrap();
        let mut tests: Vec<_> = splits.iter().map(|split| split.test().to_vec()).collect();
        tests.sort();
        tests
    }

    #[test]
    fn inner_folds_ask_the_enclosing_question_with_as_many_folds_as_fit() {
        let later = [[3, 4, 5], [6, 7, 8], [9, 10, 11]];
        assert_eq!(inner_tests(true, false), later);
        assert_eq!(inner_tests(false, false), later);
        assert_eq!(inner_tests(false, true), [[0, 3, 6, 9], [1, 4, 7, 10], [2, 5, 8, 11]]);
    }

    #[test]
    fn forward_inner_folds_keep_groups_whole_if_there_are_several_in_turn() {
        let tests = |groups: &[u8]| {
            let data = Dataset::new(vec![(); groups.len()], groups).unwrap().with_groups(groups).unwrap();
            let splits = inner_splits(&data.with_times(0..groups.len() as i64).unwrap(), 5, 0).unwrap();
            splits.iter().map(|split| split.test().to_vec()).collect::<Vec<_>>()
        };
        assert_eq!(tests(&[0, 0, 0, 1, 1, 2, 2, 2]), [vec![3, 4], vec![5, 6, 7]]);
        assert_eq!(tests(&[0, 0, 0]), [[1], [2]]);
    }

    #[test]
    fn copies_of_one_row_make_no_inner_folds() {
        let data = Dataset::new(vec![(); 2], 0..2).unwrap().select(&[1, 1, 1]).unwrap();
        assert!(inner_splits(&data, 5, 0).unwrap_err().to_string().starts_with("1 distinct row cannot"));
    }
}

//! The rows in order of time, and the places where they may be cut.

use std::fmt;
use std::ops::Range;

use super::Span;
use crate::data::{Exemptions, code_count};
use crate::error::{Result, ensure, error};
use crate::limits::ensure_fits;
use crate::split::Splits;
use crate::split::layout::Layout;
use crate::split::units::first_copies;
use crate::text::counted;

/// A *place* is a position in order of time. Without times, a row's time is where it, or its first copy, stands.
pub(in crate::split) struct Timeline<'a> {
    layout: Layout<'a>,
    across_groups: bool,
    /// The row at each place, unless the rows are in order already.
    rows: Option<Vec<u32>>,
    /// The time at each place.
    times: Vec<i64>,
    /// The places that part no timestamp, copies or group, from 0 to the number of rows.
    cuts: Vec<usize>,
    /// What lies between two cuts.
    noun: &'static str,
}

impl<'a> Timeline<'a> {
    /// Refuses groups that overlap in time, unless `across_groups`.
    pub(in crate::split) fn new(layout: Layout<'a>, across_groups: bool) -> Result<Self> {
        let n_rows = layout.n_rows;
        let copies = layout.copies.map(first_copies);
        let (rows, times) = sorted(match (layout.times, &copies) {
            (Some(times), _) => times.to_vec(),
            (None, Some(copies)) => copies.iter().map(|&first| first as i64).collect(),
            (None, None) => (0..n_rows as i64).collect(),
        });
        let changes = (1..n_rows).filter(|&place| times[place - 1] != times[place]);
        let cuts = [0].into_iter().chain(changes).chain([n_rows]).collect();
        let noun = match (layout.times, &copies) {
            (Some(_), _) => "distinct time",
            (None, Some(_)) => "distinct row",
            (None, None) => "row",
        };
        let mut timeline = Self { layout, across_groups, rows, times, cuts, noun };
        if let Some(copies) = copies {
            timeline.keep_whole(&copies);
        }
        if let Some(groups) = layout.groups.filter(|_| !across_groups) {
            if timeline.keep_whole(groups) {
                timeline.noun = "group";
            }
            timeline.ensure_groups_take_turns(groups)?;
        }
        Ok(timeline)
    }

    /// Drops the cuts that would part rows with one code, and says whether there were any.
    fn keep_whole(&mut self, codes: &[usize]) -> bool {
        let mut ends = vec![0; code_count(codes)];
        (0..self.len()).for_each(|place| ends[codes[self.row(place)]] = place + 1);
        let (all, mut reach) = (std::mem::take(&mut self.cuts), 0);
        let is_clear = |block: &&[usize]| {
            reach = (block[0]..block[1]).map(|place| ends[codes[self.row(place)]]).fold(reach, usize::max);
            reach == block[1]
        };
        self.cuts = [0].into_iter().chain(all.windows(2).filter(is_clear).map(|block| block[1])).collect();
        self.cuts.len() < all.len()
    }

    fn ensure_groups_take_turns(&self, groups: &[usize]) -> Result<()> {
        let group = |place| groups[self.row(place)];
        let lasting = self.cuts.windows(2).filter(|block| self.times[block[0]] != self.times[block[1] - 1]);
        let mut pairs = lasting.flat_map(|block| (block[0] + 1..block[1]).map(|place| (place - 1, place)));
        match pairs.find(|&(place, next)| group(place) != group(next)) {
            None => Ok(()),
            Some(_) => Err(error!(
                Leak,
                "the groups overlap in time, so a split by time would put a group on both sides; say \
                 `.across_groups()` to test the same groups later, or use {} to test new groups",
                if self.layout.times.is_some() {
                    "`KFold` or `HoldOut` with `.ignoring_time()`"
                } else {
                    "`KFold` or `HoldOut`"
                }
            )),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.layout.n_rows
    }

    /// The number of stretches that cannot be cut.
    pub(in crate::split) fn blocks(&self) -> usize {
        self.cuts.len() - 1
    }

    pub(super) fn layout(&self) -> &Layout<'a> {
        &self.layout
    }

    pub(super) fn row(&self, place: usize) -> usize {
        self.rows.as_ref().map_or(place, |rows| rows[place] as usize)
    }

    /// Wide enough that adding spans cannot overflow.
    pub(super) fn time(&self, place: usize) -> i128 {
        self.times[place].into()
    }

    /// A timestamp that rows share, other than as copies of one row.
    pub(super) fn repeated_time(&self) -> Option<i64> {
        self.layout.times?;
        let original = |place| self.layout.copies.map_or(place, |copies| copies[self.row(place)]);
        let repeats =
            |&place: &usize| self.times[place - 1] == self.times[place] && original(place - 1) != original(place);
        (1..self.len()).find(repeats).map(|place| self.times[place])
    }

    /// The first place whose time is not before this one.
    pub(super) fn place_of(&self, time: i128) -> usize {
        self.times.partition_point(|&other| i128::from(other) < time)
    }

    /// The last cut at or before a place.
    pub(super) fn cut_before(&self, place: usize) -> usize {
        self.cuts[self.cuts.partition_point(|&cut| cut <= place) - 1]
    }

    /// The first cut at or after a place, or else the end.
    pub(super) fn cut_after(&self, place: usize) -> usize {
        self.cuts[self.cuts.partition_point(|&cut| cut < place).min(self.blocks())]
    }

    /// The cut that lies at least this far before the row at a place, or else the start.
    pub(super) fn cut_back(&self, place: usize, span: Span) -> usize {
        self.cut_before(match span {
            Span::Rows(rows) | Span::Bare(rows) => place.saturating_sub(rows),
            Span::Time(length) => self.place_of(self.time(place) - i128::from(length)),
        })
    }

    /// A cut near each of these ascending places, with a block before, between and after them.
    /// There must be fewer places than blocks.
    pub(super) fn cuts_near(&self, places: impl ExactSizeIterator<Item = usize>) -> Vec<usize> {
        let (spare, mut last) = (self.blocks() - places.len(), 0);
        let near = |(index, place): (usize, usize)| {
            let after = self.cuts.partition_point(|&cut| cut < place).clamp(1, self.blocks());
            let nearest = after - usize::from(place - self.cuts[after - 1] <= self.cuts[after] - place);
            last = nearest.clamp(last + 1, spare + index);
            self.cuts[last]
        };
        places.enumerate().map(near).collect()
    }

    /// The time at which the data says that the label at a place ends, which is its own if it does not say.
    pub(super) fn label_end(&self, place: usize) -> i128 {
        self.layout.label_ends.map_or_else(|| self.time(place), |ends| ends[self.row(place)].into())
    }

    /// The stretches of these earlier places whose labels end before a test side starts.
    pub(super) fn purged(&self, train: Range<usize>, test_start: usize) -> Result<Vec<Range<usize>>> {
        if self.layout.label_ends.is_none() {
            return Ok(vec![train]);
        }
        let (mut stretches, time) = (Vec::new(), self.time(test_start));
        let clear = train.clone().filter(|&place| self.label_end(place) < time);
        clear.for_each(|place| extend(&mut stretches, place..place + 1));
        ensure!(
            !stretches.is_empty(),
            InvalidSetting,
            "the labels of all {} training rows last until the test side starts at time {time}; test fewer rows, or \
             train on a longer window",
            train.len()
        );
        Ok(stretches)
    }

    /// No splits yet. Refuses if `train_rows` in all are too many to list.
    pub(super) fn no_splits(&self, train_rows: usize, trains_on_later_rows: bool) -> Result<Splits> {
        // Rows that are in order are stored as a range.
        let listed = if self.rows.is_some() { train_rows } else { 0 };
        ensure_fits::<Range<usize>>(&[listed], "the splits", "sort the rows by time, or use fewer folds")?;
        Ok(self.layout.no_splits().exempt_from(Exemptions { groups: self.across_groups, time: trains_on_later_rows }))
    }

    /// Adds a split, from ascending stretches of places that do not touch.
    pub(super) fn push(&self, splits: &mut Splits, train: &[Range<usize>], test: &[Range<usize>]) {
        match &self.rows {
            None => splits.push_runs(train.iter().cloned(), test.iter().cloned().flatten()),
            Some(rows) => splits.push(rows_at(rows, train), rows_at(rows, test)),
        }
    }
}

/// `3 distinct times`, for errors.
impl fmt::Display for Timeline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.blocks(), self.noun))
    }
}

/// Adds a later stretch, joined to the last if they touch.
pub(super) fn extend(stretches: &mut Vec<Range<usize>>, next: Range<usize>) {
    match stretches.last_mut() {
        _ if next.is_empty() => {}
        Some(last) if last.end == next.start => last.end = next.end,
        _ => stretches.push(next),
    }
}

/// The row at each place, unless they are in order, and the times in order.
fn sorted(times: Vec<i64>) -> (Option<Vec<u32>>, Vec<i64>) {
    if times.is_sorted() {
        return (None, times);
    }
    let mut pairs: Vec<(i64, u32)> = times.into_iter().zip(0..).collect();
    pairs.sort_unstable_by_key(|&(time, _)| time);
    let (times, rows) = pairs.into_iter().unzip();
    (Some(rows), times)
}

/// The rows at these places, ascending. A bitmap sorts them in linear time.
fn rows_at(rows: &[u32], places: &[Range<usize>]) -> Vec<usize> {
    let mut words = vec![0_u64; rows.len().div_ceil(64)];
    places.iter().flat_map(|places| &rows[places.clone()]).for_each(|&row| words[row as usize / 64] |= 1 << (row % 64));
    let mut ascending = Vec::with_capacity(places.iter().map(Range::len).sum());
    for (index, mut word) in words.into_iter().enumerate() {
        while word != 0 {
            ascending.push(index * 64 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
    ascending
}

impl Span {
    /// As [`ensure_valid`](Self::ensure_valid), for a length that keeps training away from the test rows.
    pub(super) fn ensure_separates(self, name: &str, timeline: &Timeline<'_>) -> Result<()> {
        self.ensure_valid(name, 0, timeline.layout())?;
        if let Self::Bare(length @ 1..) = self
            && let Some(time) = timeline.repeated_time()
        {
            return Err(error!(
                InvalidSetting,
                "the {name} of {length} is ambiguous, since several rows have the time {time}; write \
                 `Span::Time({length})` for units of time, or `Span::Rows({length})` for rows"
            ));
        }
        Ok(())
    }
}

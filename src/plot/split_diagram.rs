//! Which rows each split trains on and tests.

use std::ops::Range;

use super::Picture;
use super::canvas::palette::{BLUE, ORANGE, PALE};
use super::canvas::{Axis, Frame, Key, Mark, Point, WIDTH};
use crate::data::Dataset;
use crate::error::Result;
use crate::limits::ensure_fits;
use crate::split::Splits;

const MOST_SPLITS: usize = 50;
/// The number of columns, once there are more rows than pixels.
const SHARED_COLUMNS: usize = 150;
const PIXELS_A_SPLIT: i32 = 24;
/// The share of a split's room that its bar fills.
const BAR: f64 = 0.75;
/// The least share of a bar's height that shows, so that one test row in a million is not lost.
const SLIVER: f64 = 0.1;

/// One bar a split, coloured by what each row is used for. Rows are in the order of the data.
///
/// Past 600 rows, neighbours share a column, whose height is divided as they are; a very small
/// share is enlarged until it shows. Past 50 splits, 50 are shown, from the first to the last.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let data = Dataset::new(vec![(); 60], 0..60)?;
/// let picture = plot::splits(&TimeSeriesSplit::new(4).gap(2).split(&data)?)?;
/// assert!(picture.svg().contains("not used"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no splits, or one has an empty side, a row out of range or a row on both sides.
pub fn splits(splits: &Splits) -> Result<Picture> {
    let rows = splits.n_rows();
    ensure_fits::<usize>(&[rows], "checking the splits", "draw the splits of a sample")?;
    splits.check(&Dataset::new(vec![(); rows], vec![(); rows])?)?;

    let count = splits.len().min(MOST_SPLITS);
    let stride = (splits.len() - 1) as f64 / (count - 1).max(1) as f64;
    let shown: Vec<usize> = (0..count).map(|bar| (bar as f64 * stride).round() as usize).collect();
    let names: Vec<String> = shown.iter().map(|index| (index + 1).to_string()).collect();
    let (x, y) = (Axis::of_rows("row", rows), Axis::of_names("split", &names).reversed());
    let mut frame = Frame::new("Splits", x, y, (WIDTH, PIXELS_A_SPLIT * count.max(2) as i32));

    let columns = Columns::new(rows);
    let mut any_unused = false;
    for (bar, &index) in shown.iter().enumerate() {
        let split = splits.at(index);
        let test = columns.counts(split.test().iter().map(|&row| row..row + 1));
        let train = columns.counts(split.train_runs());
        let used: Vec<usize> = test.iter().zip(train).map(|(test, train)| test + train).collect();
        any_unused |= used.iter().sum::<usize>() < rows;

        let foot = bar as f64 + 0.5 + BAR / 2.0;
        frame.marks.push(Mark::Block { corners: [(0.0, foot - BAR), (rows as f64, foot)], colour: PALE });
        for (counts, colour) in [(used, BLUE), (test, ORANGE)] {
            frame.marks.push(Mark::Area { outline: columns.outline(&counts, foot), colour, opacity: 1.0 });
        }
    }

    frame.keys = vec![Key::block(BLUE, "training"), Key::block(ORANGE, "test")];
    frame.keys.extend(any_unused.then(|| Key::block(PALE, "not used")));
    frame.keys.extend((count < splits.len()).then(|| Key::note(format!("{count} of {} splits", splits.len()))));
    let rows_each = rows.div_ceil(columns.0.len());
    frame.keys.extend((rows_each > 1).then(|| Key::note(format!("up to {rows_each} rows a column"))));
    frame.draw()
}

/// The rows, cut into stretches of nearly equal length.
struct Columns(Vec<Range<usize>>);

impl Columns {
    fn new(rows: usize) -> Self {
        let count = if rows <= WIDTH as usize { rows } else { SHARED_COLUMNS };
        let edge = |column: usize| (column as u64 * rows as u64 / count as u64) as usize;
        Self((0..count).map(|column| edge(column)..edge(column + 1)).collect())
    }

    /// How many of each column's rows are in these ascending runs, which overlap where a row has copies.
    fn counts(&self, runs: impl Iterator<Item = Range<usize>>) -> Vec<usize> {
        let mut counts = vec![0; self.0.len()];
        let (mut row, mut column) = (0, 0);
        for run in runs {
            row = run.start.max(row);
            while row < run.end {
                while self.0[column].end <= row {
                    column += 1;
                }
                let end = run.end.min(self.0[column].end);
                counts[column] += end - row;
                row = end;
            }
        }
        counts
    }

    /// The outline of an area that stands on `foot`, as high in each column as its share of the rows.
    fn outline(&self, counts: &[usize], foot: f64) -> Vec<Point> {
        // The fewer columns an area has, the higher it must be to be seen.
        let least = (1.0 / counts.iter().filter(|&&count| count > 0).count() as f64).clamp(SLIVER, 0.5);
        let tops = self.0.iter().zip(counts).flat_map(|(rows, &count)| {
            let share = count as f64 / rows.len() as f64;
            let height = if count == 0 || count == rows.len() { share } else { share.clamp(least, 1.0 - SLIVER) };
            [rows.start, rows.end].map(|row| (row as f64, foot - BAR * height))
        });
        let end = self.0.last().map_or(0, |rows| rows.end);
        [(0.0, foot)].into_iter().chain(tops).chain([(end as f64, foot)]).collect()
    }
}

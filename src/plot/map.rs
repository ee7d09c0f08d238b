//! Splits, drawn where their rows lie.

use super::Picture;
use super::canvas::palette::{BLUE, Colour, GREY, ORANGE, SERIES};
use super::canvas::{Axis, Frame, Key, Mark, Point, SQUARE};
use crate::data::ensure_finite;
use crate::error::{Result, ensure, error};
use crate::split::{Split, Splits};
use crate::stats::mean;

/// More regions than this have no room for their numbers.
const MOST_NUMBERED: usize = 50;

/// Each row at its coordinates, in the colour of the fold that tests it, on equal axes. Each fold's
/// number stands at its centre. Of several repeats, the first is drawn.
///
/// There is one pair of coordinates for each row of the data that was split.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let places: Vec<[f64; 2]> = (0..100).map(|row| [f64::from(row % 10), f64::from(row / 10)]).collect();
/// let splits = SpatialKFold::new(4, &places).buffer(1.0).split(&Dataset::new(vec![(); 100], 0..100)?)?;
/// assert!(plot::fold_map(&splits, &places)?.svg().contains("Folds"));
/// assert!(plot::split_map(&splits, 0, &places)?.svg().contains("left out"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no splits, or not one pair of finite coordinates a row.
pub fn fold_map(splits: &Splits, coordinates: &[[f64; 2]]) -> Result<Picture> {
    let (mut frame, points) = map("Folds", splits, coordinates)?;
    let folds = splits.repeats().next().ok_or_else(|| error!(InvalidSplit, "there are no splits to draw"))?.len();
    // The last of the colours is ink, on which no number would show.
    let colours = &SERIES[..SERIES.len() - 1];
    let (mut colour_of_row, mut numbers) = (vec![None; points.len()], Vec::new());
    for (fold, split) in splits.iter().take(folds).enumerate() {
        let rows: Vec<usize> = split.test().iter().copied().filter(|&row| row < points.len()).collect();
        rows.iter().for_each(|&row| colour_of_row[row] = Some(fold % colours.len()));
        if folds <= MOST_NUMBERED && !rows.is_empty() {
            let [x, y] = [0, 1].map(|axis| mean(&rows.iter().map(|&row| coordinates[row][axis]).collect::<Vec<_>>()));
            numbers.push(Mark::Text { centre: (x, y), text: (fold + 1).to_string(), colour: SERIES[colours.len()] });
        }
    }
    frame.marks.push(dots(&points, GREY, |row| colour_of_row[row].is_none()));
    for (index, &colour) in colours.iter().enumerate().take(folds) {
        frame.marks.push(dots(&points, colour, |row| colour_of_row[row] == Some(index)));
        let more =
            if index + colours.len() < folds { format!(", {}…", index + 1 + colours.len()) } else { "".into() };
        frame.keys.push(Key::dot(colour, &format!("fold {}{more}", index + 1)));
    }
    frame.keys.extend(colour_of_row.contains(&None).then(|| Key::dot(GREY, "never tested")));
    frame.marks.extend(numbers);
    frame.draw()
}

/// The split at this index as a map: its test rows, its training rows, and those that a buffer left
/// out. Coordinates are as for [`fold_map`].
///
/// # Errors
/// If there is no such split, or not one pair of finite coordinates a row.
pub fn split_map(splits: &Splits, index: usize, coordinates: &[[f64; 2]]) -> Result<Picture> {
    let (mut frame, points) = map("One split", splits, coordinates)?;
    let missing = || error!(InvalidSetting, "there is no split {index} among {}; count from 0", splits.len());
    let sides = sides(splits.get(index).ok_or_else(missing)?, points.len());
    for (side, (colour, name)) in [(GREY, "left out"), (BLUE, "training"), (ORANGE, "test")].into_iter().enumerate() {
        frame.marks.push(dots(&points, colour, |row| sides[row] == side));
        frame.keys.extend(sides.contains(&side).then(|| Key::dot(colour, name)));
    }
    frame.draw()
}

/// 0 for a row that is left out, 1 for one that is trained on, and 2 for one that is tested.
fn sides(split: Split<'_>, n_rows: usize) -> Vec<usize> {
    let mut sides = vec![0; n_rows];
    let rows = split.train().map(|row| (row, 1)).chain(split.test().iter().map(|&row| (row, 2)));
    rows.filter(|&(row, _)| row < n_rows).for_each(|(row, side)| sides[row] = side);
    sides
}

fn dots(points: &[Point], colour: Colour, is_drawn: impl Fn(usize) -> bool) -> Mark {
    Mark::Dots {
        points: (0..points.len()).filter(|&row| is_drawn(row)).map(|row| points[row]).collect(),
        colour,
        opacity: 0.55,
    }
}

/// An empty map on which a unit is as long across as up, and the rows' places on it.
fn map(title: &'static str, splits: &Splits, coordinates: &[[f64; 2]]) -> Result<(Frame, Vec<Point>)> {
    let (given, n_rows) = (coordinates.len(), splits.n_rows());
    ensure!(
        given == n_rows && given > 0,
        InvalidData,
        "the splits are of {n_rows} rows but {given} have coordinates; `look_up` gives those of a part of the data"
    );
    for (row, place) in coordinates.iter().enumerate() {
        ensure_finite(place, "a coordinate").map_err(|error| error.in_row(row))?;
    }
    // Halves, so that no sum overflows.
    let [across, up] = [0, 1].map(|axis| {
        let halves = coordinates.iter().map(|place| place[axis] / 2.0);
        let (least, most) = (halves.clone().fold(f64::MAX, f64::min), halves.fold(f64::MIN, f64::max));
        (least + most, most - least)
    });
    let reach = across.1.max(up.1);
    let [x, y] = [("x, or longitude", across.0), ("y, or latitude", up.0)].map(|(name, middle)| {
        Axis::around(name, [middle - reach, middle + reach].map(|end| end.clamp(f64::MIN, f64::MAX)))
    });
    Ok((Frame::new(title, x, y, SQUARE), coordinates.iter().map(|&[x, y]| (x, y)).collect()))
}

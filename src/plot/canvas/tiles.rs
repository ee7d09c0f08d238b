//! A table of coloured tiles, with names along both axes.

use super::frame::LINE;
use super::palette::{Colour, ink_on};
use super::type_setting::widest;
use super::{Axis, ColourBar, Frame, Mark};
use crate::error::{Result, ensure};

/// The most names on an axis that labels every one.
const MOST_NAMES: usize = 100;
/// Past this many rows or columns, tiles shrink to one line each way, with room for a sign alone.
const MOST_WITH_FIGURES: i32 = 24;
const LEAST_SIDE: i32 = 320;
const ROOMY_ROW: i32 = 30;

#[derive(Debug, Clone)]
pub(crate) struct Tile {
    pub(crate) column: usize,
    pub(crate) row: usize,
    pub(crate) colour: Colour,
    pub(crate) text: String,
    /// Whether the text is one sign, which the smallest tile has room for.
    pub(crate) is_sign: bool,
}

pub(crate) fn ensure_few_names(count: usize, what: &str, remedy: &str) -> Result<()> {
    ensure!(count <= MOST_NAMES, TooLarge, "there are {count} {what}, but a picture holds {MOST_NAMES}; {remedy}");
    Ok(())
}

/// Rows run from the top down. A place without a tile stays white.
pub(crate) fn tiled(title: &'static str, x: Axis, y: Axis, tiles: Vec<Tile>, colour_bar: ColourBar) -> Frame {
    let (columns, rows) = (x.ticks.len() as i32, y.ticks.len() as i32);
    let roomy = columns.max(rows) <= MOST_WITH_FIGURES;
    let least = if roomy { (widest(tiles.iter().map(|tile| &tile.text)) + LINE, ROOMY_ROW) } else { (LINE, LINE) };
    // A few columns are widened for their names, which then need not be turned.
    let for_names = Some(x.widest_label() + LINE).filter(|column| column * columns <= 2 * LEAST_SIDE).unwrap_or(0);
    let size = (least.0.max(for_names).max(LEAST_SIDE / columns) * columns, least.1.max(LEAST_SIDE / rows) * rows);

    let mut frame = Frame::new(title, x, y.reversed(), size);
    frame.colour_bar = Some(colour_bar);
    for Tile { column, row, colour, text, is_sign } in tiles {
        let (x, y) = (column as f64, row as f64);
        frame.marks.push(Mark::Block { corners: [(x, y), (x + 1.0, y + 1.0)], colour });
        if roomy || is_sign {
            frame.marks.push(Mark::Text { centre: (x + 0.5, y + 0.5), text, colour: ink_on(colour) });
        }
    }
    frame
}

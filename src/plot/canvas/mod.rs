//! What the pictures share: axes, marks, a frame and a palette. Only this module calls plotters.

mod axis;
mod frame;
mod legend;
mod marks;
pub(super) mod palette;
mod tiles;
mod type_setting;

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, SVGBackend};

pub(super) use axis::{Axis, compact, spans_decades};
pub(super) use frame::{ColourBar, Frame, SQUARE, WIDTH};
pub(super) use legend::Key;
pub(super) use marks::{Mark, Point};
pub(super) use tiles::{Tile, ensure_few_names, tiled};
pub(super) use type_setting::short_name;

type Sheet<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
type Pixel = (i32, i32);

//! What is drawn between the axes, reduced to what the pixels can show.

use std::collections::BTreeMap;

use plotters::prelude::{Circle, Color, PathElement, Polygon, Rectangle};
use plotters::style::text_anchor::HPos;

use super::palette::{Colour, GREY};
use super::type_setting::{FONT, style};
use super::{Drawn, Pixel, Sheet};

/// Past this many dots, those in a square of `CROWDED_SQUARE` pixels a side are drawn as one.
const CROWD: usize = 2_000;
const CROWDED_SQUARE: i32 = 4;
/// The fewest dots in one place that are drawn as a solid one.
const SOLID_HEAP: f64 = 8.0;

/// Finite values on the two axes.
pub(crate) type Point = (f64, f64);

#[derive(Debug, Clone)]
pub(crate) enum Mark {
    Line {
        points: Vec<Point>,
        colour: Colour,
        width: u32,
        opacity: f64,
    },
    Area {
        outline: Vec<Point>,
        colour: Colour,
        opacity: f64,
    },
    /// `opacity` is that of a lone dot. It rises with the logarithm of the number in one place.
    Dots {
        points: Vec<Point>,
        colour: Colour,
        opacity: f64,
    },
    Block {
        corners: [Point; 2],
        colour: Colour,
    },
    Text {
        centre: Point,
        text: String,
        colour: Colour,
    },
}

impl Mark {
    pub(crate) fn line(points: impl Into<Vec<Point>>, colour: Colour) -> Self {
        Self::Line { points: points.into(), colour, width: 2, opacity: 1.0 }
    }

    /// A thin grey line to judge the data against.
    pub(crate) fn guide(points: impl Into<Vec<Point>>) -> Self {
        Self::Line { points: points.into(), colour: GREY, width: 1, opacity: 1.0 }
    }

    pub(super) fn draw(&self, sheet: &Sheet<'_>, pixel: &dyn Fn(&Point) -> Pixel) -> Drawn {
        match self {
            Self::Line { points, colour, width, opacity } => {
                sheet.draw(&PathElement::new(traced(points, pixel), colour.mix(*opacity).stroke_width(*width)))
            }
            Self::Area { outline, colour, opacity } => {
                sheet.draw(&Polygon::new(traced(outline, pixel), colour.mix(*opacity).filled()))
            }
            Self::Dots { points, colour, opacity } => {
                let heaps = heaped(points, pixel);
                let most = heaps.iter().map(|heap| heap.1).fold(SOLID_HEAP, f64::max);
                heaps.into_iter().try_for_each(|(centre, count)| {
                    let opacity = (100.0 * (opacity + (1.0 - opacity) * count.log(most))).round() / 100.0;
                    sheet.draw(&Circle::new(centre, 3, colour.mix(opacity).filled()))
                })
            }
            Self::Block { corners, colour } => {
                sheet.draw(&Rectangle::new(corners.each_ref().map(pixel), colour.filled()))
            }
            Self::Text { centre, text, colour } => {
                sheet.draw_text(text, &style(FONT, *colour, HPos::Center), pixel(centre))
            }
        }
    }
}

/// A path that looks the same, with at most four points each time that it crosses a column of pixels.
fn traced(points: &[Point], pixel: &dyn Fn(&Point) -> Pixel) -> Vec<Pixel> {
    let pixels: Vec<Pixel> = points.iter().map(pixel).collect();
    let mut path: Vec<Pixel> = Vec::new();
    for column in pixels.chunk_by(|one, next| one.0 == next.0) {
        let (first, last) = (column[0], column[column.len() - 1]);
        let (top, bottom) = column.iter().fold((first, first), |(top, bottom), &at| (top.min(at), bottom.max(at)));
        for next in if first <= last { [first, top, bottom, last] } else { [first, bottom, top, last] } {
            match path.as_mut_slice() {
                [.., end] if *end == next => {}
                [.., before, end] if before.1 == next.1 && end.1 == next.1 => *end = next,
                _ => path.push(next),
            }
        }
    }
    path
}

/// The first dot in each square of pixels, and the number that fall there.
fn heaped(points: &[Point], pixel: &dyn Fn(&Point) -> Pixel) -> Vec<(Pixel, f64)> {
    let side = if points.len() > CROWD { CROWDED_SQUARE } else { 1 };
    let mut heaps = BTreeMap::new();
    for (x, y) in points.iter().map(pixel) {
        heaps.entry((x / side, y / side)).or_insert(((x, y), 0.0)).1 += 1.0;
    }
    heaps.into_values().collect()
}

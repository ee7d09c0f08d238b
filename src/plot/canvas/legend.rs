//! The keys, in rows above the axes, where they hide no data.

use plotters::style::text_anchor::HPos;

use super::palette::{Colour, INK, PALE};
use super::type_setting::{FONT, fitted, style, width};
use super::{Drawn, Mark, Pixel, Point, Sheet};

const ROW: i32 = 19;
const SAMPLE: Pixel = (16, 12);
const AFTER_SAMPLE: i32 = 6;
const BETWEEN_KEYS: i32 = 14;

/// A sample of a mark, drawn in the unit square, and what it means.
#[derive(Debug, Clone)]
pub(crate) struct Key {
    sample: Vec<Mark>,
    meaning: String,
}

impl Key {
    const MIDDLE: Point = (0.5, 0.5);
    const ACROSS: [Point; 2] = [(0.0, 0.5), (1.0, 0.5)];
    const CORNERS: [Point; 2] = [(0.0, 0.0), (1.0, 1.0)];

    pub(crate) fn new(sample: impl Into<Vec<Mark>>, meaning: impl Into<String>) -> Self {
        Self { sample: sample.into(), meaning: meaning.into() }
    }

    pub(crate) fn note(text: impl Into<String>) -> Self {
        Self::new([], text)
    }

    pub(crate) fn line(colour: Colour, meaning: impl Into<String>) -> Self {
        Self::new([Mark::line(Self::ACROSS, colour)], meaning)
    }

    pub(crate) fn guide(meaning: &str) -> Self {
        Self::new([Mark::guide(Self::ACROSS)], meaning)
    }

    pub(crate) fn dot(colour: Colour, meaning: &str) -> Self {
        Self::new([Mark::Dots { points: vec![Self::MIDDLE], colour, opacity: 1.0 }], meaning)
    }

    pub(crate) fn block(colour: Colour, meaning: &str) -> Self {
        Self::new([Mark::Block { corners: Self::CORNERS, colour }], meaning)
    }

    /// A pale tile that bears a sign.
    pub(crate) fn sign(sign: &str, meaning: &str) -> Self {
        let mut key = Self::block(PALE, meaning);
        key.sample.push(Mark::Text { centre: Self::MIDDLE, text: sign.into(), colour: INK });
        key
    }

    fn indent(&self) -> i32 {
        if self.sample.is_empty() { 0 } else { SAMPLE.0 + AFTER_SAMPLE }
    }
}

/// Keys, each with the offset of its upper left corner.
pub(super) struct Legend(Vec<(Pixel, Key)>);

impl Legend {
    /// Fills rows of `room` pixels.
    pub(super) fn new(keys: Vec<Key>, room: i32) -> Self {
        let (mut x, mut y) = (0, 0);
        let place = |mut key: Key| {
            key.meaning = fitted(&key.meaning, room - key.indent());
            let length = key.indent() + width(&key.meaning);
            if x > 0 && x + length > room {
                (x, y) = (0, y + ROW);
            }
            let corner = (x, y);
            x += length + BETWEEN_KEYS;
            (corner, key)
        };
        Self(keys.into_iter().map(place).collect())
    }

    pub(super) fn height(&self) -> i32 {
        self.0.last().map_or(0, |((_, y), _)| y + ROW)
    }

    pub(super) fn draw(&self, sheet: &Sheet<'_>, corner: Pixel) -> Drawn {
        self.0.iter().try_for_each(|(offset, key)| {
            let (left, top) = (corner.0 + offset.0, corner.1 + offset.1);
            let pixel =
                |(x, y): &Point| (left + (x * f64::from(SAMPLE.0)) as i32, top + (y * f64::from(SAMPLE.1)) as i32);
            key.sample.iter().try_for_each(|mark| mark.draw(sheet, &pixel))?;
            sheet.draw_text(&key.meaning, &style(FONT, INK, HPos::Left), (left + key.indent(), top + SAMPLE.1 / 2))
        })
    }
}

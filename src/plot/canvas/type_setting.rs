//! Fitting text into a picture, whose font is the viewer's choice.

use plotters::prelude::{IntoFont, TextStyle};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::palette::Colour;

/// The size of all text but the title, in pixels.
pub(super) const FONT: i32 = 12;
/// The most pixels that the name of a class, a model or a value takes.
const NAME_ROOM: i32 = 180;

/// Text that is centred on its anchor's height.
pub(super) fn style(size: i32, colour: Colour, anchor: HPos) -> TextStyle<'static> {
    // plotters divides a size by this before it writes it.
    const LINE_HEIGHT: f64 = 1.24;
    ("sans-serif", f64::from(size) * LINE_HEIGHT).into_font().color(&colour).pos(Pos::new(anchor, VPos::Center))
}

/// A letter's width in pixels, erring on the wide side.
fn letter_width(letter: char) -> f64 {
    let ems = match letter {
        ' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' | '.' | ',' | ':' | ';' | '-' | '(' | ')' => 0.4,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 1.0,
        'a'..='z' | '0'..='9' => 0.64,
        ..'\u{2000}' => 0.82,
        _ => 1.1,
    };
    ems * f64::from(FONT)
}

pub(super) fn width(text: &str) -> i32 {
    text.chars().map(letter_width).sum::<f64>().ceil() as i32
}

pub(super) fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> i32 {
    texts.map(|text| width(text)).max().unwrap_or(0)
}

pub(crate) fn short_name(name: &str) -> String {
    fitted(name, NAME_ROOM)
}

/// The text on one line of at most `room` pixels. What XML forbids is spelt out as an escape, and
/// a long text loses its middle, since names tend to differ at their ends.
pub(super) fn fitted(text: &str, room: i32) -> String {
    let mut line = String::new();
    for letter in text.chars() {
        if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') {
            line.extend(letter.escape_default());
        } else {
            line.push(letter);
        }
    }
    if width(&line) <= room {
        return line;
    }
    let half = f64::from(room - width("…") - 1) / 2.0;
    let bytes_that_fit = |letters: &mut dyn Iterator<Item = char>| -> usize {
        let fitting = letters.scan(0.0, |used, letter| {
            *used += letter_width(letter);
            (*used <= half).then_some(letter.len_utf8())
        });
        fitting.sum()
    };
    let (head, tail) = (bytes_that_fit(&mut line.chars()), bytes_that_fit(&mut line.chars().rev()));
    format!("{}…{}", &line[..head], &line[line.len() - tail..])
}

//! Okabe and Ito's colours for series, and viridis or one hue for quantities.

use plotters::prelude::{ColorMap, DerivedColorMap, ViridisRGB};
pub(crate) use plotters::prelude::{RGBColor as Colour, WHITE};

pub(crate) const BLUE: Colour = Colour(0, 114, 178);
pub(crate) const ORANGE: Colour = Colour(230, 159, 0);
pub(crate) const VERMILION: Colour = Colour(213, 94, 0);
pub(crate) const INK: Colour = Colour(34, 34, 34);
pub(crate) const GREY: Colour = Colour(140, 140, 140);
pub(crate) const PALE: Colour = Colour(228, 228, 228);

/// Their yellow is left out, since a line of it is lost on white.
pub(crate) const SERIES: [Colour; 7] =
    [BLUE, ORANGE, Colour(0, 158, 115), Colour(204, 121, 167), Colour(86, 180, 233), VERMILION, INK];

/// From dark purple at 0 to yellow at 1.
pub(crate) fn viridis(share: f64) -> Colour {
    ViridisRGB::get_color(share)
}

/// From nearly white at 0 to dark blue at 1.
pub(crate) fn blues(share: f64) -> Colour {
    DerivedColorMap::new(&[Colour(226, 238, 248), Colour(86, 160, 210), Colour(0, 62, 116)]).get_color(share)
}

/// The colour of text that can be read on this fill.
pub(super) fn ink_on(Colour(red, green, blue): Colour) -> Colour {
    let luma = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    if luma < 125.0 { WHITE } else { INK }
}

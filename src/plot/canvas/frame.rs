//! The layout of every picture: a title, keys, two axes, and perhaps a colour bar.

use plotters::prelude::{ChartBuilder, Color, FontTransform, IntoDrawingArea, Rectangle, SVGBackend};
use plotters::style::text_anchor::HPos;

use super::axis::Scale;
use super::legend::Legend;
use super::palette::{Colour, GREY, INK, PALE, WHITE};
use super::type_setting::{FONT, fitted, style};
use super::{Axis, Drawn, Key, Mark, Pixel, Sheet};
use crate::error::{Error, Result};
use crate::plot::Picture;

/// The usual length of the horizontal axis, in pixels.
pub(crate) const WIDTH: i32 = 600;
pub(crate) const SQUARE: Pixel = (420, 420);

/// The least room for a label that is stacked with others.
pub(super) const LINE: i32 = FONT + 2;
const EDGE: i32 = 14;
const TITLE_FONT: i32 = 15;
const TITLE_ROW: i32 = 28;
const TICK: i32 = 4;
/// The room beside an axis for its ticks and its name, apart from the ticks' labels.
const BESIDE_AXIS: i32 = 2 * TICK + FONT + 12;
/// How far an axis's name may reach past each of its ends.
const OVERHANG: i32 = 30;
const BAR_WIDTH: i32 = 14;
const BAR_SHADES: i32 = 48;

/// What the colours of tiles mean.
#[derive(Debug, Clone)]
pub(crate) struct ColourBar {
    pub(crate) axis: Axis,
    /// The colour at each share of the axis.
    pub(crate) shade: fn(f64) -> Colour,
}

#[derive(Debug, Clone)]
pub(crate) struct Frame {
    title: &'static str,
    x: Axis,
    y: Axis,
    /// The lengths of the axes, in pixels.
    size: Pixel,
    pub(crate) marks: Vec<Mark>,
    pub(crate) keys: Vec<Key>,
    pub(super) colour_bar: Option<ColourBar>,
}

impl Frame {
    pub(crate) fn new(title: &'static str, x: Axis, y: Axis, size: Pixel) -> Self {
        Self { title, x, y, size, marks: Vec::new(), keys: Vec::new(), colour_bar: None }
    }

    pub(crate) fn draw(mut self) -> Result<Picture> {
        let (width, height) = self.size;
        let across = self.x.widest_label();
        let upright = self.x.scale == Scale::Names && f64::from(across + TICK) > self.x.pitch(width);
        self.x.thin(width, if upright { LINE - 1 } else { across + TICK });
        self.y.thin(height, LINE - 1);

        let left = self.y.widest_label() + BESIDE_AXIS;
        let below = if upright { across } else { FONT } + BESIDE_AXIS;
        let right = match &self.colour_bar {
            Some(bar) => EDGE + BAR_WIDTH + bar.axis.widest_label() + BESIDE_AXIS,
            None if self.x.scale == Scale::Names => 0,
            None => across / 2,
        };
        let legend = Legend::new(std::mem::take(&mut self.keys), left + width + right);
        let top = EDGE + TITLE_ROW + legend.height() + 2 * TICK;
        let whole = (left + width + right + 2 * EDGE, top + height + below + EDGE);

        let mut svg = String::new();
        let draw_on = |sheet: Sheet<'_>| -> Drawn {
            sheet.fill(&WHITE)?;
            sheet.draw_text(self.title, &style(TITLE_FONT, INK, HPos::Left), (EDGE, EDGE + TITLE_FONT / 2))?;
            legend.draw(&sheet, (EDGE, EDGE + TITLE_ROW))?;
            // plotters ends an axis one pixel short of its area.
            let chart = sheet.clone().shrink((EDGE, top), (left + width + 1, height + 1 + below));
            self.draw_chart(&sheet, &chart, (left, below), upright)?;
            if let Some(bar) = &self.colour_bar {
                bar.draw(&sheet.clone().shrink((left + width + 2 * EDGE, top), (right - EDGE, height + 1)))?;
            }
            sheet.present()
        };
        let drawn = draw_on(SVGBackend::with_string(&mut svg, (whole.0 as u32, whole.1 as u32)).into_drawing_area());
        drawn.map_err(Error::custom)?;
        Ok(Picture(svg))
    }

    fn draw_chart(&self, sheet: &Sheet<'_>, area: &Sheet<'_>, (left, below): Pixel, upright: bool) -> Drawn {
        let mut chart = ChartBuilder::on(area)
            .y_label_area_size(left)
            .x_label_area_size(below)
            .build_cartesian_2d(&self.x, &self.y)?;
        // plotters centres a turned label on its tick, so those are drawn below instead.
        let x_label = |&tick: &f64| if upright { String::new() } else { self.x.label(tick) };
        let y_label = |&tick: &f64| self.y.label(tick);
        let mut mesh = chart.configure_mesh();
        if self.x.scale == Scale::Names {
            mesh.disable_x_mesh();
        }
        if self.y.scale == Scale::Names {
            mesh.disable_y_mesh();
        }
        mesh.bold_line_style(PALE)
            .axis_style(GREY)
            .set_all_tick_mark_size(TICK)
            .label_style(style(FONT, INK, HPos::Center))
            .x_label_formatter(&x_label)
            .y_label_formatter(&y_label)
            .x_desc(fitted(&self.x.name, self.size.0 + 2 * OVERHANG))
            .y_desc(fitted(&self.y.name, self.size.1 + 2 * OVERHANG))
            .draw()?;

        let plane = chart.plotting_area();
        if upright {
            let turned = style(FONT, INK, HPos::Right).transform(FontTransform::Rotate270);
            let y = plane.get_pixel_range().1.end + 2 * TICK;
            for (tick, label) in &self.x.ticks {
                sheet.draw_text(label, &turned, (plane.map_coordinate(&(*tick, 1.0)).0, y))?;
            }
        }
        self.marks.iter().try_for_each(|mark| mark.draw(sheet, &|point| plane.map_coordinate(point)))
    }
}

impl ColourBar {
    pub(crate) fn colour(&self, value: f64) -> Colour {
        (self.shade)(self.axis.share(value))
    }

    fn draw(&self, area: &Sheet<'_>) -> Drawn {
        let (width, height) = area.dim_in_pixel();
        let (width, height) = (width as i32, height as i32 - 1);
        // Each shade runs on under the later ones, so that no seam shows when the picture is scaled.
        for index in 0..BAR_SHADES {
            let colour = (self.shade)(f64::from(index) / f64::from(BAR_SHADES - 1));
            area.draw(&Rectangle::new([(0, 0), (BAR_WIDTH, height - height * index / BAR_SHADES)], colour.filled()))?;
        }
        ChartBuilder::on(area)
            .right_y_label_area_size(width - BAR_WIDTH)
            .build_cartesian_2d(&self.axis, &self.axis)?
            .configure_mesh()
            .disable_mesh()
            .axis_style(GREY)
            .set_all_tick_mark_size(TICK)
            .label_style(style(FONT, INK, HPos::Center))
            .y_label_formatter(&|&tick| self.axis.label(tick))
            .y_desc(fitted(&self.axis.name, height + 2 * OVERHANG))
            .draw()
    }
}

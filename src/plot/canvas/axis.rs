//! Where values lie along an axis, and its ticks.
//!
//! plotters' own ranges use an absolute epsilon, and can loop on empty or huge spans.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

use super::type_setting::{short_name, widest};

/// A step between ticks is at least the span over this.
const MOST_STEPS: f64 = 8.0;
/// The share of the data's span that is left clear at each end.
const MARGIN: f64 = 0.04;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    Log,
    /// The name at an index takes up the stretch from that index to the next.
    Names,
}

#[derive(Debug, Clone)]
pub(crate) struct Axis {
    pub(super) name: String,
    pub(super) scale: Scale,
    /// The values at the two ends, or their logarithms. They are finite and differ.
    ends: (f64, f64),
    /// Evenly spaced.
    pub(super) ticks: Vec<(f64, String)>,
}

impl Axis {
    /// A linear axis round at least one finite value.
    pub(crate) fn around(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self::linear(name.into(), with_margins(extent(values)), false)
    }

    /// A linear axis from the least of some finite values to the greatest.
    pub(crate) fn between(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self::linear(name.into(), extent(values), false)
    }

    /// An axis on which each of at least one row takes up the stretch from its number to the next.
    pub(crate) fn of_rows(name: impl Into<String>, rows: usize) -> Self {
        Self::linear(name.into(), (0.0, rows as f64), true)
    }

    /// An axis round at least one finite value: logarithmic if they span decades, and otherwise
    /// with whole ticks if they are whole.
    pub(crate) fn of_setting(name: &str, values: &[f64]) -> Self {
        if !spans_decades(values) {
            let whole = values.iter().all(|value| value.fract() == 0.0);
            return Self::linear(name.into(), with_margins(extent(values.iter().copied())), whole);
        }
        let ends = with_margins(extent(values.iter().map(|value| value.log10())));
        let (digit, exponent) = step(ends, true);
        let decades = multiples(ends, digit, exponent).map(|decade| decimal(1, decade as i32));
        let ticks = decades.filter(|tick| tick.is_normal()).map(|tick| (tick, compact(tick))).collect();
        Self { name: format!("{name} (log scale)"), scale: Scale::Log, ends, ticks }
    }

    /// An axis with a place for each of at least one name.
    pub(crate) fn of_names(name: impl Into<String>, names: &[String]) -> Self {
        let ticks = names.iter().enumerate().map(|(index, name)| (index as f64 + 0.5, short_name(name)));
        Self { name: name.into(), scale: Scale::Names, ends: (0.0, names.len() as f64), ticks: ticks.collect() }
    }

    fn linear(name: String, ends: (f64, f64), whole: bool) -> Self {
        let (digit, exponent) = step(ends, whole);
        let label = |tick: f64| match exponent {
            -5..=5 => format!("{tick:.*}", exponent.min(0).unsigned_abs() as usize),
            _ if tick == 0.0 => "0".to_owned(),
            _ => format!("{tick:e}"),
        };
        let ticks = multiples(ends, digit, exponent).map(|tick| (tick, label(tick))).collect();
        Self { name, scale: Scale::Linear, ends, ticks }
    }

    /// Runs the other way, so that a list of names reads from the top down.
    pub(crate) fn reversed(self) -> Self {
        Self { ends: (self.ends.1, self.ends.0), ..self }
    }

    /// How far along a value lies, from 0 to 1.
    pub(crate) fn share(&self, value: f64) -> f64 {
        let place = if self.scale == Scale::Log { value.log10() } else { value };
        (half_span((self.ends.0, place)) / half_span(self.ends)).clamp(0.0, 1.0)
    }

    pub(super) fn widest_label(&self) -> i32 {
        widest(self.ticks.iter().map(|(_, label)| label))
    }

    /// The pixels from one tick to the next, on an axis of this length.
    pub(super) fn pitch(&self, length: i32) -> f64 {
        let gap = |pair: &[(f64, String)]| (self.share(pair[1].0) - self.share(pair[0].0)).abs();
        self.ticks.windows(2).next().map_or(1.0, gap) * f64::from(length)
    }

    /// Keeps as many ticks as can have `room` pixels each.
    pub(super) fn thin(&mut self, length: i32, room: i32) {
        let stride = (f64::from(room) / self.pitch(length)).ceil().max(1.0) as usize;
        self.ticks = self.ticks.drain(..).step_by(stride).collect();
    }

    pub(super) fn label(&self, value: f64) -> String {
        self.ticks.iter().find(|(tick, _)| *tick == value).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

impl Ranged for &Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share(value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.iter().map(|tick| tick.0).collect() }
    }

    fn range(&self) -> Range<f64> {
        let value = |end: f64| if self.scale == Scale::Log { 10f64.powf(end) } else { end };
        value(self.ends.0)..value(self.ends.1)
    }
}

/// Whether the values are all positive, and the greatest is at least 100 times the least.
pub(crate) fn spans_decades(values: &[f64]) -> bool {
    let (low, high) = least_and_greatest(values.iter().copied());
    low > 0.0 && high / low >= 100.0 * (1.0 - f64::EPSILON)
}

/// A number in full, with an exponent if it would otherwise be long.
pub(crate) fn compact(value: f64) -> String {
    if value == 0.0 || (1e-4..1e6).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

fn least_and_greatest(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// The least and greatest value, moved apart if they differ by no more than rounding.
fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let ends = least_and_greatest(values);
    let size = ends.0.abs().max(ends.1.abs());
    if half_span(ends) > (size * 64.0 * f64::EPSILON).max(f64::MIN_POSITIVE) {
        ends
    } else {
        widened(ends, if (size / 20.0).is_normal() { size / 20.0 } else { 1.0 })
    }
}

/// Unlike the span, half of it cannot overflow.
fn half_span((low, high): (f64, f64)) -> f64 {
    high / 2.0 - low / 2.0
}

fn widened((low, high): (f64, f64), by: f64) -> (f64, f64) {
    ((low - by).max(f64::MIN), (high + by).min(f64::MAX))
}

fn with_margins(ends: (f64, f64)) -> (f64, f64) {
    widened(ends, half_span(ends) * (2.0 * MARGIN))
}

/// The float nearest to `digits` × 10^`exponent`, which prints as those digits; a product may not.
fn decimal(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().expect("two integers make a float literal")
}

/// The digit, 1, 2 or 5, and the exponent of the step between ticks.
fn step(ends: (f64, f64), whole: bool) -> (i64, i32) {
    let least = (half_span(ends) / (MOST_STEPS / 2.0)).max(f64::from(whole));
    let exponent = least.log10().floor() as i32;
    let digit = [1, 2, 5].into_iter().find(|&digit| decimal(digit, exponent) >= least);
    digit.map_or((1, exponent + 1), |digit| (digit, exponent))
}

fn multiples((low, high): (f64, f64), digit: i64, exponent: i32) -> impl Iterator<Item = f64> {
    let step = decimal(digit, exponent);
    let counts = (low / step).floor() as i64..=(high / step).ceil() as i64;
    counts.map(move |count| decimal(count * digit, exponent)).filter(move |tick| (low..=high).contains(tick))
}

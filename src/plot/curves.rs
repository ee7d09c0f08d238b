//! Training and held-out scores against a setting, or against the number of training rows.

use std::fmt::Debug;

use super::Picture;
use super::canvas::palette::{BLUE, Colour, ORANGE};
use super::canvas::{Axis, Frame, Key, Mark, Point, WIDTH, spans_decades};
use super::levels::{Levels, as_numbers};
use super::scores::metric_label;
use crate::error::{Result, ensure};
use crate::evaluate::{Curve, Scores};

pub(super) const HEIGHT: i32 = 300;
/// More dots than this would merge into the line.
const MOST_DOTS: usize = 60;

/// The mean training and held-out scores against the setting of this name, each in a band of one
/// standard deviation of the folds. The band is their spread, not a confidence interval.
///
/// Numbers go on a log axis if the greatest is at least 100 times the least. Other values are
/// evenly spaced, and so are numbers that would have a log axis but for a zero.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let data = foldwise::datasets::diabetes();
/// let curve = validation_curve(logspace(0.1, 1e4, 6), |&alpha| Ridge::new(alpha), &data, KFold::new(5), Rmse)?;
/// assert!(plot::validation_curve(&curve, "alpha")?.svg().contains("alpha (log scale)"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the curve has no points.
pub fn validation_curve<P: Debug>(curve: &Curve<P>, setting: &str) -> Result<Picture> {
    draw("Validation curve", setting, curve)
}

/// The mean training and held-out scores against the number of training rows, with bands as in
/// [`validation_curve`].
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let curve = learning_curve(&Ridge::new(1.0), &foldwise::datasets::diabetes(), KFold::new(5), Rmse)?;
/// assert!(plot::learning_curve(&curve)?.svg().contains("training rows"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the curve has no points.
pub fn learning_curve(curve: &Curve<usize>) -> Result<Picture> {
    draw("Learning curve", &curve.axis, curve)
}

fn draw<P: Debug>(title: &'static str, name: &str, curve: &Curve<P>) -> Result<Picture> {
    // A grid of one field prints as `name = value`.
    let field = format!("{name} = ");
    let printed = curve.points.iter().map(|point| format!("{:?}", point.value));
    let values: Vec<String> = printed.map(|text| text.strip_prefix(&field).unwrap_or(&text).to_owned()).collect();
    let scores: Vec<_> = curve.points.iter().map(|point| [&point.training, &point.held_out]).collect();
    draw_sides(title, name, &values, &scores)
}

fn draw_sides(title: &'static str, name: &str, values: &[String], scores: &[[&Scores; 2]]) -> Result<Picture> {
    ensure!(!scores.is_empty(), InvalidData, "the curve has no points; keep at least one");
    let (x, places) = place(name, values);
    let mut order: Vec<usize> = (0..places.len()).collect();
    order.sort_by(|&one, &other| places[one].total_cmp(&places[other]));
    let trace = |side: usize, deviations: f64| -> Vec<Point> {
        let height = |scores: &Scores| scores.mean() + deviations * scores.fold_std().unwrap_or(0.0).min(f64::MAX);
        order.iter().map(|&point| (places[point], height(scores[point][side]).clamp(f64::MIN, f64::MAX))).collect()
    };
    let sides = [0, 1].map(|side| [-1.0, 0.0, 1.0].map(|deviations| trace(side, deviations)));

    let y = Axis::around(metric_label(scores[0][1]), sides.iter().flatten().flatten().map(|point| point.1));
    let mut frame = Frame::new(title, x, y, (WIDTH, HEIGHT));
    for ([low, mean, high], (colour, side)) in sides.into_iter().zip([(BLUE, "training"), (ORANGE, "held out")]) {
        frame.marks.push(band(low.into_iter().chain(high.into_iter().rev()).collect(), colour));
        frame.marks.extend(dotted_line(mean, colour));
        frame.keys.push(Key::line(colour, side));
    }
    let folds = scores[0][1].values().len();
    frame.keys.extend(scores[0][1].fold_std().map(|_| Key::note(format!("mean ± sd of {folds} folds"))));
    frame.draw()
}

/// A pale band, from its lower edge and then its upper one backwards. That of a single point is a bar.
pub(super) fn band(outline: Vec<Point>, colour: Colour) -> Mark {
    match outline.len() {
        2 => Mark::Line { points: outline, colour, width: 12, opacity: 0.2 },
        _ => Mark::Area { outline, colour, opacity: 0.2 },
    }
}

/// A line, with a dot at each point if they are few.
pub(super) fn dotted_line(points: Vec<Point>, colour: Colour) -> impl Iterator<Item = Mark> {
    let line = Mark::line(points.clone(), colour);
    [line].into_iter().chain((points.len() <= MOST_DOTS).then_some(Mark::Dots { points, colour, opacity: 1.0 }))
}

/// The axis for these values, and where each lies on it.
pub(super) fn place(name: &str, values: &[String]) -> (Axis, Vec<f64>) {
    // A zero rules out a log axis, and a linear one would heap the small values on it.
    let would_heap = |numbers: &[f64]| {
        let others: Vec<f64> = numbers.iter().copied().filter(|&number| number != 0.0).collect();
        others.len() < numbers.len() && spans_decades(&others)
    };
    if let Some(numbers) = as_numbers(values).filter(|numbers| !would_heap(numbers)) {
        return (Axis::of_setting(name, &numbers), numbers);
    }
    let Levels { names, codes } = Levels::new(values);
    (Axis::of_names(name, &names), codes.into_iter().map(|code| code as f64 + 0.5).collect())
}

//! Several models' fold scores, side by side.

use super::Picture;
use super::canvas::palette::{BLUE, GREY, VERMILION};
use super::canvas::{Axis, Frame, Key, Mark, Point, WIDTH, ensure_few_names};
use crate::error::{Result, ensure};
use crate::evaluate::Scores;
use crate::metrics::Goal;

/// More lines than this would hide the dots.
const MOST_JOINED_FOLDS: usize = 20;

/// One row a model, with a dot for each fold and a bar at their mean.
///
/// If the models were scored on the same splits, and there are at most 20, lines join each fold's
/// dots. Lines that slope one way show a difference that the spread of the folds would hide;
/// [`compare`](crate::inference::compare) tests it.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let data = foldwise::datasets::diabetes();
/// let ridge = cross_val_score(&Ridge::new(1.0), &data, KFold::new(5), Rmse)?;
/// let knn = cross_val_score(&KnnRegressor::new(15), &data, KFold::new(5), Rmse)?;
/// let picture = plot::fold_scores([("ridge", &ridge), ("k-NN", &knn)])?;
/// assert!(picture.svg().contains("lower is better"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no models or more than 100, or their metrics differ.
pub fn fold_scores<'a>(models: impl IntoIterator<Item = (impl ToString, &'a Scores)>) -> Result<Picture> {
    let (names, scores): (Vec<_>, Vec<_>) = models.into_iter().map(|(name, scores)| (name.to_string(), scores)).unzip();
    draw(&names, &scores)
}

/// The metric, and which way is better.
pub(crate) fn metric_label(scores: &Scores) -> String {
    goal_label(&scores.title(), scores.goal())
}

pub(super) fn goal_label(title: &str, goal: Goal) -> String {
    format!("{title} ({} is better)", if goal == Goal::Maximize { "higher" } else { "lower" })
}

fn draw(names: &[String], models: &[&Scores]) -> Result<Picture> {
    ensure!(!models.is_empty(), InvalidSetting, "there are no scores to draw; pass at least one model's");
    ensure_few_names(models.len(), "models", "draw the best of them")?;
    let (first, metric) = (models[0], metric_label(models[0]));
    for (name, scores) in names.iter().zip(models) {
        let other = metric_label(scores);
        ensure!(other == metric, InvalidSetting, "{} has {metric} but {name} has {other}; use one metric", names[0]);
    }

    let x = Axis::around(metric, models.iter().flat_map(|scores| scores.values()).copied());
    let count = models.len() as i32;
    let size = (WIDTH, count * (400 / count).clamp(20, 64));
    let mut frame = Frame::new("Fold scores", x, Axis::of_names("model", names).reversed(), size);
    let unit = if first.is_pooled() { "one repeat" } else { "one fold" };
    frame.keys = vec![Key::dot(BLUE, unit), Key::new([Mark::line([(0.5, 0.0), (0.5, 1.0)], VERMILION)], "mean")];

    // Each fold has a height of its own within the row, so that equal scores stay apart.
    let dot = |row: usize, fold: usize| -> Point {
        let values = models[row].values();
        (values[fold], row as f64 + 0.3 + 0.4 * (fold as f64 + 0.5) / values.len() as f64)
    };
    let folds = first.values().len();
    let paired =
        models.iter().all(|scores| scores.fingerprint() == first.fingerprint() && scores.values().len() == folds);
    if paired && models.len() > 1 && folds <= MOST_JOINED_FOLDS {
        frame.keys.push(Key::guide("the same rows"));
        frame.marks.extend((0..folds).map(|fold| {
            let points = (0..models.len()).map(|row| dot(row, fold)).collect();
            Mark::Line { points, colour: GREY, width: 1, opacity: 0.5 }
        }));
    }
    let dots = (0..models.len()).flat_map(|row| (0..models[row].values().len()).map(move |fold| dot(row, fold)));
    frame.marks.push(Mark::Dots { points: dots.collect(), colour: BLUE, opacity: 0.8 });
    for (row, scores) in models.iter().enumerate() {
        frame.marks.push(Mark::line([0.15, 0.85].map(|end| (scores.mean(), row as f64 + end)), VERMILION));
    }
    frame.draw()
}

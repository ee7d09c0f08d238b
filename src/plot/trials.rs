//! A search's candidates as dots: in the order that they were tried, or against one setting.

use std::fmt::Debug;

use super::Picture;
use super::canvas::palette::{BLUE, GREY, VERMILION};
use super::canvas::{Axis, Frame, Key, Mark, Point, WIDTH, ensure_few_names};
use super::curves::{HEIGHT, place};
use super::levels::{Levels, as_numbers};
use super::scores::metric_label;
use crate::error::{Result, ensure};
use crate::search::{SearchTable, Tuned};
use crate::stats::sorted_quantile;

/// A score is off the scale if it trails the best by this many times what three in four do not.
const FAR_OFF: f64 = 5.0;

/// Each candidate's mean score in the order that they were tried, with a line at the best so far. A line
/// that has long been level says that more trials would add little.
///
/// Candidates that have no score on every fold, or one far worse than the rest, are grey dots along the edge.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let space = |draw: &mut Draw| draw.log_integer("k", 1..=100usize);
/// let search = BayesSearch::new(8, space, |&k| KnnClassifier::new(k), StratifiedKFold::new(5), Brier);
/// let picture = plot::best_so_far(&search.fit(&foldwise::datasets::iris())?)?;
/// assert!(picture.svg().contains("best so far"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the picture cannot be drawn.
#[doc(alias = "optimization_history")]
pub fn best_so_far<P, M>(tuned: &Tuned<P, M>) -> Result<Picture> {
    draw_history(tuned.table())
}

/// Each candidate's mean score against one setting, which `setting` reads. It gives `None` for a candidate
/// that lacks the setting, which is left out. The dots are as in [`best_so_far`].
///
/// The other settings vary from dot to dot, so look at the best dots along the axis, not at their average.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let search = GridSearch::new([1, 5, 25, 100], |&k| KnnClassifier::new(k), StratifiedKFold::new(5), Brier);
/// let picture = plot::setting_scores(&search.fit(&foldwise::datasets::iris())?, "k", |&k| Some(k))?;
/// assert!(picture.svg().contains("k (log scale)"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If no candidate has the setting, or it has over 100 values that cannot go on an axis of numbers.
#[doc(alias = "slice")]
pub fn setting_scores<'a, P, M, V: Debug>(
    tuned: &'a Tuned<P, M>,
    name: &str,
    mut setting: impl FnMut(&'a P) -> Option<V>,
) -> Result<Picture> {
    let printed = |(candidate, params)| Some((candidate, format!("{:?}", setting(params)?)));
    let (candidates, values): (Vec<_>, Vec<_>) = tuned.candidates().iter().enumerate().filter_map(printed).unzip();
    draw_setting(tuned.table(), name, candidates, &values)
}

fn draw_history(table: &SearchTable) -> Result<Picture> {
    let trials: Vec<f64> = (1..=table.rows().len()).map(|trial| trial as f64).collect();
    let x = Axis::of_rows("trial", trials.len() + 1);
    let (mut frame, scored) = dots("Search history", table, x, trials.iter().copied().enumerate());
    let goal = table.best_scores().goal();
    let mut line: Vec<Point> = Vec::new();
    for (trial, score) in scored {
        match line.last() {
            None => line.push((trial, score)),
            Some(&(_, best)) if goal.merit(score) > goal.merit(best) => line.extend([(trial, best), (trial, score)]),
            Some(_) => {}
        }
    }
    line.extend(line.last().map(|&(_, best)| (trials.len() as f64, best)));
    frame.marks.insert(0, Mark::line(line, VERMILION));
    frame.keys.insert(0, Key::line(VERMILION, "best so far"));
    frame.draw()
}

fn draw_setting(table: &SearchTable, name: &str, candidates: Vec<usize>, values: &[String]) -> Result<Picture> {
    ensure!(!values.is_empty(), InvalidSetting, "no candidate has `{name}`; give `Some` value for at least one");
    // Drawn numbers are too many to be named, even where a zero among them heaps the small ones.
    let levels = Levels::new(values).names.len();
    let (x, places) = match as_numbers(values).filter(|_| levels > 12) {
        Some(numbers) => (Axis::of_setting(name, &numbers), numbers),
        None => {
            ensure_few_names(levels, &format!("values of `{name}`"), "give numbers, or fewer values")?;
            place(name, values)
        }
    };
    dots("Score by setting", table, x, candidates.into_iter().zip(places)).0.draw()
}

/// A frame with a dot for each candidate at its place, and the dots that are on the scale.
fn dots(
    title: &'static str,
    table: &SearchTable,
    x: Axis,
    places: impl Iterator<Item = (usize, f64)>,
) -> (Frame, Vec<Point>) {
    let goal = table.best_scores().goal();
    // Halved, so that no difference overflows.
    let merit = |candidate: usize| table.rows()[candidate].scores().ok().map(|scores| goal.merit(scores.mean()) / 2.0);
    let mut merits: Vec<f64> = (0..table.rows().len()).filter_map(merit).collect();
    merits.sort_by(f64::total_cmp);
    let (best, usual) = (merits[merits.len() - 1], sorted_quantile(&merits, 0.25));
    let chosen = merit(table.best_index()).unwrap_or(best);
    let is_shown = |merit: &f64| best - merit <= FAR_OFF * (best - usual) || usual == best || *merit >= chosen;
    let worst = merits.iter().copied().find(is_shown).unwrap_or(best);
    let height = |merit: f64| goal.merit(2.0 * merit).clamp(f64::MIN, f64::MAX);
    let edge = height(worst - 0.1 * if worst < best { best - worst } else { best.abs().max(0.5) });

    let (mut scored, mut others, mut winner) = (Vec::new(), Vec::new(), Vec::new());
    for (candidate, place) in places {
        match merit(candidate).filter(is_shown) {
            Some(merit) => scored.push((place, height(merit))),
            None => others.push((place, edge)),
        }
        winner.extend(scored.last().filter(|_| candidate == table.best_index()));
    }
    let y = Axis::around(metric_label(table.best_scores()), scored.iter().chain(&others).map(|dot| dot.1));
    let mut frame = Frame::new(title, x, y, (WIDTH, HEIGHT));
    for (points, colour, opacity, meaning) in [
        (scored.clone(), BLUE, 0.6, "a candidate's mean"),
        (winner, VERMILION, 1.0, "chosen"),
        (others, GREY, 0.6, "at the edge: dropped, failed or off the scale"),
    ] {
        frame.keys.extend((!points.is_empty()).then(|| Key::dot(colour, meaning)));
        frame.marks.push(Mark::Dots { points, colour, opacity });
    }
    (frame, scored)
}

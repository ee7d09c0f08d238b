//! Scores by subgroup and by horizon, with their intervals.

use super::Picture;
use super::canvas::palette::{BLUE, ORANGE, SERIES};
use super::canvas::{Axis, Frame, Key, Mark, Point, WIDTH, ensure_few_names, short_name};
use super::curves::{band, dotted_line};
use super::scores::goal_label;
use super::thresholds::listed;
use crate::error::{Result, ensure};
use crate::inference::{SubgroupRow, SubgroupScores};

/// One row a subgroup, with its number of rows, a dot at its score and a line along its interval.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let data = foldwise::datasets::iris();
/// let held_out = cross_validate(&KnnClassifier::new(5), &data, StratifiedKFold::new(5))?;
/// assert!(plot::subgroups(&held_out.by(data.y())?.scores(Accuracy)?)?.svg().contains("setosa (50)"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are more than 100 subgroups.
pub fn subgroups(scores: &SubgroupScores) -> Result<Picture> {
    let rows = scores.rows();
    ensure_few_names(rows.len(), "subgroups", "merge some, or print the table")?;
    let names: Vec<String> = rows.iter().map(|row| format!("{} ({})", row.name(), row.n_rows())).collect();
    let y = Axis::of_names(format!("{} (rows)", scores.kind), &names).reversed();
    let height = rows.len() as i32 * (300 / rows.len() as i32).clamp(18, 48);
    let mut frame = Frame::new("Scores by subgroup", score_axis([scores]), y, (WIDTH, height));
    // A lone dot would pass for a very narrow interval.
    let (mut dots, mut unsure) = (Vec::new(), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        let at = |score: f64| (score, index as f64 + 0.5);
        frame.marks.extend(bounds(row).map(|bounds| Mark::Line {
            points: bounds.map(at).into(),
            colour: BLUE,
            width: 2,
            opacity: 0.55,
        }));
        let dots = if row.interval().is_ok() { &mut dots } else { &mut unsure };
        dots.extend(row.score().ok().map(at));
    }
    frame.marks.push(Mark::Dots { points: dots, colour: BLUE, opacity: 1.0 });
    frame.keys = vec![Key::dot(BLUE, "score"), Key::line(BLUE, scores.interval_label())];
    frame.keys.extend((!unsure.is_empty()).then(|| Key::dot(ORANGE, "no interval")));
    frame.marks.push(Mark::Dots { points: unsure, colour: ORANGE, opacity: 1.0 });
    frame.draw()
}

/// Each model's score against the horizon, in the band of its intervals.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let data = Dataset::new(vec![(); 60], (0..60).map(|month| f64::from(month).sin()))?;
/// let held_out = cross_validate(&LastValueBaseline, &data, TimeSeriesSplit::new(30).horizon(3).step(1))?;
/// let picture = plot::horizons([("last value", &held_out.by_horizon()?.scores(Mae)?)])?;
/// assert!(picture.svg().contains("steps ahead"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no models or more than 7, their metrics or levels differ, or scores are not by horizon.
pub fn horizons<'a>(models: impl IntoIterator<Item = (impl ToString, &'a SubgroupScores)>) -> Result<Picture> {
    let models = listed(models.into_iter().map(|(name, scores)| (name, [scores])))?;
    let first = models[0].1[0];
    for (name, scores) in &models {
        let [own, wanted] = [scores[0], first].map(|it| format!("{} with a {}", it.title, it.interval_label()));
        ensure!(scores[0].kind == "horizon", InvalidSetting, "{name}'s scores are not by horizon; use `by_horizon`");
        ensure!(own == wanted, InvalidSetting, "{} has {wanted} but {name} has {own}; use one", models[0].0);
    }
    let horizon = |row: &SubgroupRow| row.name().parse().unwrap_or(0.0);
    let all = models.iter().map(|(_, scores)| scores[0]);
    let x = Axis::of_setting("steps ahead", &all.clone().flat_map(|it| it.rows()).map(horizon).collect::<Vec<_>>());
    let mut frame = Frame::new("Scores by horizon", x, score_axis(all), (WIDTH, 300));
    for ((name, scores), colour) in models.iter().zip(SERIES) {
        let rows = scores[0].rows();
        for stretch in rows.split(|row| row.interval().is_err()).filter(|stretch| !stretch.is_empty()) {
            let edge = |side: usize| stretch.iter().filter_map(move |row| Some((horizon(row), bounds(row)?[side])));
            frame.marks.push(band(edge(0).chain(edge(1).rev()).collect(), colour));
        }
        let points: Vec<Point> = rows.iter().filter_map(|row| Some((horizon(row), row.score().ok()?))).collect();
        frame.marks.extend(dotted_line(points, colour));
        frame.keys.push(Key::line(colour, short_name(name)));
    }
    frame.keys.push(Key::note(format!("band: {}", first.interval_label())));
    frame.draw()
}

fn bounds(row: &SubgroupRow) -> Option<[f64; 2]> {
    row.interval().ok().map(|interval| [interval.low(), interval.high()])
}

/// An axis for every score and bound of one metric's tables.
fn score_axis<'a>(tables: impl IntoIterator<Item = &'a SubgroupScores>) -> Axis {
    let tables: Vec<_> = tables.into_iter().collect();
    let rows = tables.iter().flat_map(|scores| scores.rows());
    let values = rows.flat_map(|row| bounds(row).into_iter().flatten().chain(row.score()));
    Axis::around(goal_label(&tables[0].title, tables[0].goal()), values)
}

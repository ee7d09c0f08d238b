//! A search's scores over two settings.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::Picture;
use super::canvas::palette::{PALE, VERMILION, WHITE, viridis};
use super::canvas::{Axis, ColourBar, Key, Mark, Point, Tile, ensure_few_names, tiled};
use super::levels::Levels;
use super::scores::metric_label;
use crate::error::Result;
use crate::metrics::Goal;
use crate::search::{SearchRow, SearchTable, Tuned};
use crate::text::number;

/// The sign and the meaning of each way to have no score, by [`reason`].
const UNSCORED: [(&str, &str); 3] = [("↓", "dropped"), ("?", "unfinished"), ("×", "failed")];

/// The mean score for each pair of two settings: the first across, the second down. `settings`
/// reads them from a candidate, and `names` labels them.
///
/// Brighter is better, and the winner is outlined. A candidate that failed, was dropped or was left
/// unfinished has a sign in place of a score. Where candidates share a pair, as when there is a
/// third setting, its tile shows the winner or else the best of them.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let search = GridSearch::new(
///     grid![k = [3, 15, 500], weighting = [Weighting::Uniform, Weighting::Distance]],
///     |p| KnnClassifier::new(p.k).weighting(p.weighting),
///     StratifiedKFold::new(5),
///     Accuracy,
/// );
/// let tuned = search.fit(&foldwise::datasets::iris())?;
/// let picture = plot::heat_map(&tuned, ["k", "weighting"], |p| (p.k, p.weighting))?;
/// assert!(picture.svg().contains("failed"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If a setting has more than 100 distinct values.
#[doc(alias = "heatmap")]
pub fn heat_map<'a, P, M, A: Debug, B: Debug>(
    tuned: &'a Tuned<P, M>,
    names: [&str; 2],
    mut settings: impl FnMut(&'a P) -> (A, B),
) -> Result<Picture> {
    let print = |(across, down): (A, B)| (format!("{across:?}"), format!("{down:?}"));
    let (across, down): (Vec<_>, Vec<_>) = tuned.candidates().iter().map(&mut settings).map(print).unzip();
    draw(tuned.table(), names, [Levels::new(&across), Levels::new(&down)])
}

fn draw(table: &SearchTable, names: [&str; 2], levels: [Levels; 2]) -> Result<Picture> {
    for (name, levels) in names.iter().zip(&levels) {
        ensure_few_names(levels.names.len(), &format!("values of `{name}`"), "round them in the closure")?;
    }
    let (rows, winner) = (table.rows(), table.best_index());
    let place = |candidate: usize| (levels[0].codes[candidate], levels[1].codes[candidate]);
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_key(|&index| (index != winner, rows[index].rank().ok_or_else(|| reason(&rows[index]))));
    let mut shown = BTreeMap::new();
    for candidate in order {
        shown.entry(place(candidate)).or_insert(&rows[candidate]);
    }

    let mean = |row: &SearchRow| row.scores().ok().map(|scores| scores.mean());
    let axis = Axis::between(metric_label(table.best_scores()), shown.values().filter_map(|row| mean(row)));
    let shade: fn(f64) -> _ = match table.best_scores().goal() {
        Goal::Maximize => viridis,
        Goal::Minimize => |share| viridis(1.0 - share),
    };
    let bar = ColourBar { axis, shade };
    let tiles = shown.iter().map(|(&(column, row), result)| match mean(result) {
        Some(mean) => Tile { column, row, colour: bar.colour(mean), text: number(mean), is_sign: false },
        None => Tile { column, row, colour: PALE, text: UNSCORED[reason(result)].0.into(), is_sign: true },
    });
    let [x, y] = [0, 1].map(|setting| Axis::of_names(names[setting], &levels[setting].names));
    let mut frame = tiled("Search", x, y, tiles.collect(), bar);

    // The white edge sets the outline off from a tile of any shade.
    let around_winner = outline(place(winner));
    frame.marks.push(Mark::Line { points: around_winner.clone(), colour: WHITE, width: 5, opacity: 1.0 });
    frame.marks.push(Mark::Line { points: around_winner, colour: VERMILION, width: 3, opacity: 1.0 });
    frame.keys.push(Key::new([Mark::line(outline((0, 0)), VERMILION)], "chosen"));
    for (sign, meaning) in (0..UNSCORED.len())
        .filter(|&index| shown.values().any(|row| row.rank().is_none() && reason(row) == index))
        .map(|index| UNSCORED[index])
    {
        frame.keys.push(Key::sign(sign, meaning));
    }
    frame.keys.extend((shown.len() < rows.len()).then(|| Key::note("a tile shows its best or chosen candidate")));
    frame.draw()
}

/// Why a row has no score, as an index into [`UNSCORED`].
fn reason(row: &SearchRow) -> usize {
    match (row.dropped(), row.failure()) {
        (Some(_), _) => 0,
        (None, None) => 1,
        (None, Some(_)) => 2,
    }
}

/// It starts and ends within a side, so that all four corners are joined.
fn outline((column, row): (usize, usize)) -> Vec<Point> {
    let path = [(0.5, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0), (0.5, 0.0)];
    path.map(|(x, y)| (column as f64 + x, row as f64 + y)).into()
}

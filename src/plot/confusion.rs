//! The confusion matrix as tiles.

use std::fmt::Debug;

use ndarray::Array2;

use super::Picture;
use super::canvas::palette::blues;
use super::canvas::{Axis, ColourBar, Tile, ensure_few_names, tiled};
use crate::error::{Result, ensure};
use crate::metrics::ConfusionMatrix;
use crate::text::{number, unquoted};

/// True classes down and predicted ones across. A tile shows its count, and is shaded by its share
/// of the true class, so that a rare class's errors stand out as a common one's do.
///
/// A pair that never occurs stays white. Past 24 classes, the counts are left out.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let matrix = ConfusionMatrix::new(&["cat", "cat", "dog"], &["cat", "dog", "dog"])?;
/// assert!(plot::confusion_matrix(&matrix)?.svg().contains("predicted class"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are more than 100 classes, or no row has weight.
pub fn confusion_matrix<Y: Debug>(matrix: &ConfusionMatrix<Y>) -> Result<Picture> {
    ensure_few_names(matrix.classes().len(), "classes", "merge the rare ones, or print the matrix")?;
    let names: Vec<String> = matrix.classes().iter().map(|class| unquoted(&format!("{class:?}"))).collect();
    draw(&names, &matrix.to_array()?)
}

fn draw(classes: &[String], counts: &Array2<f64>) -> Result<Picture> {
    let supports: Vec<f64> = counts.rows().into_iter().map(|row| row.sum()).collect();
    ensure!(!supports.is_empty(), Undefined, "every row has weight 0, so there is nothing to draw; check the weights");
    ensure!(supports.iter().all(|sum| sum.is_finite()), InvalidData, "the weights' sum overflows; scale them down");
    let bar = ColourBar { axis: Axis::between("share of the true class", [0.0, 1.0]), shade: blues };
    let tiles = counts.indexed_iter().filter(|(_, count)| **count > 0.0).map(|((row, column), &count)| {
        let text = if count.fract() == 0.0 && count < 1e9 { count.to_string() } else { number(count) };
        Tile { column, row, colour: bar.colour(count / supports[row]), text, is_sign: false }
    });
    let [x, y] = ["predicted class", "true class"].map(|name| Axis::of_names(name, classes));
    tiled("Confusion matrix", x, y, tiles.collect(), bar).draw()
}

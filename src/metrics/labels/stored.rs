//! The stored form of a confusion matrix.

use std::collections::{BTreeMap, BTreeSet};

use super::ConfusionMatrix;
use super::confusion_matrix::{Cells, counts_by_class};
use crate::data::Label;
use crate::error::ensure;
use crate::stored::{ensure_ascending, ensure_below, ensure_positive, stored};

stored! {
    ConfusionMatrix<Y: Label> holding Y;
    save |this| {
        classes: Vec<Y> = this.cells.classes,
        // The positions of the true and the predicted class, and the count.
        cells: Vec<((usize, usize), f64)> = this.cells.values.iter().map(|(&cell, &count)| (cell, count)).collect(),
    }
    load {
        ensure_ascending("classes", &classes)?;
        ensure_ascending("cells", cells.iter().map(|(cell, _)| cell))?;
        ensure_positive("cells", &cells.iter().map(|&(_, count)| count).collect::<Vec<_>>())?;
        let used: BTreeSet<usize> = cells.iter().flat_map(|&((truth, predicted), _)| [truth, predicted]).collect();
        ensure_below("cells", used.iter().copied(), classes.len())?;
        ensure!(used.len() == classes.len(), Storage, "a class is in none of the `cells`");
        let values = BTreeMap::from_iter(cells);
        let matrix = Self { counts: counts_by_class(classes.len(), &values), cells: Cells { classes, values } };
        ensure!(matrix.total().is_finite(), Storage, "the total of the `cells` overflows");
        Ok(matrix)
    }
}

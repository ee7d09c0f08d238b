//! Predictions with one column a class, looked up by label and never by position.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::Label;
use super::cells::Cells;
use crate::error::{Result, ensure, error};
use crate::order::{order_of, sorted_by};

/// How far a row of probabilities may be from summing to 1. It allows for `f32` arithmetic.
const SUM_TOLERANCE: f64 = 1e-4;

#[derive(Clone)]
pub(super) struct PerClass<Y> {
    /// Ascending.
    pub(super) classes: Arc<[Y]>,
    pub(super) cells: Cells,
    /// Kept so that the fold loop, which also serves unordered targets, can merge class lists.
    order: fn(&Y, &Y) -> Ordering,
}

impl<Y: Label> PerClass<Y> {
    fn new(classes: Vec<Y>, values: Array2<f64>) -> Result<Self> {
        let (count, columns) = (classes.len(), values.ncols());
        ensure!(
            count == columns && count > 0,
            InvalidOutput,
            "there are {count} classes but {columns} columns; give one column for each class, and at least one"
        );
        let order = order_of(count, &|a, b| classes[a].cmp(&classes[b]));
        let sorted: Arc<[Y]> = order.iter().map(|&column| classes[column].clone()).collect();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(error!(InvalidOutput, "class {:?} is listed twice; give each class one column", pair[0]));
        }
        let values = if order.is_sorted() { values } else { in_columns(&values, &order) };
        Ok(Self { classes: sorted, cells: Cells::Dense(values), order: Y::cmp })
    }
}

fn in_columns(values: &Array2<f64>, order: &[usize]) -> Array2<f64> {
    values.select(Axis(1), order)
}

impl<Y> PerClass<Y> {
    /// `None` for a class that training never saw.
    pub(super) fn column_of(&self, class: &Y) -> Option<usize> {
        self.classes.binary_search_by(|known| (self.order)(known, class)).ok()
    }

    fn column<C: ?Sized>(&self, class: &C, unseen: f64) -> Array1<f64>
    where
        Y: PartialEq<C>,
    {
        match self.classes.iter().position(|known| known == class) {
            Some(column) => self.cells.column(column),
            None => Array1::from_elem(self.rows(), unseen),
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.cells.dim().0
    }

    fn with_cells(&self, cells: Cells) -> Self {
        Self { classes: self.classes.clone(), cells, order: self.order }
    }

    /// Stacks the parts' rows, over the union of their classes. Only probabilities are ever sparse.
    fn stack(parts: &[&Self], unseen: f64) -> Option<Self>
    where
        Y: Clone,
    {
        let order = parts.first()?.order;
        let mut classes: Vec<&Y> = parts[0].classes.iter().collect();
        for pair in parts.windows(2).filter(|pair| !Arc::ptr_eq(&pair[0].classes, &pair[1].classes)) {
            // The stable sort merges the two ascending runs.
            classes.extend(pair[1].classes.iter());
            classes = sorted_by(&classes, &|a, b| order(a, b));
            classes.dedup_by(|a, b| order(a, b).is_eq());
        }
        let place = |part: usize, column: usize| match parts[part].classes.len() == classes.len() {
            true => column,
            false => classes.partition_point(|known| order(known, &parts[part].classes[column]).is_lt()),
        };
        let cells = Cells::stack(&Vec::from_iter(parts.iter().map(|part| &part.cells)), classes.len(), &place, unseen);
        Some(Self { classes: classes.into_iter().cloned().collect(), cells, order })
    }
}

impl<Y: fmt::Debug> fmt::Debug for PerClass<Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cells {
            Cells::Dense(values) => write!(f, "{:?}: {values}", self.classes),
            Cells::Sparse(sparse) => write!(f, "{:?}: {sparse:?}", self.classes),
        }
    }
}

impl<Y: PartialEq> PartialEq for PerClass<Y> {
    fn eq(&self, other: &Self) -> bool {
        self.classes == other.classes && self.cells == other.cells
    }
}

/// What both kinds of table offer. `$unseen` is the value for a class that training never saw.
macro_rules! per_class_methods {
    ($table:ident, $unseen:expr, $unseen_doc:literal) => {
        impl<Y> $table<Y> {
            /// The classes that training saw, in ascending order.
            pub fn classes(&self) -> &[Y] {
                &self.0.classes
            }

            /// One row a prediction, and one column for each of [`classes`](Self::classes).
            pub fn values(&self) -> ArrayView2<'_, f64> {
                self.0.cells.view()
            }

            pub(crate) fn cells(&self) -> &Cells {
                &self.0.cells
            }

            #[doc = concat!("One class's column; ", $unseen_doc, " for a class that training never saw.")]
            pub fn of<C: ?Sized>(&self, class: &C) -> Array1<f64>
            where
                Y: PartialEq<C>,
            {
                self.0.column(class, $unseen)
            }

            pub(super) fn select(&self, rows: &[usize]) -> Self {
                Self(self.0.with_cells(self.0.cells.select(rows)))
            }

            /// `None` if any part is missing.
            pub(super) fn stack<'a>(parts: impl Iterator<Item = Option<&'a Self>>) -> Option<Self>
            where
                Y: Clone + 'a,
            {
                let parts: Option<Vec<_>> = parts.map(|part| part.map(|part| &part.0)).collect();
                PerClass::stack(&parts?, $unseen).map(Self)
            }
        }
    };
}

/// Each class's probability for each row.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let probabilities = Probabilities::new(["dog", "cat"], array![[0.9, 0.1], [0.2, 0.8]])?;
/// assert_eq!(probabilities.of(&"cat"), array![0.1, 0.8]);
/// assert_eq!(probabilities.of(&"owl"), array![0.0, 0.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Probabilities<Y>(pub(super) PerClass<Y>);

per_class_methods!(Probabilities, 0.0, "zeros");

impl<Y> Probabilities<Y> {
    /// The same table in little memory, if it is mostly zeros or its rows repeat.
    pub(super) fn compacted(&self) -> Option<Self> {
        self.0.cells.compacted().map(|cells| Self(self.0.with_cells(cells)))
    }
}

impl<Y: Label> Probabilities<Y> {
    /// Labels the columns of `values`. The classes may come in any order.
    ///
    /// # Errors
    /// If the classes are not distinct and one a column, or a row is not a distribution: values
    /// that are not negative, and sum to 1 within 1e-4.
    pub fn new(classes: impl IntoIterator<Item = Y>, values: Array2<f64>) -> Result<Self> {
        let table = PerClass::new(classes.into_iter().collect(), values)?;
        for (row, values) in table.cells.view().rows().into_iter().enumerate() {
            if !(values.iter().all(|&value| value >= 0.0) && (values.sum() - 1.0).abs() <= SUM_TOLERANCE) {
                let error = error!(InvalidOutput, "the probabilities are {values}; they must lie in 0..1 and sum to 1");
                return Err(error.in_row(row));
            }
        }
        Ok(Self(table))
    }

    /// From classes that are ascending and rows that are distributions, as a built-in model has.
    pub(crate) fn trusted(classes: Arc<[Y]>, values: Array2<f64>) -> Self {
        debug_assert!(classes.is_sorted() && classes.len() == values.ncols());
        Self(PerClass { classes, cells: Cells::Dense(values), order: Y::cmp })
    }

    /// Each row's most probable class. In a perfect tie the smallest label wins.
    pub fn most_probable(&self) -> Array1<Y> {
        let best = |row| self.0.cells.row(row).fold((0, 0.0), |best, cell| if cell.1 > best.1 { cell } else { best });
        (0..self.0.rows()).map(|row| self.0.classes[best(row).0].clone()).collect()
    }
}

/// A model's raw score for each class and row, such as an SVM's margin. Higher means more likely;
/// only the order matters.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let scores = DecisionScores::binary("ham", "spam", [2.5, -1.0])?;
/// assert_eq!(scores.of(&"ham"), array![-2.5, 1.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct DecisionScores<Y>(pub(super) PerClass<Y>);

per_class_methods!(DecisionScores, f64::MIN, "the lowest finite number");

impl<Y: Label> DecisionScores<Y> {
    /// Labels the columns of `values`. The classes may come in any order.
    ///
    /// # Errors
    /// If the classes are not distinct and one a column, or a score is not finite.
    pub fn new(classes: impl IntoIterator<Item = Y>, values: Array2<f64>) -> Result<Self> {
        if let Some(((row, _), value)) = values.indexed_iter().find(|(_, value)| !value.is_finite()) {
            return Err(error!(InvalidOutput, "a decision score is {value}; it must be a finite number").in_row(row));
        }
        PerClass::new(classes.into_iter().collect(), values).map(Self)
    }

    /// From one score a row, which rises toward the `positive` class.
    ///
    /// # Errors
    /// If the two classes are the same, or a score is not finite.
    pub fn binary(negative: Y, positive: Y, scores: impl IntoIterator<Item = f64>) -> Result<Self> {
        let pairs: Vec<[f64; 2]> = scores.into_iter().map(|score| [-score, score]).collect();
        Self::new([negative, positive], pairs.into())
    }
}

//! The numbers in a table with one column a class: all of them, or just those that are not 0.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ndarray::{Array1, Array2, ArrayView2};

#[derive(Debug, Clone)]
pub(crate) enum Cells {
    Dense(Array2<f64>),
    Sparse(Arc<Sparse>),
}

#[derive(Debug, Clone)]
pub(crate) struct Sparse {
    width: usize,
    /// Each row's stretch of `cells`. A row that equals the one before shares its stretch.
    rows: Vec<Range<usize>>,
    /// Columns and values, by ascending column within a row.
    cells: Vec<(usize, f64)>,
    /// Made only for a caller who asks for the whole array.
    dense: OnceLock<Array2<f64>>,
}

impl Sparse {
    fn new(width: usize) -> Self {
        Self { width, rows: Vec::new(), cells: Vec::new(), dense: OnceLock::new() }
    }

    /// Adds a row, from cells in ascending order of column.
    fn push(&mut self, cells: impl Iterator<Item = (usize, f64)>) {
        let start = self.cells.len();
        cells.filter(|&(_, value)| value != 0.0).for_each(|cell| self.cells.push(cell));
        let twin = self.rows.last().filter(|&last| self.cells[last.clone()] == self.cells[start..]).cloned();
        if twin.is_some() {
            self.cells.truncate(start);
        }
        self.rows.push(twin.unwrap_or(start..self.cells.len()));
    }

    fn row(&self, row: usize) -> &[(usize, f64)] {
        &self.cells[self.rows[row].clone()]
    }
}

impl Cells {
    /// One table after another, `width` wide. `place` takes a part and its column to the whole's; the rest are `unseen`.
    pub(super) fn stack(parts: &[&Self], width: usize, place: &dyn Fn(usize, usize) -> usize, unseen: f64) -> Self {
        let rows = parts.iter().enumerate().flat_map(|(index, part)| {
            (0..part.dim().0).map(move |row| part.row(row).map(move |(column, value)| (place(index, column), value)))
        });
        if parts.iter().any(|part| matches!(part, Self::Sparse(_))) {
            let mut sparse = Sparse::new(width);
            rows.for_each(|row| sparse.push(row));
            return Self::Sparse(Arc::new(sparse));
        }
        let mut values = Array2::from_elem((parts.iter().map(|part| part.dim().0).sum(), width), unseen);
        rows.enumerate().for_each(|(row, cells)| cells.for_each(|(column, value)| values[[row, column]] = value));
        Self::Dense(values)
    }

    /// The numbers of rows and of columns.
    pub(crate) fn dim(&self) -> (usize, usize) {
        match self {
            Self::Dense(values) => values.dim(),
            Self::Sparse(sparse) => (sparse.rows.len(), sparse.width),
        }
    }

    #[inline]
    pub(crate) fn at(&self, row: usize, column: usize) -> f64 {
        match self {
            Self::Dense(values) => values[[row, column]],
            Self::Sparse(sparse) => {
                let cells = sparse.row(row);
                cells.binary_search_by_key(&column, |cell| cell.0).map_or(0.0, |place| cells[place].1)
            }
        }
    }

    /// A row's columns and values. Those that are left out are 0.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let (all, listed) = match self {
            Self::Dense(values) => (Some(values.row(row)), &[][..]),
            Self::Sparse(sparse) => (None, sparse.row(row)),
        };
        all.into_iter().flatten().copied().enumerate().chain(listed.iter().copied())
    }

    pub(crate) fn column(&self, column: usize) -> Array1<f64> {
        (0..self.dim().0).map(|row| self.at(row, column)).collect()
    }

    /// The squared distance from a row to one that is 1 in the true column, if there is one, and 0 elsewhere.
    #[inline]
    pub(crate) fn squared_error(&self, row: usize, true_column: Option<usize>) -> f64 {
        let others = self.row(row).filter(|&(column, _)| Some(column) != true_column);
        let shortfall = 1.0 - true_column.map_or(0.0, |column| self.at(row, column));
        others.map(|(_, value)| value * value).sum::<f64>() + shortfall * shortfall
    }

    pub(super) fn view(&self) -> ArrayView2<'_, f64> {
        let spread = || {
            let mut values = Array2::zeros(self.dim());
            (0..self.dim().0).for_each(|row| self.row(row).for_each(|(column, value)| values[[row, column]] = value));
            values
        };
        match self {
            Self::Dense(values) => values.view(),
            Self::Sparse(sparse) => sparse.dense.get_or_init(spread).view(),
        }
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Dense(values) => Self::Dense(super::Rows::select_rows(values, rows, None)),
            Self::Sparse(sparse) => {
                let rows = rows.iter().map(|&row| sparse.rows[row].clone()).collect();
                Self::Sparse(Arc::new(Sparse { rows, cells: sparse.cells.clone(), ..Sparse::new(sparse.width) }))
            }
        }
    }

    /// The same numbers, if they fit a quarter of the memory that they would take in full.
    pub(super) fn compacted(&self) -> Option<Self> {
        let (rows, width) = self.dim();
        let mut sparse = Sparse::new(width);
        for row in 0..rows {
            sparse.push(self.row(row));
            if size_of_val(&sparse.cells[..]) > rows * width * size_of::<f64>() / 4 {
                return None;
            }
        }
        sparse.cells.shrink_to_fit();
        Some(Self::Sparse(Arc::new(sparse)))
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        let covers = |one: &Self, other: &Self, row| one.row(row).all(|(column, value)| other.at(row, column) == value);
        self.dim() == other.dim() && (0..self.dim().0).all(|row| covers(self, other, row) && covers(other, self, row))
    }
}

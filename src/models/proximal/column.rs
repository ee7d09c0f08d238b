//! Products with one column.

use crate::models::vectors::{add_scaled, dot};

#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    /// Empty if there is a value for every row.
    pub(super) rows: &'a [u32],
    /// Just one if those of `rows` are all equal, as for a category or a rare word. Reading them is much of a pass.
    pub(super) values: &'a [f64],
}

impl Column<'_> {
    #[inline]
    pub(super) fn dot(self, by_row: &[f64]) -> f64 {
        match self.values {
            values if self.rows.is_empty() => dot(values, by_row),
            [value] => value * sum_in_lanes(self.rows, self.rows, |row, _| by_row[row]),
            values => sum_in_lanes(self.rows, values, |row, value| value * by_row[row]),
        }
    }

    #[inline]
    pub(super) fn add_to(self, by_row: &mut [f64], factor: f64) {
        if self.rows.is_empty() {
            add_scaled(by_row, factor, self.values);
        } else {
            self.for_each(|row, value| by_row[row] += factor * value);
        }
    }

    #[inline]
    pub(super) fn for_each(self, mut visit: impl FnMut(usize, f64)) {
        match *self.values {
            _ if self.rows.is_empty() => self.values.iter().enumerate().for_each(|(row, &value)| visit(row, value)),
            [value] => self.rows.iter().for_each(|&row| visit(row as usize, value)),
            _ => self.rows.iter().zip(self.values).for_each(|(&row, &value)| visit(row as usize, value)),
        }
    }

    /// The weighted sums of the values and of their squares.
    pub(super) fn moments(self, weights: &[f64]) -> (f64, f64) {
        if let [value] = self.values {
            let sum = self.dot(weights);
            return (sum, sum * value);
        }
        let (mut sum, mut squares) = (0.0, 0.0);
        self.for_each(|row, value| {
            let weighted = weights[row] * value;
            (sum, squares) = (sum + weighted, squares + weighted * value);
        });
        (sum, squares)
    }
}

/// With several sums, an addition need not wait for the last.
#[inline]
fn sum_in_lanes<T: Copy>(rows: &[u32], values: &[T], term: impl Fn(usize, T) -> f64) -> f64 {
    let ((rows, last_rows), (values, last_values)) = (rows.as_chunks::<4>(), values.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (rows, values) in rows.iter().zip(values) {
        (0..4).for_each(|lane| sums[lane] += term(rows[lane] as usize, values[lane]));
    }
    let last = last_rows.iter().zip(last_values).map(|(&row, &value)| term(row as usize, value));
    last.sum::<f64>() + (sums[0] + sums[1]) + (sums[2] + sums[3])
}

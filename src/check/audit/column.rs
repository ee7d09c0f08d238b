//! A column as digests, and as ranks.

use crate::check::ColumnValues;
use crate::data::Coded;
use crate::error::{Result, ensure};
use crate::order::order_of;
use crate::random::{digest_of, mix};

/// A key in the order of the numbers, with both zeros alike, and every NaN alike and last.
fn key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    match value {
        _ if value.is_nan() => u64::MAX,
        ..0.0 => !bits,
        _ => bits | 1 << 63,
    }
}

/// Adds a column to each row's digest. Among a million rows, two that differ share a digest about
/// once in forty million audits.
pub(super) fn mix_into(digests: &mut [u64], column: &ColumnValues) -> Result<()> {
    let (length, rows) = (column.len(), digests.len());
    ensure!(length == rows, InvalidData, "it has {length} values for {rows} rows; give one for each row");
    for (row, digest) in digests.iter_mut().enumerate() {
        let word = match column {
            ColumnValues::Numbers(values) => key(values[row]),
            ColumnValues::Texts(values) => digest_of(&values[row]),
        };
        *digest = mix(*digest, word);
    }
    Ok(())
}

/// Some rows of a column, in the order of their values.
pub(super) struct Ranked {
    /// `None` for texts.
    pub(super) numbers: Option<Vec<f64>>,
    /// Each row's rank among the distinct values.
    pub(super) codes: Vec<usize>,
    /// Each row's place in order, shared evenly among ties.
    pub(super) places: Vec<f64>,
    order: Vec<usize>,
}

impl Ranked {
    pub(super) fn new(column: &ColumnValues, rows: &[usize]) -> Self {
        let (numbers, codes) = match column {
            ColumnValues::Numbers(values) => {
                let numbers: Vec<f64> = rows.iter().map(|&row| values[row]).collect();
                let codes = Coded::new(&numbers.iter().map(|&value| key(value)).collect::<Vec<_>>()).codes;
                (Some(numbers), codes)
            }
            ColumnValues::Texts(values) => {
                (None, Coded::new(&rows.iter().map(|&row| &values[row]).collect::<Vec<_>>()).codes)
            }
        };
        let order = order_of(rows.len(), &|a, b| codes[a].cmp(&codes[b]));
        let (mut places, mut before) = (vec![0.0; rows.len()], 0);
        for tied in order.chunk_by(|&row, &next| codes[row] == codes[next]) {
            tied.iter().for_each(|&row| places[row] = before as f64 + tied.len() as f64 / 2.0);
            before += tied.len();
        }
        Self { numbers, codes, places, order }
    }

    /// The rows that have each value, in ascending order of value.
    pub(super) fn blocks(&self) -> impl Iterator<Item = &[usize]> {
        self.order.chunk_by(|&row, &next| self.codes[row] == self.codes[next])
    }

    pub(super) fn distinct(&self) -> usize {
        self.order.last().map_or(0, |&row| self.codes[row] + 1)
    }

    /// Whether the values are distinct whole numbers that lie close together, as row numbers do.
    pub(super) fn is_counter(&self) -> bool {
        const WIDEST_MEAN_STEP: f64 = 10.0;
        let (Some(numbers), &[least, .., most]) = (&self.numbers, &self.order[..]) else { return false };
        self.distinct() == numbers.len()
            && numbers.iter().all(|value| value.fract() == 0.0)
            && numbers[most] - numbers[least] <= WIDEST_MEAN_STEP * numbers.len() as f64
    }
}

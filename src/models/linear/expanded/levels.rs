//! One-hot columns, whose moments are counts and sums by level.

use std::borrow::Cow;

use crate::data::RareRule;
use crate::models::algebra::Matrix;
use crate::models::linear::moments::{Column, Extent, Moments};
use crate::models::linear::sample::{BLOCK_ROWS, Sample};
use crate::order::sort_positions;

/// One input of categories.
pub(super) struct Field<'a> {
    pub(super) codes: &'a [u32],
    pub(super) count: usize,
    pub(super) rare_rule: Option<RareRule>,
    pub(super) is_scaled: bool,
}

/// The column that each of a field's levels has.
#[derive(Clone)]
pub(super) struct Coding {
    columns: Vec<Option<usize>>,
    pub(super) width: usize,
}

impl Field<'_> {
    /// A level that training lacks is a constant column, whose coefficient is 0.
    pub(super) fn unpooled(&self) -> Coding {
        Coding { columns: (0..self.count).map(Some).collect(), width: self.count }
    }

    #[inline]
    pub(super) fn column(&self, coding: &Coding, row: usize) -> Option<usize> {
        *coding.columns.get(self.codes[row] as usize)?
    }

    /// As the encoder learns it from these rows, which are in order of weight.
    fn pooled(&self, rare_rule: RareRule, sample: &Sample<'_>, rows: &[usize]) -> Coding {
        let mut totals = vec![0.0; self.count];
        rows.iter().for_each(|&row| totals[self.codes[row] as usize] += sample.weight(row));
        let (seen, totals): (Vec<usize>, Vec<f64>) = totals.into_iter().enumerate().filter(|it| it.1 > 0.0).unzip();
        let (common, rare) = rare_rule.divide(&totals);
        let shared = (!rare.is_empty()).then_some(common.len());
        let mut columns = vec![shared.filter(|_| rare_rule.unseen_is_rare); self.count];
        rare.iter().for_each(|&index| columns[seen[index]] = shared);
        common.iter().enumerate().for_each(|(column, &index)| columns[seen[index]] = Some(column));
        Coding { columns, width: common.len() + usize::from(shared.is_some()) }
    }
}

/// Each field's coding, learned from these rows.
pub(super) fn codings(sample: &Sample<'_>, fields: &[Field<'_>], rows: &[usize]) -> Vec<Coding> {
    // The encoder adds the weights in this order, and a tie between levels must fall as it does there.
    let mut rows = Cow::Borrowed(rows);
    if sample.has_weights() {
        sort_positions(rows.to_mut(), &|a, b| sample.weight(a).total_cmp(&sample.weight(b)));
    }
    fields
        .iter()
        .map(|field| field.rare_rule.map_or_else(|| field.unpooled(), |it| field.pooled(it, sample, &rows)))
        .collect()
}

pub(super) fn width(codings: &[Coding]) -> usize {
    codings.iter().map(|coding| coding.width).sum()
}

/// The moments of the sample's columns and its target, and then of the levels.
pub(super) fn moments(
    sample: &Sample<'_>,
    fields: &[Field<'_>],
    codings: &[Coding],
    rows: &[usize],
) -> Option<Moments> {
    let rows = sample.counted(rows.iter().copied());
    let mut moments = Moments::of(sample, &rows, Extent::Covariances)?;
    if fields.is_empty() {
        return Some(moments);
    }
    let dense = moments.columns.len();
    let size = dense + width(codings);
    // Sums of weights. A level's column has those with the dense columns and the earlier levels, and its own.
    let (mut sums, mut total, mut ones) = (Matrix::zeros(size, size), 0.0, Vec::with_capacity(fields.len()));
    for rows in rows.chunks(BLOCK_ROWS) {
        let mut block = sample.block(rows);
        for (position, &row) in rows.iter().enumerate() {
            let (weight, centred) = (sample.weight(row), &mut block.col_as_slice_mut(position)[..dense]);
            for (value, column) in centred.iter_mut().zip(&moments.columns) {
                *value = weight * (*value / column.unit - column.origin - column.offset);
            }
            total += weight;
            ones.clear();
            let mut start = dense;
            for (field, coding) in fields.iter().zip(codings) {
                if let Some(column) = field.column(coding, row) {
                    ones.push(start + column);
                    let sums = sums.col_as_slice_mut(start + column);
                    sums.iter_mut().zip(&*centred).for_each(|(sum, value)| *sum += value);
                    ones.iter().for_each(|&one| sums[one] += weight);
                }
                start += coding.width;
            }
        }
    }

    // The total was summed as each level's weight was, so a level that every row has is exactly constant.
    let shares: Vec<f64> = (0..size).map(|level| sums[(level, level)] / total).collect();
    for column in 0..size {
        for row in column..size {
            sums[(row, column)] = match row < dense {
                true => moments.covariances[(row, column)],
                false => sums[(column, row)] / total - shares[row] * shares[column],
            };
        }
    }
    let level = |&share: &f64| Column { unit: 1.0, origin: share, offset: 0.0, variance: share * (1.0 - share) };
    moments.columns.extend(shares[dense..].iter().map(level));
    Some(Moments { covariances: sums, ..moments })
}

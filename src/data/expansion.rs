//! What imputing, scaling and one-hot coding make of some rows, described and not yet written out.
//!
//! Each is a fixed expansion of a row (its values, its gaps, its levels), followed by a small map that is learned
//! from the training rows. A model that can learn that map itself needs one look at the rows for all the folds.

#![cfg_attr(not(feature = "models"), expect(dead_code, reason = "only the linear models read what is left to learn"))]

use std::any::{Any, TypeId};
use std::sync::{Arc, OnceLock};

use ndarray::{Array2, s};

use super::Real;
use crate::order::sort_positions;

/// Blocks of columns, side by side.
pub(crate) struct Expansion {
    rows: usize,
    pub(crate) blocks: Vec<Block>,
    /// A matrix of the data set's type.
    written: OnceLock<Box<dyn Any + Send + Sync>>,
}

#[derive(Clone)]
pub(crate) struct Block {
    pub(crate) source: Source,
    /// Whether the columns are standardised at the end.
    pub(crate) is_scaled: bool,
}

#[derive(Clone)]
pub(crate) enum Source {
    Numbers {
        values: Arc<Array2<f64>>,
        /// What replaces a NaN.
        fill: Option<Fill>,
        /// Whether the steps work in `f32`.
        is_narrow: bool,
    },
    /// One-hot columns. A row whose code is not below `count` is 0 in all.
    Levels { codes: Arc<[u32]>, count: usize, rare_rule: Option<RareRule> },
}

/// What an imputer learns from a column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fill {
    Mean,
    Median,
    MostFrequent,
    Constant(f64),
}

/// Which levels share a column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct RareRule {
    /// The most columns, the shared one included. At least 1.
    pub(crate) most: usize,
    pub(crate) min_count: usize,
    pub(crate) unseen_is_rare: bool,
}

impl RareRule {
    /// Given the weight of each level that training has, those that keep a column, ascending, and the rest.
    pub(crate) fn divide(self, totals: &[f64]) -> (Vec<usize>, Vec<usize>) {
        let mut common = Vec::from_iter(0..totals.len());
        if totals.len() <= self.most && self.min_count == 0 {
            return (common, Vec::new());
        }
        sort_positions(&mut common, &|a, b| totals[b].total_cmp(&totals[a]));
        let room = if totals.len() > self.most { self.most - 1 } else { totals.len() };
        let rare = common.split_off(common.partition_point(|&level| totals[level] >= self.min_count as f64).min(room));
        common.sort_unstable();
        (common, rare)
    }
}

impl Block {
    #[inline(never)]
    pub(crate) fn numbers<F: Real>(x: &Array2<F>, fill: Option<Fill>) -> Self {
        let (values, is_narrow) = (Arc::new(x.mapv(F::widen)), size_of::<F>() < size_of::<f64>());
        Self { source: Source::Numbers { values, fill, is_narrow }, is_scaled: false }
    }

    /// `count` fits a `u32`, since that many columns fit in memory or are no more than the rows of a split.
    pub(crate) fn levels(codes: impl Iterator<Item = usize>, count: usize, rare_rule: Option<RareRule>) -> Self {
        Self {
            source: Source::Levels { codes: codes.map(|code| code as u32).collect(), count, rare_rule },
            is_scaled: false,
        }
    }

    pub(crate) fn scaled(self) -> Self {
        Self { is_scaled: true, ..self }
    }

    /// The most columns that it makes.
    pub(crate) fn width(&self) -> usize {
        match &self.source {
            Source::Numbers { values, .. } => values.ncols(),
            Source::Levels { count, rare_rule, .. } => rare_rule.map_or(*count, |rare_rule| rare_rule.most.min(*count)),
        }
    }
}

impl Expansion {
    pub(crate) fn new(rows: usize, blocks: Vec<Block>) -> Self {
        Self { rows, blocks, written: OnceLock::new() }
    }

    pub(crate) fn width(&self) -> usize {
        self.blocks.iter().map(Block::width).sum()
    }

    /// The most values of a row that are not 0.
    #[cfg(all(feature = "sparse", feature = "models"))]
    pub(crate) fn entries_a_row(&self) -> usize {
        self.blocks.iter().map(|block| if let Source::Levels { .. } = block.source { 1 } else { block.width() }).sum()
    }

    /// The columns, without whatever is left to learn. `X` is a matrix of floats, dense or sparse.
    pub(super) fn written_out<X: Any>(this: &dyn Any) -> &X {
        let this: &Self = this.downcast_ref().expect("it came with this function");
        this.written_as(TypeId::of::<X>()).downcast_ref().expect("only a matrix is expanded")
    }

    fn written_as(&self, kind: TypeId) -> &dyn Any {
        &**self.written.get_or_init(|| match kind {
            _ if kind == TypeId::of::<Array2<f32>>() => Box::new(self.matrix().mapv(f32::narrow)),
            #[cfg(feature = "sparse")]
            _ if kind == TypeId::of::<sprs::CsMat<f64>>() => Box::new(self.sparse_matrix()),
            _ => Box::new(self.matrix()),
        })
    }

    #[cfg(feature = "sparse")]
    fn sparse_matrix(&self) -> sprs::CsMat<f64> {
        let mut matrix = super::SparseRows::new(self.rows, 0);
        for row in 0..self.rows {
            self.blocks.iter().fold(0, |start, block| {
                match &block.source {
                    Source::Numbers { values, .. } => {
                        (start..).zip(values.row(row)).for_each(|(at, &it)| matrix.push(at, it))
                    }
                    Source::Levels { codes, .. } if codes[row] as usize >= block.width() => {}
                    Source::Levels { codes, .. } => matrix.push(start + codes[row] as usize, 1.0),
                }
                start + block.width()
            });
            matrix.end_row();
        }
        matrix.finish(self.width())
    }

    pub(crate) fn matrix(&self) -> Array2<f64> {
        let (mut matrix, mut start) = (Array2::zeros((self.rows, self.width())), 0);
        for block in &self.blocks {
            let (width, mut columns) = (block.width(), matrix.slice_mut(s![.., start..start + block.width()]));
            match &block.source {
                Source::Numbers { values, .. } => columns.assign(values),
                Source::Levels { codes, .. } => {
                    let ones = codes.iter().map(|&code| code as usize).enumerate().filter(|&(_, code)| code < width);
                    ones.for_each(|(row, code)| columns[[row, code]] = 1.0);
                }
            }
            start += width;
        }
        matrix
    }
}

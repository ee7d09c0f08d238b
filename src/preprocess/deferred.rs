//! Leaving steps to the model, column by column.

use std::any::Any;

use ndarray::Array2;

use crate::data::{Block, Dataset, Real};
use crate::estimator::Scaling;
use crate::limits::ensure_fits;

/// `Transformer::defer` for a step whose output these blocks describe. If it is too large, the plain fit says so.
pub(super) fn by_column<X, F: Real, Y>(
    data: &Dataset<X, Y>,
    blocks: Vec<Block>,
) -> Option<(Dataset<Array2<F>, Y>, Scaling)> {
    ensure_fits::<F>(&[data.len(), blocks.iter().map(Block::width).sum()], "", "").ok()?;
    Some((data.with_features(Array2::zeros((data.len(), 0))).ok()?.expanding(blocks), Scaling::ByColumn))
}

/// Features, with what is pending on them, as blocks. `None` unless they are a dense matrix.
pub(super) fn blocks_of<Z: Any, Y>(data: &Dataset<Z, Y>, pending: Scaling) -> Option<Vec<Block>> {
    if let Some(expansion) = data.expansion() {
        return Some(expansion.blocks.clone());
    }
    let x: &dyn Any = data.x();
    let block = match x.downcast_ref::<Array2<f64>>() {
        Some(x) => Block::numbers(x, None),
        None => Block::numbers(x.downcast_ref::<Array2<f32>>()?, None),
    };
    match pending {
        Scaling::None => Some(vec![block]),
        Scaling::Standard | Scaling::StandardRounded => Some(vec![block.scaled()]),
        Scaling::ByColumn => None,
    }
}

//! Maps from a classifier's output for one class to that class's probability.

use crate::stats::{Case, LogisticLine};

#[derive(Debug, Clone, PartialEq)]
pub(in crate::compose) enum Curve {
    Sigmoid(LogisticLine),
    /// At least one output and its probability, ascending. It is straight between them, and flat beyond.
    Knots(Vec<[f64; 2]>),
}

impl Curve {
    /// Platt's method. Its targets stop short of 0 and 1 by Laplace's rule, so that separated classes have a fit.
    pub(super) fn sigmoid(mut cases: Vec<Case>) -> Self {
        let weight_of = |y: f64| cases.iter().filter(|case| case.y == y).map(|case| case.weight).sum::<f64>();
        let (low, high) = (1.0 / (weight_of(0.0) + 2.0), 1.0 - 1.0 / (weight_of(1.0) + 2.0));
        cases.iter_mut().for_each(|case| case.y = if case.y == 0.0 { low } else { high });
        Self::Sigmoid(LogisticLine::fit(&cases))
    }

    /// The rising curve of least squared error, by pooling adjacent violators.
    pub(super) fn isotonic(mut cases: Vec<Case>) -> Self {
        struct Block {
            ends: [f64; 2],
            positive: f64,
            weight: f64,
        }
        cases.sort_by(|one, other| one.x.total_cmp(&other.x));
        let mut blocks: Vec<Block> = Vec::new();
        for tied in cases.chunk_by(|one, other| one.x == other.x) {
            let (positive, weight) =
                (tied.iter().map(|it| it.weight * it.y).sum(), tied.iter().map(|it| it.weight).sum());
            let mut block = Block { ends: [tied[0].x; 2], positive, weight };
            while let Some(last) = blocks.pop_if(|last| last.positive / last.weight >= block.positive / block.weight) {
                let ends = [last.ends[0], block.ends[1]];
                block = Block { ends, positive: last.positive + block.positive, weight: last.weight + block.weight };
            }
            blocks.push(block);
        }
        let mut knots: Vec<_> = blocks.iter().flat_map(|it| it.ends.map(|x| [x, it.positive / it.weight])).collect();
        knots.dedup();
        Self::Knots(knots)
    }

    pub(super) fn probability(&self, output: f64) -> f64 {
        match self {
            Self::Sigmoid(line) => line.probability(output),
            Self::Knots(knots) => {
                let above = knots.partition_point(|knot| knot[0] <= output);
                let ([left, low], [right, high]) = (knots[above.saturating_sub(1)], knots[above.min(knots.len() - 1)]);
                // Halved, so that no difference overflows.
                let span = right / 2.0 - left / 2.0;
                if span == 0.0 { low } else { (low + (high - low) * ((output / 2.0 - left / 2.0) / span)).min(high) }
            }
        }
    }
}

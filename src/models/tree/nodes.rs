//! The shape of a fitted tree: a flat list, so that cloning and dropping need no recursion.

use ndarray::ArrayView2;

use crate::data::{Real, ensure_finite_matrix, ensure_no_infinity, ensure_width};
use crate::error::Result;

/// Rows whose value is at most the threshold go left.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Branch {
    pub(super) column: usize,
    pub(super) threshold: f64,
    pub(super) gaps_go_left: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Node {
    pub(super) branch: Option<Branch>,
    /// The left child is the next node.
    right: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Tree {
    /// Each node, then its left subtree, then its right one.
    pub(super) nodes: Vec<Node>,
    /// The total gain of each column's splits.
    pub(super) gains: Vec<f64>,
    /// False for a tree from a file that does not say where gaps go.
    pub(super) takes_gaps: bool,
    depth: usize,
}

impl Tree {
    pub(super) fn new(columns: usize) -> Self {
        Self { nodes: Vec::new(), gains: vec![0.0; columns], takes_gaps: true, depth: 0 }
    }

    /// Adds the next node and gives its index. A parent's last child is its right one.
    pub(super) fn push_leaf(&mut self, parent: Option<usize>, depth: usize) -> usize {
        let index = self.nodes.len();
        if let Some(parent) = parent {
            self.nodes[parent].right = index;
        }
        self.nodes.push(Node { branch: None, right: index });
        self.depth = self.depth.max(depth);
        index
    }

    pub(super) fn split_last(&mut self, branch: Branch, gain: f64) {
        let last = self.nodes.len() - 1;
        self.nodes[last].branch = Some(branch);
        self.gains[branch.column] += gain;
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn leaves(&self) -> usize {
        self.nodes.len().div_ceil(2)
    }

    pub(super) fn importances(&self) -> Vec<f64> {
        let total: f64 = self.gains.iter().sum();
        self.gains.iter().map(|gain| if total > 0.0 { gain / total } else { 0.0 }).collect()
    }

    /// The leaf that each row falls in.
    pub(super) fn leaves_of<F: Real>(&self, x: ArrayView2<'_, F>) -> Result<Vec<usize>> {
        ensure_width(x.ncols(), self.gains.len())?;
        if self.takes_gaps { ensure_no_infinity(x) } else { ensure_finite_matrix(x) }?;
        let mut nodes = vec![0; x.nrows()];
        self.descend(x, &mut nodes, usize::MAX);
        Ok(nodes)
    }

    /// Moves each row down from its node by at most this many levels.
    pub(super) fn descend<F: Real>(&self, x: ArrayView2<'_, F>, nodes: &mut [usize], levels: usize) {
        for (row, index) in x.rows().into_iter().zip(nodes) {
            for _ in 0..levels {
                let Node { branch: Some(branch), right } = self.nodes[*index] else { break };
                let value = row[branch.column].widen();
                *index =
                    if value <= branch.threshold || value.is_nan() && branch.gaps_go_left { *index + 1 } else { right };
            }
        }
    }
}

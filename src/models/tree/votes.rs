//! Each node's class shares, and the class that wins there.

use super::TIE;

/// Only the classes that reach a node are listed, so that many classes take little room.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Votes {
    /// Classes and their shares: node after node, and by ascending class within one.
    pub(super) shares: Vec<(usize, f64)>,
    pub(super) nodes: Vec<Vote>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Vote {
    pub(super) shares_end: usize,
    pub(super) parent: Option<usize>,
    pub(super) winner: usize,
}

impl Votes {
    /// Adds the next node, from at least one class, in ascending order.
    pub(super) fn push(&mut self, shares: impl Iterator<Item = (usize, f64)>, parent: Option<usize>) {
        let node = self.nodes.len();
        self.shares.extend(shares);
        self.nodes.push(Vote { shares_end: self.shares.len(), parent, winner: 0 });
        self.nodes[node].winner = self.elect(node);
    }

    pub(super) fn shares(&self, node: usize) -> &[(usize, f64)] {
        let start = node.checked_sub(1).map_or(0, |before| self.nodes[before].shares_end);
        &self.shares[start..self.nodes[node].shares_end]
    }

    pub(super) fn winner(&self, node: usize) -> usize {
        self.nodes[node].winner
    }

    /// A tie goes to whichever of the tied classes leads in the nearest ancestor where one does.
    fn elect(&self, node: usize) -> usize {
        let mut tied: Vec<usize> = self.shares(node).iter().map(|&(class, _)| class).collect();
        let mut judge = Some(node);
        while let Some(node) = judge.filter(|_| tied.len() > 1) {
            let shares = self.shares(node);
            let share = |class: &usize| shares[shares.partition_point(|(listed, _)| listed < class)].1;
            let most = tied.iter().map(share).fold(0.0, f64::max);
            tied.retain(|class| share(class) >= most * (1.0 - TIE));
            judge = self.nodes[node].parent;
        }
        tied[0]
    }
}

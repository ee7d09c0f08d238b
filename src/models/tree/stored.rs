//! The stored forms of trees.
//!
//! Nodes are listed with each branch before its left subtree, and that before its right. The order
//! alone gives the shape, so no file can describe a cycle.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::classifier::ClassVotes;
use super::nodes::{Branch, Node, Tree};
use super::sharing::Fitted;
use super::votes::{Vote, Votes};
use super::{Impurity, TIE, TreeClassifierModel, TreeRegressorModel};
use crate::data::{ColumnNames, Label, Real};
use crate::error::{Result, ensure, error};
use crate::pipeline::WithClosures;
use crate::stored::{
    Widths, ensure_amounts, ensure_ascending, ensure_below, ensure_length, ensure_numbers, ensure_shares, stored,
    stored_variants,
};

stored_variants!(Impurity: Gini, Entropy);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum StoredNode {
    Leaf,
    Branch { column: usize, threshold: f64 },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Shape {
    columns: usize,
    column_names: Option<ColumnNames>,
    gains: Vec<f64>,
    nodes: Vec<StoredNode>,
}

impl Shape {
    fn of<Outputs>(fitted: &Fitted<Outputs>) -> Self {
        let Tree { nodes, gains, .. } = &fitted.tree;
        let stored = |node: &Node| match node.branch {
            None => StoredNode::Leaf,
            Some(Branch { column, threshold, .. }) => StoredNode::Branch { column, threshold },
        };
        let (column_names, nodes) = (fitted.column_names.clone(), nodes.iter().map(stored).collect());
        Self { columns: gains.len(), column_names, gains: gains.clone(), nodes }
    }

    /// The tree, and each node's parent. Version 1 has no `gaps_go_left`.
    fn load(&self, gaps_go_left: Option<Vec<bool>>) -> Result<(Tree, Vec<Option<usize>>)> {
        ensure_length("gains", &self.gains, self.columns)?;
        ensure_amounts("gains", &self.gains)?;
        self.column_names.iter().try_for_each(|names| ensure_length("column_names", names, self.columns))?;
        gaps_go_left.iter().try_for_each(|sides| ensure_length("gaps_go_left", sides, self.nodes.len()))?;
        let (mut tree, mut parents) = (Tree::new(self.columns), Vec::new());
        tree.takes_gaps = gaps_go_left.is_some();
        // The parent and depth of each node that is still owed.
        let mut owed = vec![(None, 0)];
        for node in &self.nodes {
            let (parent, depth) = owed.pop().ok_or_else(|| error!(Storage, "`nodes` goes on past the last leaf"))?;
            let index = tree.push_leaf(parent, depth);
            parents.push(parent);
            if let StoredNode::Branch { column, threshold } = *node {
                ensure_below("column", [column], self.columns)?;
                ensure_numbers("threshold", &[threshold])?;
                let gaps_go_left = gaps_go_left.as_ref().is_some_and(|sides| sides[index]);
                tree.split_last(Branch { column, threshold, gaps_go_left }, 0.0);
                owed.extend([(Some(index), depth + 1); 2]);
            }
        }
        ensure!(owed.is_empty(), Storage, "`nodes` ends before the last leaf");
        tree.gains.clone_from(&self.gains);
        Ok((tree, parents))
    }
}

/// One for each node.
fn gap_sides(tree: &Tree) -> Option<Vec<bool>> {
    tree.takes_gaps.then(|| tree.nodes.iter().map(|node| node.branch.is_some_and(|it| it.gaps_go_left)).collect())
}

stored! {
    TreeRegressorModel<Y: Real>;
    save |this| {
        shape: Shape = Shape::of(&this.0),
        means: Vec<f64> = this.0.outputs.iter().map(|mean| mean.widen()).collect();
        gaps_go_left: Option<Vec<bool>> = gap_sides(&this.0.tree) => None,
    }
    load {
        let outputs: Vec<Y> = means.into_iter().map(Y::narrow).collect();
        ensure_length("means", &outputs, shape.nodes.len())?;
        ensure_numbers("means", &outputs.iter().map(|mean| mean.widen()).collect::<Vec<_>>())?;
        Ok(Self(Fitted { tree: shape.load(gaps_go_left)?.0, outputs, column_names: shape.column_names }))
    }
    widths |this| Widths::of_model(this.0.tree.gains.len())
}

/// The position of a node's winner among the classes, and that of each class in it, with its share.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredVote {
    winner: usize,
    shares: Vec<(usize, f64)>,
}

impl Votes {
    fn stored(&self) -> Vec<StoredVote> {
        let stored = |node| StoredVote { winner: self.winner(node), shares: self.shares(node).to_vec() };
        (0..self.nodes.len()).map(stored).collect()
    }

    fn load(stored: Vec<StoredVote>, parents: Vec<Option<usize>>, classes: usize) -> Result<Self> {
        ensure_length("votes", &stored, parents.len())?;
        let mut votes = Self::default();
        for (StoredVote { winner, shares }, parent) in stored.into_iter().zip(parents) {
            let (present, amounts): (Vec<usize>, Vec<f64>) = shares.iter().copied().unzip();
            ensure_ascending("shares", &present)?;
            ensure_below("shares", present, classes)?;
            ensure_shares("shares", &amounts)?;
            let most = amounts.into_iter().fold(0.0, f64::max);
            let leads = shares.iter().any(|&(class, share)| class == winner && share >= most * (1.0 - TIE));
            ensure!(leads, Storage, "a `winner` is {winner}, which is not the class with the largest share");
            votes.shares.extend(shares);
            votes.nodes.push(Vote { shares_end: votes.shares.len(), parent, winner });
        }
        Ok(votes)
    }
}

stored! {
    TreeClassifierModel<Y: Label> holding Y;
    save |this| {
        classes: Arc<[Y]> = this.0.outputs.classes,
        shape: Shape = Shape::of(&this.0),
        votes: Vec<StoredVote> = this.0.outputs.votes.stored();
        gaps_go_left: Option<Vec<bool>> = gap_sides(&this.0.tree) => None,
    }
    load {
        ensure_ascending("classes", classes.iter())?;
        let (tree, parents) = shape.load(gaps_go_left)?;
        let outputs = ClassVotes { votes: Votes::load(votes, parents, classes.len())?, classes };
        Ok(Self(Fitted { tree, outputs, column_names: shape.column_names }))
    }
    widths |this| Widths::of_model(this.0.tree.gains.len())
}

impl<S, Y> WithClosures<S> for TreeClassifierModel<Y> {}
impl<S, Y> WithClosures<S> for TreeRegressorModel<Y> {}

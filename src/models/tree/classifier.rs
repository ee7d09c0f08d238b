//! A decision tree that predicts a class.

use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::class_impurity::{Impurity, grow_classes};
use super::grow::{Limits, Sample};
use super::methods::{bag_method, estimator_methods, limit_methods, shape_methods};
use super::nodes::Tree;
use super::sharing::{self, Fitted, Grower};
use super::votes::Votes;
use crate::data::{Coded, Dataset, Label, Predictions, Probabilities, Real, Wants};
use crate::error::Result;
use crate::estimator::{Estimator, Fold, Folds, Model, Scaling};
use crate::limits::ensure_fits;

/// A decision tree for classes. Each node takes the split that lowers the weighted
/// [`Impurity`] most, until it is pure or a limit stops it.
///
/// A search over [`max_depth`](Self::max_depth) grows one tree a fold. After one sort, a fit takes
/// time in proportion to rows × columns × depth.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[1.0], [2.0], [6.0], [7.0], [7.0]], ["low", "low", "high", "high", "low"])?;
/// let model = TreeClassifier::new().max_depth(1).fit(&data)?;
/// assert_eq!(model.predict(&array![[3.9], [4.1]])?, array!["low", "high"]);
/// assert_eq!(model.predict_proba(&array![[4.1]])?.of(&"high")[0], 2.0 / 3.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Gaps
/// A NaN is a gap. Each split tries the gaps on either side, and alone. Where a node's training rows had none in
/// its column, they follow the heavier side.
///
/// # Ties
/// Unless [`columns_per_split`](Self::columns_per_split) is set nothing is random, and neither the order of the rows nor the names of the labels decide a split.
///
/// - Gains within 1e-11 of the node's scale are tied. The split that divides the weight most evenly
///   wins, then the first column, then the lowest threshold.
/// - A threshold lies halfway between two training values. A value on it goes with the lower one.
/// - Of the classes tied in a leaf, the one that leads in the nearest ancestor is predicted. Only
///   if they are tied up to the root does the smallest label win.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "DecisionTreeClassifier")]
pub struct TreeClassifier {
    limits: Limits,
    impurity: Impurity,
}

impl TreeClassifier {
    /// A tree of any depth, split by Gini impurity.
    pub fn new() -> Self {
        Self::default()
    }

    limit_methods!();
    bag_method!(TreeClassifierModel, Label);

    /// Splits by this measure. The default is [`Impurity::Gini`].
    #[must_use]
    #[doc(alias = "criterion")]
    pub fn impurity(mut self, impurity: Impurity) -> Self {
        self.impurity = impurity;
        self
    }
}

/// A fitted [`TreeClassifier`]. Its probabilities are the classes' shares of a leaf's weight.
///
/// ```
/// # use foldwise::prelude::*;
/// let model = TreeClassifier::new().max_depth(2).fit(&foldwise::datasets::iris())?;
/// assert_eq!((model.depth(), model.leaf_count()), (2, 3));
/// assert_eq!(model.feature_importances()[..2], [0.0, 0.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct TreeClassifierModel<Y>(pub(super) Fitted<ClassVotes<Y>>);

impl<Y> TreeClassifierModel<Y> {
    shape_methods!();

    /// The classes that training saw, in ascending order.
    pub fn classes(&self) -> &[Y] {
        &self.0.outputs.classes
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct ClassVotes<Y> {
    pub(super) classes: Arc<[Y]>,
    pub(super) votes: Votes,
}

impl<Y: Label> ClassVotes<Y> {
    fn labels(&self, nodes: &[usize]) -> Array1<Y> {
        nodes.iter().map(|&node| self.classes[self.votes.winner(node)].clone()).collect()
    }

    fn probabilities(&self, nodes: &[usize]) -> Result<Probabilities<Y>> {
        let shape = [nodes.len(), self.classes.len()];
        ensure_fits::<f64>(&shape, "the probabilities", "predict fewer rows at a time, or merge classes")?;
        let mut values = Array2::zeros(shape);
        for (row, &node) in nodes.iter().enumerate() {
            self.votes.shares(node).iter().for_each(|&(class, share)| values[[row, class]] = share);
        }
        Ok(Probabilities::trusted(self.classes.clone(), values))
    }
}

impl<Y: Label> Grower<Y> for TreeClassifier {
    type Targets = Coded<Y>;
    type Outputs = ClassVotes<Y>;

    fn limits(&self) -> Limits {
        self.limits
    }

    fn targets(y: &[Y]) -> Result<Coded<Y>> {
        Ok(Coded::new(y))
    }

    fn grow(&self, sample: Sample<'_>, targets: &Coded<Y>, limits: Limits) -> (Tree, ClassVotes<Y>) {
        // A class that only held-out rows have must leave no trace.
        let mut is_seen = vec![false; targets.distinct.len()];
        sample.sorted.column(0).iter().for_each(|entry| is_seen[targets.codes[entry.row()]] = true);
        let seen: Vec<usize> = (0..is_seen.len()).filter(|&code| is_seen[code]).collect();
        let codes: Vec<usize> = targets.codes.iter().map(|code| seen.partition_point(|seen| seen < code)).collect();

        let (tree, votes) = grow_classes(sample, limits, self.impurity, &codes, seen.len());
        (tree, ClassVotes { classes: seen.iter().map(|&code| targets.distinct[code].clone()).collect(), votes })
    }

    fn predictions(outputs: &ClassVotes<Y>, nodes: &[usize], wants: Wants) -> Result<Predictions<Y>> {
        let columns = if wants.probabilities { outputs.classes.len() } else { 0 };
        Predictions::compactly(nodes.len(), columns, &|rows| {
            let nodes = &nodes[rows];
            let probabilities = wants.probabilities.then(|| outputs.probabilities(nodes)).transpose()?;
            Ok(Predictions::new(wants.labels.then(|| outputs.labels(nodes)), probabilities, None))
        })
    }
}

impl<F: Real, Y: Label> Estimator<Array2<F>, Y> for TreeClassifier {
    type Model = TreeClassifierModel<Y>;

    estimator_methods!(TreeClassifierModel);
}

impl<F: Real, Y: Label> Model<Array2<F>, Y> for TreeClassifierModel<Y> {
    #[inline(never)]
    fn predict(&self, x: &Array2<F>) -> Result<Array1<Y>> {
        Ok(self.0.outputs.labels(&self.0.tree.leaves_of(x.view())?))
    }

    #[inline(never)]
    fn predict_proba(&self, x: &Array2<F>) -> Result<Probabilities<Y>> {
        self.0.outputs.probabilities(&self.0.tree.leaves_of(x.view())?)
    }

    #[inline(never)]
    fn predict_all(&self, x: &Array2<F>, wants: Wants) -> Result<Predictions<Y>> {
        TreeClassifier::predictions(&self.0.outputs, &self.0.tree.leaves_of(x.view())?, wants)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.column_names()
    }
}

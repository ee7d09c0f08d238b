//! Evening out the classes, on the training rows alone.

use super::common::weighted_rows;
use crate::data::{Coded, ColumnNames, Dataset, Label, Rows};
use crate::error::{Result, ensure};
use crate::estimator::{Transform, Transformer};
use crate::random::Random;

/// How many times as many rows over-sampling may make.
const MAX_GROWTH: usize = 100;
/// Keeps these draws apart from those of a model that uses the same seed.
const STREAM: u64 = u64::from_be_bytes(*b"resample");

/// Reweights the training rows so that every class has the same weight, and the total is unchanged.
///
/// Held-out rows and scores keep their own weights. The later steps must use weights.
///
/// ```
/// # use foldwise::prelude::*;
/// let train = Dataset::new(vec![(); 3], ["well", "well", "ill"])?;
/// let (_, balanced) = BalancedWeights::new().fit_transform(&train)?;
/// assert_eq!(balanced.weights().unwrap(), [0.75, 0.75, 1.5]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "class_weight")]
pub struct BalancedWeights;

/// Adds random copies of training rows until every class is as large as the largest.
///
/// Held-out rows are never copied, and inner splits keep a row's copies together. The draws follow
/// from [`Dataset::seed`]. With weights, each class is then scaled to the weight of the heaviest.
/// Making over 100 times as many rows is an error.
///
/// ```
/// # use foldwise::prelude::*;
/// let train = Dataset::new(vec!['a', 'b', 'c'], ["well", "well", "ill"])?;
/// let (_, balanced) = RandomOverSampler::new().fit_transform(&train)?;
/// assert_eq!(balanced.x(), &['a', 'b', 'c', 'c']);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct RandomOverSampler;

/// Drops random training rows until every class is as small as the smallest.
///
/// Held-out rows are never dropped. The draws follow from [`Dataset::seed`]. With weights, each
/// class is then scaled to the weight of the lightest.
///
/// ```
/// # use foldwise::prelude::*;
/// let train = Dataset::new(vec!['a', 'b', 'c'], ["well", "well", "ill"])?;
/// let (_, balanced) = RandomUnderSampler::new().fit_transform(&train)?;
/// assert_eq!(balanced.y(), ["well", "ill"]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct RandomUnderSampler;

/// A fitted [`BalancedWeights`], [`RandomOverSampler`] or [`RandomUnderSampler`]. They act only in
/// training, so it passes the features on as they are.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FittedRebalancer;

impl<X: Rows> Transform<X> for FittedRebalancer {
    type Output = X;

    fn transform(&self, x: &X) -> Result<X> {
        Ok(crate::estimator::copy(x))
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        input.cloned()
    }
}

/// The positions and weights of one class's rows.
type Class = Vec<(usize, f64)>;

/// The classes that have weight, in order of appearance, so that no draw depends on their names.
fn classes_of<X, Y: Label>(train: &Dataset<X, Y>) -> Result<Vec<Class>> {
    let Coded { distinct, codes } = Coded::new(&train.y().iter().collect::<Vec<_>>());
    let mut classes = vec![Class::new(); distinct.len()];
    weighted_rows(train)?.into_iter().for_each(|(row, weight)| classes[codes[row]].push((row, weight)));
    classes.retain(|class| !class.is_empty());
    classes.sort_unstable_by_key(|class| class[0].0);
    Ok(classes)
}

fn weight_of(class: &Class) -> f64 {
    class.iter().map(|&(_, weight)| weight).sum()
}

/// The rows of all the classes, ascending, weighted so that each class has this total.
fn evened(classes: &[Class], total: f64) -> Vec<(usize, f64)> {
    let mut rows = Vec::new();
    for class in classes {
        let present = weight_of(class);
        rows.extend(class.iter().map(|&(row, weight)| (row, weight / present * total)));
    }
    rows.sort_unstable_by_key(|&(row, _)| row);
    rows
}

fn selected<X: Rows, Y: Label>(train: &Dataset<X, Y>, rows: Vec<(usize, f64)>) -> Result<Dataset<X, Y>> {
    let (rows, weights): (Vec<usize>, Vec<f64>) = rows.into_iter().unzip();
    let selected = train.select(&rows)?;
    if train.weights().is_some() { selected.with_weights(weights) } else { Ok(selected) }
}

impl BalancedWeights {
    fn rebalance<X: Rows, Y: Label>(train: &Dataset<X, Y>) -> Result<Dataset<X, Y>> {
        let classes = classes_of(train)?;
        let each = classes.iter().map(weight_of).sum::<f64>() / classes.len() as f64;
        let mut weights = vec![0.0; train.len()];
        evened(&classes, each).into_iter().for_each(|(row, weight)| weights[row] = weight);
        train.clone().with_weights(weights)
    }
}

impl RandomOverSampler {
    fn rebalance<X: Rows, Y: Label>(train: &Dataset<X, Y>) -> Result<Dataset<X, Y>> {
        let mut classes = classes_of(train)?;
        let largest = classes.iter().map(Vec::len).fold(0, usize::max);
        let heaviest = classes.iter().map(weight_of).fold(0.0, f64::max);
        ensure!(
            largest.saturating_mul(classes.len()) / MAX_GROWTH <= train.len(),
            TooLarge,
            "{} classes of {largest} rows are over {MAX_GROWTH} times the {} training rows; use `BalancedWeights`",
            classes.len(),
            train.len()
        );
        let mut random = Random::new(train.seed(), STREAM);
        for class in &mut classes {
            let originals = class.len();
            (originals..largest).for_each(|_| class.push(class[random.below(originals)]));
        }
        selected(train, evened(&classes, heaviest))
    }
}

impl RandomUnderSampler {
    fn rebalance<X: Rows, Y: Label>(train: &Dataset<X, Y>) -> Result<Dataset<X, Y>> {
        let mut classes = classes_of(train)?;
        let smallest = classes.iter().map(Vec::len).fold(usize::MAX, usize::min);
        let lightest = classes.iter().map(weight_of).fold(f64::MAX, f64::min);
        let mut random = Random::new(train.seed(), STREAM);
        for class in &mut classes {
            random.shuffle(class);
            class.truncate(smallest);
        }
        selected(train, evened(&classes, lightest))
    }
}

/// Makes a step of each type that has a `rebalance` function.
macro_rules! rebalancers {
    ($($step:ty),+) => {$(
        impl $step {
            /// The step has no settings.
            pub fn new() -> Self {
                Self
            }
        }

        impl<X: Rows, Y: Label> Transformer<X, Y> for $step {
            type Fitted = FittedRebalancer;

            fn fit(&self, _train: &Dataset<X, Y>) -> Result<FittedRebalancer> {
                Ok(FittedRebalancer)
            }

            fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(FittedRebalancer, Dataset<X, Y>)> {
                let rebalance = |train: &_| Ok(((), Self::rebalance(train)?));
                // What the targets change is these rows; the fitted step knows nothing of them.
                let ((), output) = train.watched().fit_step(|| stringify!($step).into(), false, rebalance)?;
                Ok((FittedRebalancer, output))
            }

            fn uses_weights(&self) -> bool {
                true
            }

            fn same_as(&self, _other: &Self) -> bool {
                true
            }
        }
    )+};
}

rebalancers!(BalancedWeights, RandomOverSampler, RandomUnderSampler);

//! The splits that the checks run on, and the plain loop's way of cutting them.

use std::any::Any;
use std::iter::repeat_n;

use ndarray::Array2;

use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, error};
use crate::estimator::Scaling;
use crate::random::DEFAULT_SEED;
use crate::split::{LeaveOneOut, Splits, inner_splits};
use crate::stats::Standardization;

const FOLDS: usize = 4;

/// A training set and test features.
pub(super) type Sides<X, Y> = (Dataset<X, Y>, X);

pub(super) struct Scheme {
    pub(super) name: &'static str,
    pub(super) splits: Splits,
}

/// Splits that obey the data's groups and times.
pub(super) struct Schemes {
    pub(super) folds: Scheme,
    /// Training is not the complement of test.
    pub(super) thinned: Scheme,
    /// One split for each row, group or time.
    pub(super) finest: Scheme,
}

impl Schemes {
    pub(super) fn of<X, Y>(data: &Dataset<X, Y>) -> Result<Self> {
        let folds = inner_splits(data, FOLDS, DEFAULT_SEED)?;
        let thinned = Scheme { name: "splits that leave out or repeat training rows", splits: thinned(&folds) };
        let (name, finest) = match data.times() {
            None => ("k-fold", Scheme { name: "leave-one-out", splits: data.valid_splits(&LeaveOneOut::new())? }),
            Some(_) => {
                let splits = inner_splits(data, usize::MAX, DEFAULT_SEED)?;
                ("forward folds", Scheme { name: "folds one step ahead", splits })
            }
        };
        Ok(Self { folds: Scheme { name, splits: folds }, thinned, finest })
    }

    /// The last fold, which has the most training rows if the folds go forward in time.
    pub(super) fn one_fold<X: Rows, Y: Target>(&self, data: &Dataset<X, Y>) -> Sides<X, Y> {
        sides(data, &self.folds.splits, self.folds.splits.len() - 1)
    }
}

/// Each split without every fourth training row. Every other split also repeats some.
fn thinned(folds: &Splits) -> Splits {
    let mut splits = Splits::new(folds.n_rows());
    for (index, split) in folds.iter().enumerate() {
        let copies = [1, 1 + index % 2, 1, 0].into_iter().cycle();
        splits.push(split.train().zip(copies).flat_map(|(row, count)| repeat_n(row, count)), split.test().to_vec());
    }
    splits.exempt_from(folds.exemptions())
}

/// At most `most` of `0..count`, evenly spread, with the last among them.
pub(super) fn spread(count: usize, most: usize) -> Vec<usize> {
    let taken = count.min(most);
    (1..=taken).map(|step| step * count / taken - 1).collect()
}

pub(super) fn sides<X: Rows, Y: Target>(data: &Dataset<X, Y>, splits: &Splits, index: usize) -> Sides<X, Y> {
    let split = splits.at(index);
    let context = data.context().in_fold(index, splits.exemptions());
    let train = data.select_rows(&split.train().collect::<Vec<_>>(), None).with_context(context);
    (train, data.x().select_rows(split.test(), None))
}

/// The scalings that a pipeline can leave pending on features of this type.
pub(super) fn scalings<X: Any>(x: &X) -> &'static [Scaling] {
    if (x as &dyn Any).is::<Array2<f64>>() { &[Scaling::None, Scaling::Standard] } else { &[Scaling::None] }
}

/// Learns a pending scaling from the training rows, and applies it to both sides.
pub(super) fn scaled<X: Rows + Any, Y>((train, mut test): Sides<X, Y>, scaling: Scaling) -> Result<Sides<X, Y>> {
    if scaling == Scaling::None {
        return Ok((train, test));
    }
    fn matrix(x: &mut dyn Any) -> Result<&mut Array2<f64>> {
        x.downcast_mut().ok_or_else(|| error!(InvalidOutput, "only an `Array2<f64>` can have a scaling pending"))
    }
    let mut x = train.x().select_rows(&(0..train.len()).collect::<Vec<_>>(), None);
    let standardization = Standardization::fit(matrix(&mut x)?.view(), train.weights())?;
    for side in [matrix(&mut x)?, matrix(&mut test)?] {
        *side = standardization.apply(side.view()).0;
    }
    Ok((train.with_features(x)?.named(train.column_names().cloned()), test))
}

/// Where a comparison was made, for errors.
pub(super) fn setting<X, Y>(scheme: &Scheme, data: &Dataset<X, Y>, scaling: Scaling) -> String {
    let weights = if data.weights().is_some() { ", with weights" } else { "" };
    let scaler = if scaling == Scaling::None { "" } else { ", with a deferred scaler" };
    format!("under {}{weights}{scaler}", scheme.name)
}

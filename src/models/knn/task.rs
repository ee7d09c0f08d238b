//! The way from the caller's arrays and targets to plain numbers, and from answers back to predictions.

use ndarray::Array2;

use super::questions::Answers;
use super::training::{Features, Targets, Training};
use crate::data::{Dataset, Predictions, Real, Wants, ensure_width};
use crate::error::Result;
use crate::limits::ensure_fits;

/// Turns one kind of target into codes or numbers, and answers back into predictions.
pub(super) trait Task<Y>: Sized + Sync {
    fn encode(y: &[Y]) -> Result<(Self, Targets)>;
    fn decode(&self, answers: Answers<'_>, wants: Wants) -> Predictions<Y>;
}

/// The rows must have positive weights.
pub(super) fn prepare<F: Real, Y, T: Task<Y>>(train: &Dataset<Array2<F>, Y>) -> Result<(T, Training<'_>)> {
    let x = Features::new(train.x()).map_err(|error| train.locate(error))?;
    let (task, targets) = T::encode(train.y()).map_err(|error| train.locate(error))?;
    Ok((task, Training { x, targets, weights: train.weights().map(<[_]>::to_vec), epsilon: F::epsilon().widen() }))
}

pub(super) fn probability_columns(training: &Training<'_>, wants: Wants) -> usize {
    match training.targets {
        Targets::Classes { count, .. } if wants.probabilities => count,
        _ => 0,
    }
}

pub(super) fn queries<'a, F: Real>(x: &'a Array2<F>, training: &Training<'_>, wants: Wants) -> Result<Features<'a>> {
    ensure_width(x.ncols(), training.x.width)?;
    let size = [x.nrows(), 1 + probability_columns(training, wants)];
    ensure_fits::<f64>(&size, "the predictions", "predict fewer rows at a time")?;
    Features::new(x)
}

pub(super) fn predictions<Y>(task: &impl Task<Y>, answers: Answers<'_>, wants: Wants) -> Result<Predictions<Y>> {
    answers.ensure_complete().map(|()| task.decode(answers, wants))
}

//! A scaler's output, described and not yet written out. A linear model scales each row as it reads it.

#![cfg_attr(not(feature = "models"), expect(dead_code, reason = "only the linear models read the description"))]

use std::sync::{Mutex, OnceLock};

use ndarray::Array2;

use super::Standardization;
use crate::data::{Dataset, HeldFeatures, Real};
use crate::parallel::lock;

pub(crate) struct Rescaled<F> {
    pub(crate) shape: [usize; 2],
    /// It is let go once the output is written, so that whatever keeps the output does not hold both.
    input: Mutex<Option<HeldFeatures<Array2<F>>>>,
    scaling: Standardization,
    factors: Vec<f64>,
    written: OnceLock<Array2<F>>,
}

impl<F: Real> Rescaled<F> {
    /// The same rows, standardised when `x` is first read. The result must be finite.
    pub(crate) fn data<Y>(data: &Dataset<Array2<F>, Y>, scaling: &Standardization) -> Dataset<Array2<F>, Y> {
        let rescaled = Self {
            shape: [data.len(), scaling.means.len()],
            input: Mutex::new(Some(data.held_x().clone())),
            scaling: scaling.clone(),
            factors: scaling.factors(),
            written: OnceLock::new(),
        };
        let empty = HeldFeatures::new(Array2::zeros((data.len(), 0)).into());
        data.with_held_x(empty.standing_for(rescaled, |any| {
            any.downcast_ref::<Self>().expect("it came with this function").written_out()
        }))
    }

    /// What stands for the features, if a scaler made them.
    pub(crate) fn of<Y>(data: &Dataset<Array2<F>, Y>) -> Option<&Self> {
        data.held_x().note_read();
        data.held_x().description()
    }

    /// `None` once the output is written.
    pub(crate) fn input(&self) -> Option<HeldFeatures<Array2<F>>> {
        lock(&self.input).clone()
    }

    /// What is subtracted from each column, and what it is then multiplied by.
    pub(crate) fn terms(&self) -> [&[f64]; 2] {
        [&self.scaling.means, &self.factors]
    }

    pub(crate) fn written_out(&self) -> &Array2<F> {
        self.written.get_or_init(|| {
            let input = lock(&self.input).take().expect("the output is written once");
            // A thread that waited for others here might take up a job that asks for the same matrix, and hang.
            self.scaling.apply_on_this_thread(input.get().view())
        })
    }
}

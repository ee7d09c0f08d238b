//! A scaler's output, described and not yet written out. A linear model scales each row as it reads it.

use std::any::Any;
use std::sync::OnceLock;

use ndarray::Array2;

use super::features::Features;
use super::{Dataset, Real};
use crate::stats::Standardization;

pub(crate) struct Rescaled<F> {
    input: Features<Array2<F>>,
    scaling: Standardization,
    #[cfg_attr(not(feature = "models"), expect(dead_code, reason = "only the linear models scale rows"))]
    factors: Vec<f64>,
    written: OnceLock<Array2<F>>,
}

impl<F: Real> Rescaled<F> {
    pub(crate) fn input(&self) -> &Array2<F> {
        self.input.get()
    }

    /// What is subtracted from each column, and what it is then multiplied by.
    #[cfg(feature = "models")]
    pub(crate) fn terms(&self) -> [&[f64]; 2] {
        [&self.scaling.means, &self.factors]
    }

    fn written_out(this: &dyn Any) -> &Array2<F> {
        let this: &Self = this.downcast_ref().expect("it came with this function");
        // A thread that waited for others here might take up a job that asks for the same matrix.
        this.written.get_or_init(|| this.scaling.apply_on_this_thread(this.input().view()))
    }
}

impl<F: Real> Features<Array2<F>> {
    #[inline(never)]
    fn rescaled(&self, scaling: &Standardization) -> Self {
        let (scaling, factors) = (scaling.clone(), scaling.factors());
        let rescaled = Rescaled { input: self.clone(), scaling, factors, written: OnceLock::new() };
        Self::new(Array2::zeros((0, 0)).into()).standing_for(rescaled, Rescaled::written_out)
    }
}

impl<F: Real, Y> Dataset<Array2<F>, Y> {
    /// The same rows, standardised when [`x`](Self::x) is first read. The result must be finite.
    pub(crate) fn rescaled_by(&self, scaling: &Standardization) -> Self {
        let mut scaled = self.clone().with_doubts(Vec::new());
        scaled.x = self.x.rescaled(scaling);
        scaled
    }

    /// What stands for the features, if a scaler made them.
    #[cfg(feature = "models")]
    pub(crate) fn as_rescaled(&self) -> Option<&Rescaled<F>> {
        self.x.note_read();
        self.x.description()
    }
}

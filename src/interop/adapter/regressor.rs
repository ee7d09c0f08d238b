//! Another library's regressor.

use std::fmt;
use std::sync::Arc;

use ndarray::{Array1, Array2, Axis};

use super::library::{Fit, IntoColumns, Library, Trained, checked_output};
use crate::data::{Dataset, Real, ensure_finite};
use crate::error::Result;
use crate::estimator::{Estimator, Model, ensure_weights_used};
use crate::interop::declared::{Declared, clone_and_debug, declared_methods};
use crate::text::short_type_name;

type Predict<L, M> = fn(&M, &<L as Library>::Matrix) -> Result<Vec<f64>>;

/// A regressor of the library `L`, whose fitted type is `M`. `Linfa` and `Smartcore` make one.
///
/// It takes `f32` or `f64` features and targets, and the library computes in `f64`.
pub struct AdaptedRegressor<L: Library, M> {
    pub(in crate::interop) declared: Declared,
    fit: Fit<L, f64, M>,
    predict: Predict<L, M>,
}

clone_and_debug!([L: Library, M] AdaptedRegressor<L, M> { fit, predict });

impl<L: Library, M> AdaptedRegressor<L, M> {
    pub(in crate::interop) fn new(
        fit: impl Fn(L::Matrix, Vec<f64>, Option<&[f64]>) -> Result<M> + Send + Sync + 'static,
        predict: Predict<L, M>,
    ) -> Self {
        Self { declared: Declared::new(short_type_name::<M>()), fit: Arc::new(fit), predict }
    }

    declared_methods!(setters);
}

impl<L: Library, M, F: Real, Y: Real> Estimator<Array2<F>, Y> for AdaptedRegressor<L, M> {
    type Model = FittedAdaptedRegressor<L, M>;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<Self::Model> {
        ensure_weights_used(train, self.declared.uses_weights, || self.declared.name.clone())?;
        let train = train.without_weightless_rows()?;
        let y = train.y().iter().map(|target| target.widen()).collect();
        let trained = ensure_finite(train.y(), "the target")
            .and_then(|()| Trained::fit::<L, F, Y>(&train, |x| (self.fit)(x, y, train.weights())));
        Ok(FittedAdaptedRegressor { trained: trained.map_err(|error| train.locate(error))?, predict: self.predict })
    }

    declared_methods!(getters);
}

/// A fitted [`AdaptedRegressor`].
pub struct FittedAdaptedRegressor<L: Library, M> {
    trained: Trained<M>,
    predict: Predict<L, M>,
}

impl<L: Library, M> FittedAdaptedRegressor<L, M> {
    /// The library's own model.
    pub fn inner(&self) -> &M {
        &self.trained.model
    }
}

impl<L: Library, M, F: Real, Y: Real> Model<Array2<F>, Y> for FittedAdaptedRegressor<L, M> {
    fn predict(&self, x: &Array2<F>) -> Result<Array1<Y>> {
        let values = self.trained.call::<L, F, _>(x, |model, x| (self.predict)(model, &x))?;
        Ok(checked_output::<L, Y>(values.into_columns()?, x.nrows())?.remove_axis(Axis(1)))
    }

    fn input_names(&self) -> Option<&[String]> {
        self.trained.input_names.as_deref()
    }
}

impl<L: Library, M> fmt::Debug for FittedAdaptedRegressor<L, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FittedAdaptedRegressor").finish_non_exhaustive()
    }
}

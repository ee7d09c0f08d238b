//! Another library's transformer.

use std::fmt;
use std::sync::Arc;

use ndarray::Array2;

use super::library::{Library, Trained, checked_output};
use crate::data::{Dataset, Real};
use crate::error::Result;
use crate::estimator::{Transform, Transformer, ensure_weights_used};
use crate::interop::declared::{Declared, clone_and_debug, declared_methods};
use crate::text::short_type_name;

type Fit<L, M> = Arc<dyn Fn(<L as Library>::Matrix) -> Result<M> + Send + Sync>;
type Apply<L, M> = fn(&M, <L as Library>::Matrix) -> Result<Array2<f64>>;

/// A transformer of the library `L`, whose fitted type is `M`. `Linfa` and `Smartcore` make one.
///
/// It gives the float type that it takes, and the library computes in `f64`. Clones count as the
/// same step, so make it once and clone it into each candidate, and a search fits it once a fold.
pub struct AdaptedStep<L: Library, M> {
    pub(in crate::interop) declared: Declared,
    fit: Fit<L, M>,
    apply: Apply<L, M>,
}

clone_and_debug!([L: Library, M] AdaptedStep<L, M> { fit, apply });

impl<L: Library, M> AdaptedStep<L, M> {
    pub(in crate::interop) fn new(
        fit: impl Fn(L::Matrix) -> Result<M> + Send + Sync + 'static,
        apply: Apply<L, M>,
    ) -> Self {
        Self { declared: Declared::new(short_type_name::<M>()), fit: Arc::new(fit), apply }
    }

    declared_methods!(setters);
}

impl<L: Library, M, F: Real, Y> Transformer<Array2<F>, Y> for AdaptedStep<L, M> {
    type Fitted = FittedAdaptedStep<L, M>;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<Self::Fitted> {
        ensure_weights_used(train, self.declared.uses_weights, || self.declared.name.clone())?;
        Ok(FittedAdaptedStep { trained: Trained::fit::<L, F, Y>(train, &*self.fit)?, apply: self.apply })
    }

    fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.fit, &other.fit)
    }

    declared_methods!(getters);
}

/// A fitted [`AdaptedStep`].
pub struct FittedAdaptedStep<L: Library, M> {
    trained: Trained<M>,
    apply: Apply<L, M>,
}

impl<L: Library, M> FittedAdaptedStep<L, M> {
    /// The library's own fitted transformer.
    pub fn inner(&self) -> &M {
        &self.trained.model
    }
}

impl<L: Library, M, F: Real> Transform<Array2<F>> for FittedAdaptedStep<L, M> {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        checked_output::<L, F>(self.trained.call::<L, F, _>(x, self.apply)?, x.nrows())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.trained.input_names.as_deref()
    }
}

impl<L: Library, M> fmt::Debug for FittedAdaptedStep<L, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FittedAdaptedStep").finish_non_exhaustive()
    }
}

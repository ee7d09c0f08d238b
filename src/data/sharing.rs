//! A fit's way to the values that its run shares.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::Dataset;
use crate::error::Result;
use crate::parallel::lock;

impl<X, Y> Dataset<X, Y> {
    /// A value of about so many `bytes` that fits can share, such as a fold's binned features: the one that an
    /// earlier fit of this run made under this `key`, or else a new one.
    ///
    /// **The key must be a digest of all that the value is made from,** the rows' contents included, since every
    /// fold and candidate asks the same store. It holds 16 MiB, and past that the latest value of each thread.
    ///
    /// # Errors
    /// If `make` fails.
    pub fn shared<T: Any + Send + Sync>(
        &self,
        key: u128,
        bytes: usize,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let Some(run) = self.context().enclosing_run() else { return make().map(Arc::new) };
        let slot = run.shared().slot((TypeId::of::<T>(), key), bytes);
        let mut slot = lock(&slot);
        if let Some(value) = slot.clone().and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        *slot = Some(value.clone());
        Ok(value)
    }
}

#[cfg(feature = "models")]
impl<X: Any + Send + Sync, Y> Dataset<X, Y> {
    /// As [`shared`](Self::shared), for a value that follows from these very features and weights, such as one that a
    /// shortcut makes of all the rows and the refit needs again. Their addresses are the key, so they are kept with it.
    /// That would pin a fold's copy, so a plain fit says that it does not `keep` what it makes.
    pub(crate) fn shared_by_address<T: Any + Send + Sync>(
        &self,
        bytes: usize,
        keep: bool,
        make: &dyn Fn() -> T,
    ) -> Arc<T> {
        type Kept<X, T> = (Arc<T>, Arc<X>, Option<Arc<Vec<f64>>>);
        let (x, weights) = (&self.x.given, &self.roles.weights);
        let key =
            (Arc::as_ptr(x).addr() as u128) << 64 | weights.as_ref().map_or(0, |it| Arc::as_ptr(it).addr()) as u128;
        let is_kept =
            || self.context().enclosing_run().is_some_and(|run| run.shared().has((TypeId::of::<Kept<X, T>>(), key)));
        let kept =
            (keep || is_kept()).then(|| self.shared(key, bytes, || Ok((Arc::new(make()), x.clone(), weights.clone()))));
        kept.and_then(Result::ok).map_or_else(|| Arc::new(make()), |kept: Arc<Kept<X, T>>| kept.0.clone())
    }
}

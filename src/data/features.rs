//! How a data set holds its features: written out, or described until they are read.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(crate) struct HeldFeatures<X> {
    /// Without columns, where there is a description.
    pub(super) given: Arc<X>,
    /// With the way to write it out. Being a plain function, that keeps `X` covariant.
    described: Option<(Arc<dyn Any + Send + Sync>, WriteOut<X>)>,
    pub(super) handling: Option<Arc<Handling>>,
}

/// What a wrapper did with the data set that it was handed.
#[derive(Default)]
pub(crate) struct Handling {
    /// It looked at the features.
    pub(crate) is_read: AtomicBool,
    /// It has no `data` method of its own, so it would change no other rows either.
    pub(crate) is_passed_on: AtomicBool,
}

type WriteOut<X> = fn(&dyn Any) -> &X;

impl<X> HeldFeatures<X> {
    pub(crate) fn new(given: Arc<X>) -> Self {
        Self { given, described: None, handling: None }
    }

    #[inline]
    pub(crate) fn get(&self) -> &X {
        self.note_read();
        self.described.as_ref().map_or(&self.given, |(description, write_out)| write_out(&**description))
    }

    #[inline]
    pub(crate) fn note_read(&self) {
        if let Some(handling) = &self.handling {
            handling.is_read.store(true, Relaxed);
        }
    }

    /// What stands for the features, if a `D` does.
    pub(crate) fn description<D: Any>(&self) -> Option<&D> {
        self.described.as_ref()?.0.downcast_ref()
    }

    pub(crate) fn standing_for(self, description: impl Any + Send + Sync, write_out: WriteOut<X>) -> Self {
        Self { described: Some((Arc::new(description), write_out)), ..self }
    }
}

impl<X> Clone for HeldFeatures<X> {
    fn clone(&self) -> Self {
        Self { given: self.given.clone(), described: self.described.clone(), handling: self.handling.clone() }
    }
}

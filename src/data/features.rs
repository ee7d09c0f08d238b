//! How a data set holds its features: written out, or as an [`Expansion`].

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Block, Expansion};

pub(super) struct Features<X> {
    /// Without columns, where there is an expansion.
    pub(super) given: Arc<X>,
    /// With the way to write it out. Being a plain function, that keeps `X` covariant.
    expansion: Option<(Arc<Expansion>, WriteOut<X>)>,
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

type WriteOut<X> = fn(&Expansion) -> &X;

impl<X> Features<X> {
    pub(super) fn new(given: Arc<X>) -> Self {
        Self { given, expansion: None, handling: None }
    }

    #[inline]
    pub(super) fn get(&self) -> &X {
        if let Some(handling) = &self.handling {
            handling.is_read.store(true, Relaxed);
        }
        self.expansion.as_ref().map_or(&self.given, |(expansion, write_out)| write_out(expansion))
    }

    pub(super) fn expansion(&self) -> Option<&Expansion> {
        self.expansion.as_ref().map(|(expansion, _)| &**expansion)
    }

    pub(super) fn expanding(self, rows: usize, blocks: Vec<Block>) -> Self
    where
        X: Any,
    {
        Self { expansion: Some((Arc::new(Expansion::new(rows, blocks)), Expansion::written_out)), ..self }
    }
}

impl<X> Clone for Features<X> {
    fn clone(&self) -> Self {
        Self { given: self.given.clone(), expansion: self.expansion.clone(), handling: self.handling.clone() }
    }
}

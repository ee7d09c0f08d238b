//! How many columns a loaded step takes and gives, so that a pipeline can check that its steps fit together.
//!
//! A user's step takes part in saving by deriving `Deserialize` alone, so no trait can ask a step for its
//! widths. A built-in one leaves them here as it is loaded, and the pipeline that is loading it picks them up.

use std::any::type_name;
use std::cell::Cell;

use serde::{Deserialize, Deserializer};

use crate::error::{Result, error};

#[derive(Clone, Copy)]
pub(crate) enum Widths {
    /// It gives as many columns as it is given, however many.
    Unchanged,
    /// Inputs and outputs, where they are known.
    Fixed(Option<usize>, Option<usize>),
}

thread_local! {
    /// The type of the value that this thread loaded last, bare and as an optional step, and its widths.
    static LAST_LOADED: Cell<Option<([&'static str; 2], Widths)>> = const { Cell::new(None) };
}

impl Widths {
    pub(crate) fn of_step(inputs: usize, outputs: usize) -> Self {
        Self::Fixed(Some(inputs), Some(outputs))
    }

    #[cfg(feature = "models")]
    pub(crate) fn of_model(inputs: usize) -> Self {
        Self::Fixed(Some(inputs), None)
    }

    /// Says that these are the widths of the `T` that was just loaded.
    pub(crate) fn report<T>(self) {
        LAST_LOADED.set(Some(([type_name::<T>(), type_name::<Option<T>>()], self)));
    }

    /// The widths of one step and then the next.
    pub(crate) fn then(self, next: Self) -> Result<Self> {
        match (self, next) {
            (Self::Unchanged, other) | (other, Self::Unchanged) => Ok(other),
            (Self::Fixed(_, Some(given)), Self::Fixed(Some(taken), _)) if given != taken => {
                let given = crate::text::counted(given, "column");
                Err(error!(Storage, "it gives {given}, but the steps after it were fitted to {taken}"))
            }
            (Self::Fixed(inputs, _), Self::Fixed(_, outputs)) => Ok(Self::Fixed(inputs, outputs)),
        }
    }
}

/// A loaded value, with the widths that it reported.
pub(crate) struct Measured<T>(pub(crate) T, pub(crate) Widths);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Measured<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        LAST_LOADED.set(None);
        let value = T::deserialize(deserializer)?;
        // A report from another type is that of some part, whose widths may not be the whole's.
        let reported = LAST_LOADED.take().filter(|(names, _)| names.contains(&type_name::<T>()));
        Ok(Self(value, reported.map_or(Widths::Fixed(None, None), |(_, widths)| widths)))
    }
}

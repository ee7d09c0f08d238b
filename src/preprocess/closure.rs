//! A user's closure as a setting: cheap to clone, and comparable.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::Arc;

use crate::error::{Error, Result, error};

/// What a loaded step says until it has its closures back.
pub(super) fn missing_closures() -> Error {
    error!(
        InvalidSetting,
        "this step was loaded, and a file holds no closures; build the settings as in training, and call \
         `.with_closures(&settings)` on the loaded model"
    )
}

/// Two are equal only if they must behave alike: one is a clone of the other, or both come from
/// one closure or function that captures nothing.
pub(super) struct Closure<In: ?Sized, Out> {
    function: Arc<dyn Fn(&In) -> Out + Send + Sync>,
    /// The closure's type, if the type alone says what it does.
    captureless: Option<TypeId>,
}

impl<In: ?Sized, Out> Closure<In, Out> {
    pub(super) fn new<F: Fn(&In) -> Out + Send + Sync + 'static>(function: F) -> Self {
        Self { function: Arc::new(function), captureless: (size_of::<F>() == 0).then(TypeId::of::<F>) }
    }

    #[inline]
    pub(super) fn call(&self, input: &In) -> Out {
        (self.function)(input)
    }
}

impl<In: ?Sized, Out> Clone for Closure<In, Out> {
    fn clone(&self) -> Self {
        Self { function: self.function.clone(), captureless: self.captureless }
    }
}

impl<In: ?Sized, Out> PartialEq for Closure<In, Out> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.function, &other.function)
            || (self.captureless.is_some() && self.captureless == other.captureless)
    }
}

impl<In: ?Sized, Out> fmt::Debug for Closure<In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<closure>")
    }
}

/// A function of one number. The built-in ones are plain data.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Function {
    Log,
    Exp,
    Ln1p,
    ExpM1,
    Custom(Closure<f64, f64>),
    /// A custom one that was loaded, and has yet to get its closure back.
    #[cfg(feature = "serde")]
    Missing,
}

impl Function {
    /// Knows the usual functions by their types, so that they are saved whole.
    pub(super) fn custom(function: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        let named =
            [(f64::exp.type_id(), Self::Exp), (f64::ln_1p.type_id(), Self::Ln1p), (f64::exp_m1.type_id(), Self::ExpM1)];
        match named.into_iter().find(|(id, _)| *id == function.type_id()) {
            Some((_, named)) => named,
            None => Self::Custom(Closure::new(move |value: &f64| function(*value))),
        }
    }

    pub(super) fn ensure_present(&self) -> Result<()> {
        match self {
            #[cfg(feature = "serde")]
            Self::Missing => Err(missing_closures()),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn of(&self, value: f64) -> f64 {
        match self {
            Self::Log => value.ln(),
            Self::Exp => value.exp(),
            Self::Ln1p => value.ln_1p(),
            Self::ExpM1 => value.exp_m1(),
            Self::Custom(closure) => closure.call(&value),
            #[cfg(feature = "serde")]
            Self::Missing => f64::NAN,
        }
    }

    /// Ends a sentence that gives a finite value at which the function is not finite.
    pub(super) fn complaint(&self) -> &'static str {
        match self {
            Self::Log => {
                "but the log needs a positive value; shift the values, or use another function such as `f64::ln_1p`"
            }
            Self::Exp | Self::ExpM1 => "whose exponential overflows; look for extreme features in this row",
            _ => "where the function is not finite; use one that is defined on every value",
        }
    }
}

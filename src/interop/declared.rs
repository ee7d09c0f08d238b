//! What a wrapper says of the code inside it, which cannot speak for itself.

#[derive(Debug, Clone)]
pub(super) struct Declared {
    pub(super) name: String,
    pub(super) uses_weights: bool,
    pub(super) is_deterministic: bool,
}

impl Declared {
    /// With the traits' defaults.
    pub(super) fn new(name: String) -> Self {
        Self { name, uses_weights: false, is_deterministic: true }
    }
}

/// Writes the `setters` or the trait's `getters` for a type that has a field `declared`.
macro_rules! declared_methods {
    (setters) => {
        /// Sets the name that errors use.
        #[must_use]
        pub fn named(mut self, name: impl Into<String>) -> Self {
            self.declared.name = name.into();
            self
        }

        /// Declares whether the same data always gives the same fit.
        #[must_use]
        pub fn deterministic(mut self, is_deterministic: bool) -> Self {
            self.declared.is_deterministic = is_deterministic;
            self
        }
    };
    (getters) => {
        fn name(&self) -> String {
            self.declared.name.clone()
        }

        fn uses_weights(&self) -> bool {
            self.declared.uses_weights
        }

        fn is_deterministic(&self) -> bool {
            self.declared.is_deterministic
        }
    };
}

/// Writes `Clone` and `Debug`. Deriving them would ask the same of the wrapped model's type.
macro_rules! clone_and_debug {
    ([$($generics:tt)*] $name:ident<$($parameter:tt),*> { $($field:ident),* }) => {
        impl<$($generics)*> Clone for $name<$($parameter),*> {
            fn clone(&self) -> Self {
                Self { declared: self.declared.clone(), $($field: self.$field.clone()),* }
            }
        }

        impl<$($generics)*> std::fmt::Debug for $name<$($parameter),*> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).field("name", &self.declared.name).finish_non_exhaustive()
            }
        }
    };
}

pub(super) use {clone_and_debug, declared_methods};

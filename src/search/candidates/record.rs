//! The struct with named fields that each use of a grid macro declares.

/// A candidate made by [`grid!`](crate::grid) or [`random_grid!`](crate::random_grid). Each use of
/// those declares its own struct, and [`Grid::chain`](crate::search::Grid::chain) converts between them.
pub trait ParamsRecord {
    /// The fields' names, in order.
    const NAMES: &'static str;

    /// The fields' values, as a tuple.
    type Values;

    /// Takes the candidate apart.
    fn into_values(self) -> Self::Values;

    /// Puts a candidate together.
    fn from_values(values: Self::Values) -> Self;
}

pub(super) const fn have_same_names<P: ParamsRecord, Q: ParamsRecord>() -> bool {
    let (ours, theirs) = (P::NAMES.as_bytes(), Q::NAMES.as_bytes());
    let mut agreed = 0;
    while agreed < ours.len() && agreed < theirs.len() && ours[agreed] == theirs[agreed] {
        agreed += 1;
    }
    agreed == ours.len() && agreed == theirs.len()
}

/// Declares a struct with these fields, each of a type of its own.
#[doc(hidden)]
#[macro_export]
macro_rules! __params_record {
    ($record:ident: $($field:ident),+) => {
        #[allow(non_camel_case_types, non_snake_case)]
        #[derive(Clone, Copy, PartialEq)]
        struct $record<$($field),+> {
            $($field: $field),+
        }

        #[allow(non_camel_case_types)]
        impl<$($field: ::core::fmt::Debug),+> ::core::fmt::Debug for $record<$($field),+> {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(&[$(::std::format!("{} = {:?}", ::core::stringify!($field), self.$field)),+].join(", "))
            }
        }

        #[allow(non_camel_case_types, non_snake_case)]
        impl<$($field),+> $crate::search::ParamsRecord for $record<$($field),+> {
            const NAMES: &'static ::core::primitive::str = ::core::concat!($(::core::stringify!($field), " "),+);

            type Values = ($($field,)+);

            fn into_values(self) -> Self::Values {
                ($(self.$field,)+)
            }

            fn from_values(($($field,)+): Self::Values) -> Self {
                Self { $($field),+ }
            }
        }

        $crate::__serialize_record!($record: $($field),+);
    };
}

/// Saves a record as `derive` would, so that it loads as any struct with the same fields.
// A `cfg` inside the macro would test the features of the crate that calls it.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __serialize_record {
    ($record:ident: $($field:ident),+) => {
        #[allow(non_camel_case_types)]
        impl<$($field: $crate::search::__serde::Serialize),+> $crate::search::__serde::Serialize for $record<$($field),+> {
            fn serialize<__S>(&self, to: __S) -> ::core::result::Result<__S::Ok, __S::Error>
            where
                __S: $crate::search::__serde::Serializer,
            {
                use $crate::search::__serde::ser::SerializeStruct as _;
                let mut record = to.serialize_struct("Params", [$(::core::stringify!($field)),+].len())?;
                $(record.serialize_field(::core::stringify!($field).trim_start_matches("r#"), &self.$field)?;)+
                record.end()
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __serialize_record {
    ($($record:tt)+) => {};
}

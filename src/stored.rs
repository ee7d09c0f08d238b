//! The one way that values are saved and loaded.
//!
//! A stored form lists what was learned, and is tagged with its version. Later releases must open
//! it, so it is never edited: its names, types and order all count. A change is a new version,
//! beside the old one.

mod widths;

use ndarray::Array2;
pub(crate) use widths::{Measured, Widths};

use crate::error::{Error, Result, ensure, error};

/// Writes `Serialize` from a list of fields, and `Deserialize` from a block that checks those
/// fields and builds the value.
///
/// The parameters named after `holding` are saved as part of the value, so they get serde's bounds.
///
/// Fields after a semicolon are those that version 2 adds, as `name: Type = value => what v1 means`.
/// A value that version 1 can hold is written in it.
///
/// A step or a model gives its [`Widths`] after `widths`.
macro_rules! stored {
    (
        $name:ident $(<$($parameter:ident $(: $bound:ident)?),+>)? $(holding $($held:ident),+)?;
        save |$this:pat_param| {
            $($field:ident: $type:ty = $value:expr),* $(,)?
            $(; $($added:ident: $added_type:ty = $added_value:expr => $in_v1:expr),+ $(,)?)?
        }
        load $load:block
        $(widths |$loaded:pat_param| $widths:expr)?
    ) => {
        #[allow(non_camel_case_types, reason = "each field's type parameter has the field's name")]
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(deny_unknown_fields, rename_all = "lowercase")]
            enum Stored<$($field,)* $($($added),+)?> {
                V1 { $($field: $field),* },
                V2 { $($field: $field,)* $($($added: $added),+)? },
            }

            impl<$($($parameter $(: $bound)?),+)?> serde::Serialize for $name<$($($parameter),+)?>
            where
                $($($held: serde::Serialize),+)?
            {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let $this = self;
                    $(let $field: &$type = &$value;)*
                    $($(let $added: &$added_type = &$added_value;)+)?
                    let is_v1 = [$($({ let in_v1: $added_type = $in_v1; *$added == in_v1 }),+)?];
                    let stored = match is_v1.iter().all(|&is_v1: &bool| is_v1) {
                        true => Stored::V1 { $($field),* },
                        false => Stored::V2 { $($field,)* $($($added),+)? },
                    };
                    serde::Serialize::serialize(&stored, serializer)
                }
            }

            impl<'de, $($($parameter $(: $bound)?),+)?> serde::Deserialize<'de> for $name<$($($parameter),+)?>
            where
                $($($held: serde::Deserialize<'de>),+)?
            {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let added: &[&str] = &[$($(stringify!($added)),+)?];
                    let stored: Stored<$($type,)* $($($added_type),+)?> = serde::Deserialize::deserialize(deserializer)?;
                    let ($($field,)* $($($added,)+)?) = match stored {
                        Stored::V1 { $($field),* } => ($($field,)* $($($in_v1,)+)?),
                        Stored::V2 { .. } if added.is_empty() => {
                            return Err(serde::de::Error::unknown_variant("v2", &["v1"]));
                        }
                        Stored::V2 { $($field,)* $($($added),+)? } => ($($field,)* $($($added,)+)?),
                    };
                    let load = move || -> $crate::error::Result<Self> { $load };
                    let loaded = load().map_err(|error| $crate::stored::damaged::<D::Error>(stringify!($name), &error))?;
                    $(let $loaded = &loaded; $crate::stored::Widths::report::<Self>($widths);)?
                    Ok(loaded)
                }
            }
        };
    };
}

/// Stores an enum without fields by these variants, in this order, whatever its own becomes.
macro_rules! stored_variants {
    ($name:ident: $($variant:ident),+) => {
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            enum Stored {
                $($variant),+
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    serde::Serialize::serialize(&match self { $(Self::$variant => Stored::$variant),+ }, serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    Ok(match serde::Deserialize::deserialize(deserializer)? { $(Stored::$variant => Self::$variant),+ })
                }
            }
        };
    };
}

pub(crate) use {stored, stored_variants};

pub(crate) fn damaged<E: serde::de::Error>(name: &str, error: &Error) -> E {
    E::custom(format_args!("the stored `{name}` is damaged, or of another type, so save it again: {error}"))
}

pub(crate) fn ensure_length<T>(field: &str, items: &[T], expected: usize) -> Result<()> {
    ensure!(items.len() == expected, Storage, "`{field}` has length {}, not {expected}", items.len());
    Ok(())
}

pub(crate) fn ensure_filled<T>(field: &str, items: &[T]) -> Result<()> {
    ensure!(!items.is_empty(), Storage, "`{field}` is empty");
    Ok(())
}

pub(crate) fn ensure_below(field: &str, indices: impl IntoIterator<Item = usize>, end: usize) -> Result<()> {
    match indices.into_iter().find(|&index| index >= end) {
        Some(index) => Err(error!(Storage, "`{field}` holds {index}, which is not below {end}")),
        None => Ok(()),
    }
}

/// Each item is greater than the one before.
pub(crate) fn ensure_ascending<T: Ord>(field: &str, items: impl IntoIterator<Item = T>) -> Result<()> {
    let ascends = items.into_iter().is_sorted_by(|item, next| item < next);
    ensure!(ascends, Storage, "`{field}` is out of order, or repeats an item");
    Ok(())
}

fn ensure_each(field: &str, numbers: &[f64], kind: &str, holds: fn(f64) -> bool) -> Result<()> {
    match numbers.iter().find(|&&number| !(number.is_finite() && holds(number))) {
        Some(number) => Err(error!(Storage, "`{field}` holds {number:?}, which is not {kind}")),
        None => Ok(()),
    }
}

pub(crate) fn ensure_numbers(field: &str, numbers: &[f64]) -> Result<()> {
    ensure_each(field, numbers, "a finite number", |_| true)
}

pub(crate) fn ensure_amounts(field: &str, numbers: &[f64]) -> Result<()> {
    ensure_each(field, numbers, "a finite number of at least 0", |number| number >= 0.0)
}

pub(crate) fn ensure_positive(field: &str, numbers: &[f64]) -> Result<()> {
    ensure_each(field, numbers, "a finite number above 0", |number| number > 0.0)
}

/// The numbers are the shares of one whole.
pub(crate) fn ensure_shares(field: &str, shares: &[f64]) -> Result<()> {
    ensure_amounts(field, shares)?;
    let total: f64 = shares.iter().sum();
    ensure!((total - 1.0).abs() <= 1e-6, Storage, "`{field}` sums to {total:?}, not 1");
    Ok(())
}

/// A matrix is stored as its rows, so that the form does not hang on a version of ndarray.
pub(crate) fn rows_of(matrix: &Array2<f64>) -> Vec<Vec<f64>> {
    matrix.rows().into_iter().map(|row| row.to_vec()).collect()
}

/// The matrix of these rows, which must be finite and have this shape.
pub(crate) fn matrix_of(field: &str, rows: &[Vec<f64>], shape: [usize; 2]) -> Result<Array2<f64>> {
    ensure_length(field, rows, shape[0])?;
    for (index, row) in rows.iter().enumerate() {
        ensure_length(field, row, shape[1]).and(ensure_numbers(field, row)).map_err(|error| error.in_row(index))?;
    }
    Ok(Array2::from_shape_fn(shape, |(row, column)| rows[row][column]))
}

stored! {
    Error;
    save |error| { parts: Vec<String> = error.to_parts() }
    load { Self::from_parts(&parts).ok_or_else(|| error!(Storage, "`parts` lacks a known kind or a message")) }
}

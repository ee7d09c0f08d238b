//! Typed results as fields of text, for the one time that they need it: on their way to another rank.

use crate::error::{Error, Result};

pub(crate) type Fields<'a> = std::slice::Iter<'a, String>;

/// A job's result.
pub(crate) trait Message: Sized + Send {
    /// Whether it can be sent. If not, every rank runs all the jobs.
    const IS_SENT: bool = true;

    fn write(&self, fields: &mut Vec<String>);
    fn read(fields: &mut Fields<'_>) -> Option<Self>;
}

/// A result that stays in its process, such as a model.
pub(crate) struct Local<T>(pub(crate) T);

impl<T: Send> Message for Local<T> {
    const IS_SENT: bool = false;

    fn write(&self, _fields: &mut Vec<String>) {}

    fn read(_fields: &mut Fields<'_>) -> Option<Self> {
        None
    }
}

// Rust prints a float with enough digits to read back the same bits.
macro_rules! printed {
    ($($type:ty),+) => {$(
        impl Message for $type {
            fn write(&self, fields: &mut Vec<String>) {
                fields.push(self.to_string());
            }

            fn read(fields: &mut Fields<'_>) -> Option<Self> {
                fields.next()?.parse().ok()
            }
        }
    )+};
}

printed!(f64, usize, bool, String);

macro_rules! tuples {
    ($(($($part:ident $index:tt),*)),+) => {$(
        #[allow(unused_variables, reason = "the empty tuple has no fields")]
        impl<$($part: Message),*> Message for ($($part,)*) {
            const IS_SENT: bool = true $(&& $part::IS_SENT)*;

            fn write(&self, fields: &mut Vec<String>) {
                $(self.$index.write(fields);)*
            }

            fn read(fields: &mut Fields<'_>) -> Option<Self> {
                Some(($($part::read(fields)?,)*))
            }
        }
    )+};
}

tuples!((), (A 0, B 1), (A 0, B 1, C 2));

impl<T: Message> Message for Vec<T> {
    const IS_SENT: bool = T::IS_SENT;

    fn write(&self, fields: &mut Vec<String>) {
        self.len().write(fields);
        self.iter().for_each(|item| item.write(fields));
    }

    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        let mut items = Vec::new();
        for _ in 0..usize::read(fields)? {
            items.push(T::read(fields)?);
        }
        Some(items)
    }
}

impl<T: Message> Message for Option<T> {
    const IS_SENT: bool = T::IS_SENT;

    fn write(&self, fields: &mut Vec<String>) {
        self.is_some().write(fields);
        self.iter().for_each(|value| value.write(fields));
    }

    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        if bool::read(fields)? { T::read(fields).map(Some) } else { Some(None) }
    }
}

impl<T: Message> Message for Result<T> {
    const IS_SENT: bool = T::IS_SENT;

    fn write(&self, fields: &mut Vec<String>) {
        self.is_ok().write(fields);
        match self {
            Ok(value) => value.write(fields),
            Err(error) => error.to_parts().write(fields),
        }
    }

    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        if bool::read(fields)? { T::read(fields).map(Ok) } else { Error::from_parts(&Vec::read(fields)?).map(Err) }
    }
}

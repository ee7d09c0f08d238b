//! Digests of data, by which a checkpoint or a cluster knows that it is the same.

use std::fmt::Debug;

use ndarray::{Array, Dimension};

use super::{Dataset, stable_text};
use crate::random::{digest_of, mix};

/// Features that can be summed up in a digest. Only checkpoints and clusters ask for this.
///
/// Arrays of numbers have it, and so has a `Vec` of anything that is `Debug`, hash maps included. Equal features must
/// give the same digest in every process, so it must not depend on addresses or hash order.
///
/// ```
/// # use foldwise::prelude::*;
/// struct Sentences(Vec<String>);
///
/// impl Fingerprint for Sentences {
///     fn fingerprint(&self) -> u64 {
///         self.0.fingerprint()
///     }
/// }
///
/// assert_ne!(Sentences(vec!["a".into()]).fingerprint(), Sentences(vec!["b".into()]).fingerprint());
/// ```
#[diagnostic::on_unimplemented(
    message = "checkpoints and clusters need a fingerprint of the features `{Self}`",
    note = "derive `Debug` for the items of a `Vec`, or implement `Fingerprint` for your own type"
)]
pub trait Fingerprint {
    /// A digest that changes when the contents do.
    fn fingerprint(&self) -> u64;

    /// The digest in checkpoints of release 0.1.0, which took `Debug` text as it came.
    #[doc(hidden)]
    fn first_fingerprint(&self) -> u64 {
        self.fingerprint()
    }
}

impl<T: Debug> Fingerprint for [T] {
    fn fingerprint(&self) -> u64 {
        // The alternate form keeps ndarray from abridging an array inside an item.
        self.iter().fold(0, |digest, item| mix(digest, digest_of(stable_text(format!("{item:#?}")))))
    }

    fn first_fingerprint(&self) -> u64 {
        self.iter().fold(0, |digest, item| mix(digest, digest_of(format_args!("{item:#?}"))))
    }
}

impl<T: Debug> Fingerprint for Vec<T> {
    fn fingerprint(&self) -> u64 {
        self[..].fingerprint()
    }

    fn first_fingerprint(&self) -> u64 {
        self[..].first_fingerprint()
    }
}

macro_rules! fingerprint_arrays_of {
    ($($element:ty),+; |$value:ident| $bits:expr) => {$(
        impl<D: Dimension> Fingerprint for Array<$element, D> {
            fn fingerprint(&self) -> u64 {
                let shape = self.shape().iter().map(|&length| length as u64);
                shape.chain(self.iter().map(|&$value| $bits)).fold(0, mix)
            }
        }
    )+};
}

fingerprint_arrays_of!(f32; |value| value.to_bits().into());
fingerprint_arrays_of!(f64; |value| value.to_bits());
fingerprint_arrays_of!(u64; |value| value);
fingerprint_arrays_of!(bool, u8, u16, u32; |value| value.into());
fingerprint_arrays_of!(usize, i8, i16, i32, i64; |value| value as u64);

impl<X, Y> Dataset<X, Y> {
    /// A digest of all but the features and targets.
    pub(crate) fn rows_digest(&self) -> u64 {
        let numbers = (0..self.len()).map(|row| self.number_of(row) as u64).fold(self.seed(), mix);
        let digest = mix(numbers, digest_of(format_args!("{:?}", (self.groups(), self.times(), self.weights()))));
        self.label_ends().unwrap_or_default().iter().map(|&end| end as u64).fold(digest, mix)
    }
}

impl<X: Fingerprint, Y: Debug> Fingerprint for Dataset<X, Y> {
    fn fingerprint(&self) -> u64 {
        [self.x().fingerprint(), self.y().fingerprint()].into_iter().fold(self.rows_digest(), mix)
    }

    fn first_fingerprint(&self) -> u64 {
        [self.x().first_fingerprint(), self.y().first_fingerprint()].into_iter().fold(self.rows_digest(), mix)
    }
}

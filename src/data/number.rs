//! What can stand in a column of numbers.

/// A float, an integer or a `bool`, or an `Option` of one, whose `None` is a gap.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number",
    note = "a number is a float, an integer or a `bool`, or an `Option` of one",
    note = "text and enums are categories: use `categorical` for a field, or `Column::categories`"
)]
pub trait Number {
    /// The nearest `f64`, or NaN for a gap.
    fn to_number(&self) -> f64;
}

macro_rules! numbers {
    ($($type:ty),+) => {$(
        impl Number for $type {
            fn to_number(&self) -> f64 {
                *self as f64
            }
        }
    )+};
}

numbers!(f64, f32, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl Number for bool {
    fn to_number(&self) -> f64 {
        f64::from(*self)
    }
}

impl<N: Number> Number for Option<N> {
    fn to_number(&self) -> f64 {
        self.as_ref().map_or(f64::NAN, N::to_number)
    }
}

impl<N: Number> Number for &N {
    fn to_number(&self) -> f64 {
        N::to_number(self)
    }
}

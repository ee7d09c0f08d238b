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

/// From here up, an `f64` stands for more than one integer.
pub(super) const FIRST_INEXACT: f64 = (1u64 << 53) as f64;

/// The shortest text that reads back as this number. A whole one has no point.
pub(super) fn number_text(value: f64) -> String {
    if value == 0.0 || (1e-5..FIRST_INEXACT).contains(&value.abs()) {
        (value + 0.0).to_string()
    } else {
        format!("{value:e}")
    }
}

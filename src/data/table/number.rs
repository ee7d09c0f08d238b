//! Numbers in a table, as text.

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

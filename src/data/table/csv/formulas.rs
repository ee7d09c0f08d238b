//! Keeping text from running as a spreadsheet formula, by an apostrophe before it.

use std::borrow::Cow;

/// Earlier apostrophes are looked past, so that guarding can be undone.
fn needs_guard(text: &str) -> bool {
    let start = text.trim_start_matches(|letter: char| letter == '\'' || letter.is_whitespace() || letter.is_control());
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !start.parse().is_ok_and(f64::is_finite)
}

pub(super) fn guarded(text: Cow<'_, str>) -> Cow<'_, str> {
    if needs_guard(&text) { format!("'{text}").into() } else { text }
}

pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

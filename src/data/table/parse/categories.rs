//! Text that is neither all numbers nor all times.

use std::collections::HashMap;

use super::numbers::{DecimalMark, has_padded_codes, is_amount, is_number, unread};
use super::{Cells, Doubt};
use crate::data::table::Column;
use crate::data::table::levels::Levels;

/// Amounts with up to this many values, which repeat, are a scale, as `36 months` and `60 months` are.
const FEW_LEVELS: usize = 12;
/// Past this many values, most of them unique, a column holds names or prose, where case means little.
const MANY_LEVELS: usize = 100;

pub(super) fn inferred(cells: &Cells, mark: DecimalMark) -> Result<Column, Doubt> {
    let levels = Levels::of_texts(cells.iter());
    let tally = levels.tally();
    // Each program has its own spelling of these two.
    if tally.iter().all(|(text, _)| text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")) {
        return Ok(lowercase(cells));
    }
    let count =
        |passes: fn(&str) -> bool| tally.iter().filter(|(text, _)| passes(text)).map(|&(_, n)| n).sum::<usize>();
    let filled = count(|_| true);
    let is_scale = tally.len() <= FEW_LEVELS && filled >= 4 * tally.len();
    let numeric = if is_scale { count(is_number) } else { count(|text| is_number(text) || is_amount(text)) };
    if 2 * numeric > filled
        && !matches!(has_padded_codes(cells), Some(Ok(())))
        && let Some((row, cell)) = cells.filled().find(|(_, cell)| mark.read(cell).is_none())
    {
        return Err(unread(row, cell, mark));
    }
    if tally.len() <= MANY_LEVELS || 2 * tally.len() <= filled {
        ensure_one_spelling(cells, tally)?;
    }
    Ok(levels.into())
}

fn ensure_one_spelling(cells: &Cells, mut tally: Vec<(&str, usize)>) -> Result<(), Doubt> {
    // The rarer spelling is the one to point at.
    tally.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut spellings = HashMap::new();
    for (text, _) in tally {
        if let Some(usual) = spellings.insert(text.to_lowercase(), text) {
            let row = cells.iter().position(|cell| cell == Some(text)).unwrap_or(0);
            return Err(Doubt::new(row, format!("differs from {usual:?} only in case"), "`lowercase` or `categories`"));
        }
    }
    Ok(())
}

pub(super) fn lowercase(cells: &Cells) -> Column {
    Column::categories_with_gaps(cells.iter().map(|cell| cell.map(str::to_lowercase)))
}

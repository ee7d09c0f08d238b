//! Numbers as people write them.

use super::{Cells, Doubt};
use crate::data::table::Column;
use crate::data::table::number::FIRST_INEXACT;

/// What stands before a number's fraction. The other mark may then group its thousands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::data::table) enum DecimalMark {
    Point,
    Comma,
    /// No value shows it, but nothing speaks against `1.234`. Only `1,234` is in doubt.
    LikelyPoint,
    /// Both are in doubt.
    Unknown,
}

impl DecimalMark {
    /// The mark that a column of numbers shows, by its first value that only one mark can read.
    pub(in crate::data::table) fn shown_by(cells: &Cells) -> Option<Self> {
        let mut marked = cells.filled().map(|(_, cell)| cell).filter(|cell| cell.contains(['.', ',']));
        let shown = |cell: &str| match (Self::Point.read(cell), Self::Comma.read(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        };
        if cells.are_mostly(is_number) { marked.find_map(shown) } else { None }
    }

    pub(in crate::data::table) fn read(self, cell: &str) -> Option<f64> {
        match self {
            Self::Point => cell.parse().ok().or_else(|| ungrouped(cell, '.', ',')),
            Self::Comma if cell.contains(['.', ',']) => ungrouped(cell, ',', '.'),
            Self::LikelyPoint if cell.contains(',') => None,
            Self::Unknown if cell.contains(['.', ',']) => None,
            _ => Self::Point.read(cell),
        }
    }
}

/// Reads a number whose thousands may be set apart by `other`, by spaces or by apostrophes.
fn ungrouped(cell: &str, mark: char, other: char) -> Option<f64> {
    let (sign, unsigned) = match cell.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    if !unsigned.starts_with(|letter: char| letter.is_ascii_digit() || letter == mark) {
        return None;
    }
    let (whole, fraction) = unsigned.split_at(unsigned.find(mark).unwrap_or(unsigned.len()));
    let is_spacer = |letter: char| letter == other || matches!(letter, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’');
    let mut digits = whole.to_owned();
    if let Some(spacer) = whole.chars().find(|&letter| is_spacer(letter)) {
        let (first, rest) = whole.split_once(spacer)?;
        let in_threes = first.len() <= 3 && rest.split(spacer).all(|group| group.len() == 3);
        digits.retain(|letter| letter != spacer);
        if !in_threes || first.starts_with('0') || !is_digits(&digits) {
            return None;
        }
    }
    format!("{sign}{digits}{}", fraction.replacen(mark, ".", 1)).parse().ok()
}

fn is_digits(cell: &str) -> bool {
    cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is a number with either mark.
pub(super) fn is_number(cell: &str) -> bool {
    DecimalMark::Point.read(cell).or_else(|| DecimalMark::Comma.read(cell)).is_some()
}

/// Whether it is a number with a unit, a currency or an accountant's sign: `12 kg`, `$5`, `7%`, `(3.5)`.
/// Names such as `2nd`, `12B` and `1Story` are not.
pub(super) fn is_amount(cell: &str) -> bool {
    const LONGEST_UNIT: usize = 8;
    const CURRENCIES: [&str; 8] = ["EUR", "USD", "GBP", "CHF", "JPY", "R$", "US$", "Rs."];
    let (Some(start), Some(last)) = (cell.find(|c: char| c.is_ascii_digit()), cell.rfind(|c: char| c.is_ascii_digit()))
    else {
        return false;
    };
    let (before, digits, after) = (cell[..start].trim(), &cell[start..=last], &cell[last + 1..]);
    let is_name = matches!(after, "st" | "nd" | "rd" | "th")
        || (after.starts_with(char::is_uppercase) && !matches!(after, "K" | "M") && !CURRENCIES.contains(&after));
    (CURRENCIES.contains(&before) || !before.contains(|letter: char| letter.is_alphabetic() || letter == '#'))
        && !is_name
        && after.trim().chars().count() <= LONGEST_UNIT
        && !after.trim().contains(' ')
        && is_number(digits)
}

/// Whether the column holds codes such as `01234`, or `None` if it has no leading zero. A few such values among
/// shorter ones are more likely slips.
pub(super) fn has_padded_codes(cells: &Cells) -> Option<Result<(), Doubt>> {
    let padded = cells.filled().filter(|(_, cell)| cell.len() > 1 && cell.starts_with('0') && is_digits(cell));
    let (row, shortest) = padded.clone().min_by_key(|(_, cell)| cell.len())?;
    let are_codes = cells.filled().all(|(_, cell)| cell.len() >= shortest.len() && !cell.contains(['.', ',']))
        || padded.count() * 4 >= cells.filled().count();
    let problem = "has a leading zero, as a code does, but the other values look like quantities";
    Some(if are_codes { Ok(()) } else { Err(Doubt::new(row, problem, "`numbers` or `categories`")) })
}

/// `None` unless every cell is a number.
pub(super) fn inferred(cells: &Cells, mark: DecimalMark) -> Option<Result<Column, Doubt>> {
    let values = cells.read(|cell| mark.read(cell)).ok()?;
    if let Some(verdict) = has_padded_codes(cells) {
        return Some(verdict.map(|()| Column::categories_with_gaps(cells.iter())));
    }
    let loses_digits = |&(row, cell): &(usize, &str)| {
        values[row].is_some_and(|value| value.abs() >= FIRST_INEXACT && format!("{value:.0}") != cell)
            && is_digits(cell.trim_start_matches('-'))
    };
    Some(match cells.filled().find(loses_digits) {
        Some((row, _)) => Err(Doubt::new(row, "has more digits than a number keeps", "`numbers` or `categories`")),
        None => Ok(Column::numbers(values)),
    })
}

pub(super) fn declared(cells: &Cells, unit: &str, mark: DecimalMark) -> Result<Column, Doubt> {
    let read =
        |cell: &str| if unit.is_empty() { mark.read(cell) } else { mark.read(cell.replacen(unit, "", 1).trim()) };
    let doubt = |row: usize| unread(row, cells.get(row).replacen(unit, "", 1).trim(), mark);
    cells.read(read).map(Column::numbers).map_err(doubt)
}

/// Why this cell is not read, in a column of numbers.
pub(super) fn unread(row: usize, cell: &str, mark: DecimalMark) -> Doubt {
    let marks = "`decimal_point`, `decimal_comma` or `categories`";
    match mark {
        _ if !is_number(cell) && is_amount(cell) => {
            Doubt::new(row, "is not a plain number, in a column of amounts", "`unit`, `gaps` or `categories`")
        }
        _ if !is_number(cell) => {
            Doubt::new(row, "is not a number, though most of its column is", "`gaps`, `skip_lines` or `categories`")
        }
        DecimalMark::Point => Doubt::new(row, "has a decimal comma, but the numbers are read with a point", marks),
        DecimalMark::Comma => Doubt::new(row, "has a decimal point, but the numbers are read with a comma", marks),
        _ => Doubt::new(row, "may have a decimal mark or a mark between thousands", marks),
    }
}

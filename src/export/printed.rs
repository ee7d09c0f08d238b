//! Columns for settings and targets, which can be of any type, from the way that they print.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::{Named, numbers, texts};
use crate::text::unquoted;

/// One column, of numbers if that is what the values are.
pub(super) fn column(name: &str, values: impl IntoIterator<Item: Debug>) -> Named {
    let printed: Vec<String> = values.into_iter().map(|value| format!("{value:?}")).collect();
    of_cells(name, &printed.iter().map(|text| Some(&**text)).collect::<Vec<_>>())
}

/// One column for each field of a struct, tuple or array, with gaps where a value lacks it.
pub(super) fn columns(name: &str, values: impl IntoIterator<Item: Debug>) -> Vec<Named> {
    of_printed(name, &values.into_iter().map(|value| format!("{value:?}")).collect::<Vec<_>>())
}

pub(super) fn of_printed(name: &str, printed: &[impl AsRef<str>]) -> Vec<Named> {
    let parsed: Vec<_> = printed.iter().map(|text| parse(text.as_ref())).collect();
    let heads: Vec<_> = parsed.iter().map(|(head, _)| Some(*head)).collect();
    let mut fields: Vec<(String, Vec<Option<&str>>)> = Vec::new();
    let mut places = BTreeMap::new();
    for (row, (_, own)) in parsed.iter().enumerate() {
        for (position, &(field, value)) in own.iter().enumerate() {
            let place = *places.entry(field.ok_or(position)).or_insert_with(|| {
                fields.push((
                    field.map_or_else(|| format!("{name} {position}"), String::from),
                    vec![None; printed.len()],
                ));
                fields.len() - 1
            });
            fields[place].1[row] = Some(value);
        }
    }
    // A struct's name says nothing, but an enum's variant does.
    let head = (fields.is_empty() || heads.iter().any(|head| *head != heads[0])).then(|| of_cells(name, &heads));
    head.into_iter().chain(fields.iter().map(|(field, cells)| of_cells(field, cells))).collect()
}

/// `None` is a gap, and `Some(x)` is `x`.
fn of_cells<'a>(name: &str, cells: &[Option<&'a str>]) -> Named {
    let inside = |text: &'a str| text.strip_prefix("Some(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let is_optional = cells.iter().flatten().all(|&text| text == "None" || inside(text) != text);
    let cells =
        cells.iter().map(|cell| if is_optional { cell.filter(|&text| text != "None").map(inside) } else { *cell });
    let number = |text: &str| {
        // A long integer would lose digits, and a variant may be named `Infinity`.
        let is_exact = text
            .parse::<i128>()
            .map_or(text.contains(['.', 'e']) || text.ends_with("inf"), |whole| whole.unsigned_abs() <= 1 << 53);
        text.parse::<f64>().ok().filter(|_| is_exact)
    };
    match cells.clone().map(|cell| cell.map_or(Some(f64::NAN), number)).collect::<Option<Vec<f64>>>() {
        Some(values) => numbers(name, values),
        None => texts(name, cells.map(|cell| cell.map(unquoted))),
    }
}

type Field<'a> = (Option<&'a str>, &'a str);

/// The name before the brackets, or all of a plain value, and the fields with their names.
fn parse(text: &str) -> (&str, Vec<Field<'_>>) {
    let is_name =
        |word: &str| !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "_#".contains(letter));
    let fields = |list, separator: &str| {
        let named = |item| str::split_once(item, separator).filter(|(name, _)| is_name(name));
        items(list)
            .into_iter()
            .map(|item| named(item).map_or((None, item), |(name, value)| (Some(name), value)))
            .collect()
    };
    // As `grid!` prints.
    if text.split_once(" = ").is_some_and(|(name, _)| is_name(name)) {
        return ("", fields(text, " = "));
    }
    let bracketed = text
        .split_once(['{', '(', '['])
        .and_then(|(head, rest)| Some((head.trim(), rest.strip_suffix(['}', ')', ']'])?)));
    match bracketed.filter(|&(head, _)| head.is_empty() || (is_name(head) && head != "Some")) {
        Some((head, list)) => (head, fields(list, ": ")),
        None => (text, Vec::new()),
    }
}

/// The parts between those commas that are outside all brackets and quotes.
fn items(list: &str) -> Vec<&str> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let is_between = |letter: char| {
        match (quote, letter) {
            _ if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(opening), _) => quote = (letter != opening).then_some(opening),
            (None, '"' | '\'') => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, _) => return letter == ',' && depth == 0,
        }
        false
    };
    list.split(is_between).map(str::trim).filter(|item| !item.is_empty()).collect()
}

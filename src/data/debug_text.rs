//! `Debug` text in a form that is the same in every process and under every compiler.

use std::str::Chars;

/// The text with the entries of each map and set in order, and with `\u{..}` escapes undone, since
/// hash order changes from run to run and what is escaped changes with Unicode. Other text is unchanged.
pub(crate) fn stable_text(text: String) -> String {
    if !text.contains('{') {
        return text;
    }
    let mut stable = String::with_capacity(text.len());
    let mut letters = text.chars();
    while let Some(stray) = copy_item(&mut letters, &mut stable, 0) {
        stable.push(stray);
    }
    stable
}

/// Text that nests deeper than this is copied as it is, which bounds the recursion.
const DEEPEST: usize = 128;

/// Copies up to a comma or a closing bracket that is not within the item, and gives that letter.
fn copy_item(letters: &mut Chars<'_>, text: &mut String, depth: usize) -> Option<char> {
    while let Some(letter) = letters.next() {
        match letter {
            ',' | ')' | ']' | '}' => return Some(letter),
            '(' | '[' | '{' if depth < DEEPEST => copy_list(letter, letters, text, depth + 1),
            '"' | '\'' => copy_quoted(letter, letters, text),
            _ => text.push(letter),
        }
    }
    None
}

fn copy_list(opening: char, letters: &mut Chars<'_>, text: &mut String, depth: usize) {
    // A struct's braces follow its name; a map's or a set's follow none.
    let is_unordered = opening == '{' && !text.trim_end().ends_with(|last: char| last.is_alphanumeric() || last == '_');
    let mut items = Vec::new();
    let closing = loop {
        let mut item = String::new();
        let end = copy_item(letters, &mut item, depth);
        items.push(if is_unordered { item.trim().to_owned() } else { item });
        if end != Some(',') {
            break end;
        }
    };
    if is_unordered {
        items.sort_unstable();
    }
    text.push(opening);
    text.push_str(&items.join(","));
    text.extend(closing);
}

fn copy_quoted(quote: char, letters: &mut Chars<'_>, text: &mut String) {
    text.push(quote);
    while let Some(letter) = letters.next() {
        let code = letters.as_str().strip_prefix("u{").filter(|_| letter == '\\').and_then(|rest| rest.split_once('}'));
        if let Some((digits, rest)) = code {
            text.extend(u32::from_str_radix(digits, 16).ok().and_then(char::from_u32));
            *letters = rest.chars();
            continue;
        }
        text.push(letter);
        match letter {
            '\\' => text.extend(letters.next()),
            _ if letter == quote => return,
            _ => {}
        }
    }
}

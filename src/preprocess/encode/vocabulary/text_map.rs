//! A map from texts that is built once, and is quick to build and to search.

/// In the order of the texts. Each stands beside its first bytes, which decide most comparisons
/// without a visit to its own memory.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::preprocess::encode) struct TextMap(Vec<(u64, String, usize)>);

impl TextMap {
    /// A repeated text keeps its first value.
    pub(in crate::preprocess::encode) fn new<'a>(entries: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let mut entries: Vec<_> = entries.map(|(text, value)| (first_bytes(text), text.to_owned(), value)).collect();
        entries.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        entries.dedup_by(|a, b| (a.0, &a.1) == (b.0, &b.1));
        Self(entries)
    }

    pub(in crate::preprocess::encode) fn get(&self, text: &str) -> Option<usize> {
        let start = first_bytes(text);
        let rest = &self.0[self.0.partition_point(|entry| entry.0 < start)..];
        let place = match rest.first()? {
            (_, first, _) if first == text => 0,
            _ => rest.binary_search_by(|entry| (entry.0, entry.1.as_str()).cmp(&(start, text))).ok()?,
        };
        Some(rest[place].2)
    }

    pub(in crate::preprocess::encode) fn iter(&self) -> impl ExactSizeIterator<Item = (&String, &usize)> {
        self.0.iter().map(|(_, text, value)| (text, value))
    }
}

/// Ordered as the texts are, where they differ in these.
fn first_bytes(text: &str) -> u64 {
    text.bytes().zip((0..8).rev()).fold(0, |bytes, (byte, place)| bytes | u64::from(byte) << (8 * place))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn it_agrees_with_the_standard_map() {
        let texts = ["b", "", "a\0", "a", "Some(\"long 2\")", "Some(\"long 10\")", "Some(\"long", "é", "10", "9", "a"];
        for known in 0..=texts.len() {
            let entries = || texts[..known].iter().enumerate().map(|(value, &text)| (text, value));
            let (map, standard) = (TextMap::new(entries()), BTreeMap::from_iter(entries().rev()));
            assert!(map.iter().map(|(text, value)| (text.as_str(), *value)).eq(standard.clone()));
            assert_eq!(texts.map(|text| map.get(text)), texts.map(|text| standard.get(text).copied()));
        }
    }
}

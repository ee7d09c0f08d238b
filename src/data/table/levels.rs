//! Categories, stored as codes.

use std::collections::HashMap;
use std::sync::Arc;

use crate::data::Coded;

#[derive(Clone)]
pub(crate) struct Levels {
    /// Ascending. A selection of rows shares the whole list, so it may hold texts that only held-out rows have.
    pub(crate) texts: Arc<[String]>,
    /// 0 for a gap, or else one more than the index in `texts`.
    pub(crate) codes: Arc<Vec<usize>>,
}

impl Levels {
    pub(super) fn of_texts(values: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Self {
        let mut arrivals: HashMap<String, usize> = HashMap::new();
        let mut code_of = |text: &str| {
            arrivals.get(text).copied().unwrap_or_else(|| {
                arrivals.insert(text.to_owned(), arrivals.len() + 1);
                arrivals.len()
            })
        };
        let mut codes: Vec<usize> = values.into_iter().map(|text| text.map_or(0, |t| code_of(t.as_ref()))).collect();
        let mut ascending: Vec<(String, usize)> = arrivals.into_iter().collect();
        ascending.sort_unstable();
        let mut ranks = vec![0; ascending.len() + 1];
        ascending.iter().zip(1..).for_each(|(&(_, arrival), rank)| ranks[arrival] = rank);
        codes.iter_mut().for_each(|code| *code = ranks[*code]);
        Self { texts: ascending.into_iter().map(|(text, _)| text).collect(), codes: Arc::new(codes) }
    }

    /// Levels in the order of their keys. Each takes its text from one of its rows.
    pub(super) fn of_keys(keys: &[Option<i64>], text_of_row: impl Fn(usize) -> String) -> Self {
        let Coded { distinct, mut codes } = Coded::new(keys);
        let shift = usize::from(distinct.first() != Some(&None));
        let mut rows = vec![0; distinct.len() + shift];
        for (row, code) in codes.iter_mut().enumerate() {
            *code += shift;
            rows[*code] = row;
        }
        Self { texts: rows[1..].iter().map(|&row| text_of_row(row)).collect(), codes: Arc::new(codes) }
    }

    pub(super) fn text(&self, row: usize) -> Option<&str> {
        Some(&self.texts[self.codes.get(row)?.checked_sub(1)?])
    }

    /// Each text that some row has, with the number of its rows.
    pub(super) fn tally(&self) -> Vec<(&str, usize)> {
        let mut counts = vec![0; self.texts.len() + 1];
        self.codes.iter().for_each(|&code| counts[code] += 1);
        self.texts.iter().map(String::as_str).zip(counts.into_iter().skip(1)).filter(|&(_, count)| count > 0).collect()
    }
}

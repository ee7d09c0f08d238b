//! Results as lines of text, for checkpoints and for messages between ranks.

use crate::error::{Error, Result};

/// One value of one candidate, or why there is none.
#[derive(Debug, Clone)]
pub(crate) struct Record {
    pub(crate) candidate: usize,
    /// Which scorer. An error under the first fails the candidate.
    pub(crate) column: usize,
    /// The split, or the repeat for a pooled scorer's value.
    pub(crate) index: usize,
    pub(crate) value: Result<f64>,
}

impl Record {
    pub(super) fn to_fields(&self) -> Vec<String> {
        let place = [self.candidate, self.column, self.index].map(|number| number.to_string());
        [place.to_vec(), value_fields(self.value.as_ref().map(std::slice::from_ref))].concat()
    }

    pub(super) fn from_fields(fields: &[String]) -> Option<Self> {
        let [candidate, column, index, value @ ..] = fields else { return None };
        let value = match parse_values(value)? {
            Ok(values) => Ok(*values.first()?),
            Err(error) => Err(error),
        };
        Some(Self {
            candidate: candidate.parse().ok()?,
            column: column.parse().ok()?,
            index: index.parse().ok()?,
            value,
        })
    }
}

/// Rust prints a float with enough digits to read back the same bits.
pub(super) fn value_fields(values: Result<&[f64], &Error>) -> Vec<String> {
    values.map_or_else(Error::to_parts, |values| values.iter().map(|value| format!("{value:?}")).collect())
}

pub(super) fn parse_values(fields: &[String]) -> Option<Result<Vec<f64>>> {
    let values: Result<Vec<f64>, _> = fields.iter().map(|field| field.parse()).collect();
    values.ok().map(Ok).or_else(|| Error::from_parts(fields).map(Err))
}

/// The sign that starts an escape comes first.
const ESCAPES: [(&str, &str); 4] = [("%", "%25"), ("\t", "%09"), ("\n", "%0A"), ("\r", "%0D")];

/// Tab-separated, without a newline.
pub(super) fn to_line(fields: &[String]) -> String {
    let escape = |field: &String| ESCAPES.iter().fold(field.clone(), |text, (plain, code)| text.replace(plain, code));
    fields.iter().map(escape).collect::<Vec<_>>().join("\t")
}

pub(super) fn from_line(line: &str) -> Vec<String> {
    let unescape =
        |field: &str| ESCAPES.iter().rev().fold(field.to_owned(), |text, (plain, code)| text.replace(code, plain));
    line.split('\t').map(unescape).collect()
}

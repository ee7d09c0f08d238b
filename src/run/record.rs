//! Results as lines of text, for checkpoints and for messages between ranks.

use std::fmt;

use crate::error::{Error, Result};

/// One value of one candidate, or why there is none.
#[derive(Debug, Clone)]
pub(crate) struct Record {
    pub(crate) candidate: usize,
    /// Which scorer. An error under the first fails the candidate.
    pub(crate) column: usize,
    /// Which of the scorer's values; for a failure or a sketch, the split.
    pub(crate) index: usize,
    pub(crate) value: Result<f64>,
}

impl Record {
    pub(super) fn from_fields(fields: &[String]) -> Option<Self> {
        let [candidate, column, index, value @ ..] = fields else { return None };
        let value = match value {
            [number] => Ok(number.parse().ok()?),
            parts => Err(Error::from_parts(parts)?),
        };
        Some(Self {
            candidate: candidate.parse().ok()?,
            column: column.parse().ok()?,
            index: index.parse().ok()?,
            value,
        })
    }
}

/// Its fields, as a line.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\t{}\t{}\t", self.candidate, self.column, self.index)?;
        match &self.value {
            // Rust prints a float with enough digits to read back the same bits.
            Ok(value) => write!(f, "{value:?}"),
            Err(error) => f.write_str(&to_line(&error.to_parts())),
        }
    }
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

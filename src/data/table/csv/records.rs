//! A file's rows, with their line numbers.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::formulas::unguarded;
use crate::data::table::parse::trimmed;
use crate::error::{Error, Result, error};

pub(super) struct Records<'a> {
    text: &'a str,
    separator: u8,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    /// Where the current record starts, as a byte and as a line. The parser's own count misses `\r` and blank lines.
    start: usize,
    pub(super) line: usize,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        let reader =
            ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
        Self { text, separator, reader, record: StringRecord::new(), start: 0, line: 1 }
    }

    /// Moves to the next row that is not blank, if there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        loop {
            let rest = self.text[self.end()..].trim_start_matches(['\r', '\n']);
            let passed = &self.text.as_bytes()[self.start..self.text.len() - rest.len()];
            let ends_line =
                |&(at, &byte): &(usize, &u8)| byte == b'\n' || (byte == b'\r' && passed.get(at + 1) != Some(&b'\n'));
            self.line += passed.iter().enumerate().filter(ends_line).count();
            self.start += passed.len();
            if !self.reader.read_record(&mut self.record).map_err(|error| self.at(error!(InvalidData, "{error}")))? {
                return Ok(false);
            }
            if self.record.as_slice().contains(['\r', '\n', '"']) {
                self.ensure_quotes_close()?;
                self.join_padded_quotes();
            }
            if self.record.iter().any(|cell| !trimmed(cell).is_empty()) {
                return Ok(true);
            }
        }
    }

    pub(super) fn n_cells(&self) -> usize {
        self.record.len()
    }

    pub(super) fn n_filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.record
            .iter()
            .map(|cell| unguarded(trimmed(cell)))
            .map(|cell| if cell.contains('\u{a0}') { cell.replace('\u{a0}', " ").into() } else { cell.into() })
    }

    pub(super) fn at(&self, error: Error) -> Error {
        error.at(format!("line {}", self.line))
    }

    fn end(&self) -> usize {
        self.reader.position().byte() as usize
    }

    /// The parser lets a stray quote swallow the rows below it.
    fn ensure_quotes_close(&self) -> Result<()> {
        let written = &self.text[self.start..self.end()];
        let is_open = |cell: &&str| {
            cell.contains(['\r', '\n'])
                && !written.contains(&format!("\"{}\"", cell.trim_end().replace('"', "\"\"")))
                && !written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        };
        match self.record.iter().find(is_open).and_then(|cell| cell.split(['\r', '\n']).next()) {
            Some(start) => Err(self.at(error!(InvalidData, "the quote before {start:?} is not closed; correct it"))),
            None => Ok(()),
        }
    }

    /// The parser takes a quote after a space as text, and so cuts `1, "Lee, Ann"` in three.
    fn join_padded_quotes(&mut self) {
        let (mut joined, mut cells) = (StringRecord::new(), self.record.iter());
        let closes = |cell: &str| cell.trim_end().ends_with('"');
        let mut may_close = true;
        while let Some(cell) = cells.next() {
            let opened = cell.strip_prefix(' ').and_then(|cell| cell.trim_start().strip_prefix('"'));
            let more = opened.filter(|_| may_close).and_then(|first| {
                let more = [first].into_iter().chain(cells.clone()).position(closes);
                may_close = more.is_some();
                more
            });
            if let Some((first, more)) = opened.zip(more) {
                let parts: Vec<&str> = [first].into_iter().chain(cells.by_ref().take(more)).collect();
                let quoted = parts.join(&char::from(self.separator).to_string());
                joined.push_field(&quoted[..quoted.trim_end().len() - 1].replace("\"\"", "\""));
            } else {
                joined.push_field(cell);
            }
        }
        self.record = joined;
    }
}

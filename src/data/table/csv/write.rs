//! Writing a table.

use std::fs::File;
use std::io;
use std::path::Path;

use super::formulas::guarded;
use crate::data::table::{Column, ColumnKind, Table};
use crate::error::{Result, error};

impl Table {
    /// Writes the table as a CSV file in UTF-8, with commas and a header, in place of any file at that path.
    ///
    /// Numbers keep every digit, and whole ones have no point. A gap is an empty cell. Text that a spreadsheet would
    /// run as a formula gets an apostrophe before it, which [`read_csv`](Self::read_csv) takes off.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write_csv(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let written = File::create(path).and_then(|file| self.write_records(file));
        written.map_err(|error| error!(Storage, "cannot write {}: {error}", path.display()))
    }

    fn write_records(&self, file: File) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(file);
        writer.write_record(self.names.iter().map(|name| guarded(name.into()).into_owned()))?;
        for row in 0..self.rows {
            // Readers skip a row of empty cells.
            let gap = if self.columns.iter().all(|column| column.is_gap(row)) { "NA" } else { "" };
            let cell = |column: &Column| match column.text(row) {
                Some(text) if column.kind() == ColumnKind::Categories => guarded(text).into_owned(),
                text => text.unwrap_or(gap.into()).into_owned(),
            };
            writer.write_record(self.columns.iter().map(cell))?;
        }
        writer.flush()
    }
}

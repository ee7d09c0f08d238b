//! From a file's bytes to a table.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;
use rayon::prelude::*;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::CsvReader;
use super::layout::{ROW_LABELS, Sheet};
use crate::data::table::parse::{DecimalMark, Declared, Doubt, Notation, parse};
use crate::data::table::{Column, Table, positions_of};
use crate::error::{Error, Result, ensure, error};

const MAX_BYTES: u64 = 4 << 30;

impl Table {
    /// Reads a CSV file as people and spreadsheets save it, and tells each column's kind from its values.
    ///
    /// The [guide](crate::guide::csv) lists the forms that it takes.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let penguins = Table::read_csv("examples/data/penguins.csv")?;
    /// assert_eq!(penguins.column("sex")?.n_gaps(), 11);
    /// let data = penguins.classification("species")?;
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, or not without a guess. The message then gives the line, the column, the value,
    /// and the settings of [`CsvReader`] that decide it.
    pub fn read_csv(path: impl AsRef<Path>) -> Result<Self> {
        CsvReader::new().read(path)
    }
}

impl CsvReader {
    /// Reads the file at this path.
    ///
    /// # Errors
    /// As for [`Table::read_csv`].
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table> {
        self.read_file(path.as_ref())
    }

    fn read_file(&self, path: &Path) -> Result<Table> {
        let failed = |error| error!(Storage, "cannot read {}: {error}", path.display());
        let file = File::open(path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        ensure_size(size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        self.read_bytes(bytes).map_err(|error| error.at(path.display().to_string()))
    }

    /// Reads a file's contents.
    ///
    /// # Errors
    /// As for [`Table::read_csv`].
    pub fn read_bytes(&self, bytes: impl AsRef<[u8]>) -> Result<Table> {
        let sheet = self.sheet_of(&self.decode(bytes.as_ref())?)?;
        drop(bytes);
        self.table_of(sheet)
    }

    fn decode<'a>(&self, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
        ensure_size(bytes.len() as u64)?;
        let name = self.encoding.as_deref().unwrap_or_else(|| csv_nose::detect_encoding(bytes).name);
        let unknown = || error!(InvalidSetting, "no encoding is named {name:?}; give one such as \"windows-1252\"");
        let (text, encoding, is_damaged) = Encoding::for_label(name.as_bytes()).ok_or_else(unknown)?.decode(bytes);
        let name = encoding.name();
        ensure!(
            !is_damaged,
            InvalidData,
            "the file is not {name} text; save it as CSV, or give `CsvReader` its `encoding`"
        );
        // macOS may store an accent apart from its letter.
        Ok(if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() })
    }

    fn table_of(&self, mut sheet: Sheet) -> Result<Table> {
        let names: Vec<String> = sheet.columns.iter().map(|(name, _)| name.clone()).collect();
        positions_of(self.declared.keys().chain(&self.dropped), &names)?;
        if !self.keeps_totals {
            ensure_no_total_label(&sheet)?;
        }
        sheet.columns.retain(|(name, cells)| {
            let counts_from = |first: usize| cells.iter().zip(first..).all(|(cell, n)| cell == Some(&n.to_string()));
            !(self.dropped.contains(name) || (name == ROW_LABELS && (counts_from(0) || counts_from(1))))
        });
        let notation = Notation { mark: self.mark.unwrap_or_else(|| self.decimal_mark(&sheet)), order: self.order };
        let columns = std::mem::take(&mut sheet.columns).into_par_iter().map(|(name, cells)| {
            let column =
                parse(&cells, self.declared.get(&name), notation).map_err(|Doubt { row, problem, settings }| {
                    error!(
                        InvalidData,
                        "{:?} {problem}; correct it, or use `CsvReader` with {settings}",
                        cells.get(row)
                    )
                    .at(format!("line {}, column {name:?}", sheet.lines[row]))
                })?;
            Ok((name, column))
        });
        // Gathered first, so that the error is the leftmost for any number of threads.
        let columns: Vec<Result<(String, Column)>> = columns.collect();
        let table = Table::new(columns.into_iter().collect::<Result<Vec<_>>>()?)?;
        if self.header_line.is_none() && self.names.is_none() {
            ensure_header(&table, sheet.header_line, notation.mark)
                .map_err(|error| error.at(format!("line {}", sheet.header_line)))?;
        }
        match sheet.lines.last() {
            Some(&line) if !self.keeps_totals && ends_in_sums(&table) => Err(totals(line, "sums up the rows above")),
            _ => Ok(table),
        }
    }

    /// One program wrote the whole file, so the columns that show their mark speak for the rest.
    fn decimal_mark(&self, sheet: &Sheet) -> DecimalMark {
        let numeric =
            |name: &String| self.declared.get(name).is_none_or(|declared| matches!(declared, Declared::Numbers { .. }));
        let columns = sheet.columns.par_iter().filter(|(name, _)| numeric(name));
        let shown: Vec<DecimalMark> = columns.filter_map(|(_, cells)| DecimalMark::shown_by(cells)).collect();
        let commas = shown.iter().filter(|&&mark| mark == DecimalMark::Comma).count();
        match shown.len() {
            0 if sheet.separator == b',' => DecimalMark::LikelyPoint,
            0 => DecimalMark::Unknown,
            all if 2 * commas > all => DecimalMark::Comma,
            _ => DecimalMark::Point,
        }
    }
}

fn ensure_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_BYTES, TooLarge, "the file is past the limit of 4 GiB; keep fewer rows or columns");
    Ok(())
}

/// Refuses a header that reads as one more row. Numbers that ascend, such as years, are names.
fn ensure_header(table: &Table, line: usize, mark: DecimalMark) -> Result<()> {
    let numeric = table.columns().filter(|(_, column)| column.as_numbers().is_some() && column.n_gaps() < table.rows);
    let Some(names) = numeric.map(|(name, _)| mark.read(name)).collect::<Option<Vec<f64>>>() else { return Ok(()) };
    // One column with decimal commas looks like two below a title.
    let may_be_one_value = line > 1 && table.n_columns() == 2;
    ensure!(
        names.is_empty() || (names.len() > 1 && !may_be_one_value && names.is_sorted_by(|name, next| name < next)),
        InvalidData,
        "the header has values such as {} for names; use `CsvReader` with `names`, `header_line` or `separator`",
        names[0]
    );
    Ok(())
}

fn totals(line: usize, sign: &str) -> Error {
    error!(InvalidData, "the last row {sign}, as totals do; use `CsvReader` with `skip_lines` or `keep_last_row`")
        .at(format!("line {line}"))
}

fn ensure_no_total_label(sheet: &Sheet) -> Result<()> {
    const LABELS: [&str; 7] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale"];
    let Some((&line, above)) = sheet.lines.split_last() else { return Ok(()) };
    let first_filled = sheet.columns.iter().map(|(_, cells)| cells).find(|cells| !cells.get(above.len()).is_empty());
    let Some(cells) = first_filled else { return Ok(()) };
    let label = cells.get(above.len());
    let is_total = LABELS.contains(&label.to_lowercase().trim_end_matches(':'))
        && cells.filled().filter(|&(_, cell)| cell == label).count() == 1;
    if is_total { Err(totals(line, &format!("starts with {label:?}"))) } else { Ok(()) }
}

/// Whether most numbers in the last row are the sums of their columns, each of too many terms for chance.
fn ends_in_sums(table: &Table) -> bool {
    const FEWEST_TERMS: usize = 6;
    let numbers = table.columns.iter().filter_map(|column| column.as_numbers()?.split_last());
    let is_sum = |(last, above): (&f64, &[f64])| {
        let terms = above.iter().filter(|value| value.abs() > 0.0);
        terms.clone().all(|term| term.signum() == last.signum())
            && terms.clone().count() >= FEWEST_TERMS
            && (terms.sum::<f64>() / last - 1.0).abs() <= 1e-6
    };
    numbers.filter(|(last, _)| !last.is_nan()).map(|column| if is_sum(column) { 1 } else { -1 }).sum::<i64>() > 0
}

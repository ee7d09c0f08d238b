//! Finding the header and the cells below it.

use csv_nose::{Metadata, Sniffer};

use super::CsvReader;
use super::records::Records;
use crate::data::table::names::numbering_repeats;
use crate::data::table::parse::Cells;
use crate::error::{Result, ensure, error};
use crate::text::counted;

/// The name of a first column that has none, as pandas and R write their row labels.
pub(super) const ROW_LABELS: &str = "unnamed";

/// The layout is told from this many lines, as many as the sniffer looks at.
const SAMPLED_LINES: usize = 100;

const USUAL_SEPARATORS: [u8; 4] = *b",;\t|";

/// A file cut into columns of text.
pub(super) struct Sheet {
    pub(super) separator: u8,
    pub(super) header_line: usize,
    pub(super) columns: Vec<(String, Cells)>,
    /// Each row's line.
    pub(super) lines: Vec<usize>,
}

impl CsvReader {
    pub(super) fn sheet_of(&self, text: &str) -> Result<Sheet> {
        let (separator, width) = self.sniff(text)?;
        let mut records = Records::new(text, separator);
        let header = self.header(&mut records, width.min(most_filled(text, separator)?))?;
        let header_line = records.line;
        let names = self.names.clone().unwrap_or_else(|| header.clone());
        let least = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let mut columns: Vec<(String, Cells)> = names.into_iter().map(|name| (name, Cells::default())).collect();
        columns.truncate(least);
        if let Some((first, _)) = columns.first_mut().filter(|(name, _)| name.is_empty()) {
            *first = ROW_LABELS.to_owned();
        }

        let mut lines = Vec::new();
        while records.advance()? {
            if !self.skipped_lines.contains(&records.line) {
                self.add_row(&records, &header, &mut columns).map_err(|error| records.at(error))?;
                lines.push(records.line);
            }
        }
        columns.retain(|(name, _)| !name.is_empty());
        let (names, cells): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let distinct = numbering_repeats(names.clone());
        if let Some((name, _)) = names.iter().zip(&distinct).find(|(old, new)| old != new && !self.numbers_repeats) {
            let remedy = "rename one, or use `CsvReader` with `number_repeated_names`, `header_line` or `names`";
            return Err(
                error!(InvalidData, "two columns are named {name:?}; {remedy}").at(format!("line {header_line}"))
            );
        }
        Ok(Sheet { separator, header_line, columns: distinct.into_iter().zip(cells).collect(), lines })
    }

    /// The separator, and the usual number of cells in a row.
    fn sniff(&self, text: &str) -> Result<(u8, usize)> {
        ensure!(!text.trim().is_empty(), InvalidData, "the file is empty; it needs a header and rows");
        let lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
        let sample = lines.take(SAMPLED_LINES).collect::<Vec<_>>().join("\n");
        let sniff_with = |separator: u8| Sniffer::new().delimiter(separator).sniff_bytes(sample.as_bytes()).ok();
        if let Some(separator) = self.separator {
            ensure!(
                separator.is_ascii(),
                InvalidSetting,
                "the separator {separator} is not ASCII; give one like `b';'`"
            );
            return Ok((separator, sniff_with(separator).map_or(1, |found| found.num_fields)));
        }
        // The sniffer may settle on a mark inside the values, as in `2,4-D`, which the header lacks. So a separator
        // that cuts every line alike comes first, and any other must be a usual one.
        let best = Sniffer::new().sniff_bytes(sample.as_bytes()).ok();
        let is_even = |found: &Metadata| !found.dialect.flexible && found.num_fields > 1;
        let even = best.clone().into_iter().chain(USUAL_SEPARATORS.into_iter().filter_map(sniff_with)).find(is_even);
        let found = even.or(best.filter(|found| USUAL_SEPARATORS.contains(&found.dialect.delimiter)));
        let found = found.filter(|found| found.dialect.delimiter.is_ascii());
        Ok(found.map_or((b',', 1), |found| (found.dialect.delimiter, found.num_fields)))
    }

    /// Reads up to the header, and gives its cells. Titles and notes above it fill at most half of a row.
    fn header(&self, records: &mut Records<'_>, width: usize) -> Result<Vec<String>> {
        if self.names.is_some() && self.header_line.is_none() {
            return Ok(Vec::new());
        }
        while records.advance()? {
            let cells: Vec<String> = records.cells().map(Into::into).collect();
            // Row labels have no name.
            let filled = records.n_filled() + usize::from(width == 2 && cells[0].is_empty());
            let is_header = match self.header_line {
                Some(line) => records.line >= line,
                None => 2 * filled > width && !self.skipped_lines.contains(&records.line),
            };
            if is_header {
                ensure!(
                    !cells.iter().any(|cell| cell.contains('\0')),
                    InvalidData,
                    "the file is not text; save it as CSV, or give `CsvReader` its `encoding`"
                );
                return Ok(cells);
            }
        }
        Err(error!(InvalidData, "no line is a header; use `CsvReader` with `header_line`, `separator` or `names`"))
    }

    fn add_row(&self, records: &Records<'_>, header: &[String], columns: &mut [(String, Cells)]) -> Result<()> {
        let layout = "correct it, or use `CsvReader` with `skip_lines`, `header_line`, `separator` or `names`";
        ensure!(
            records.n_cells() >= columns.len(),
            InvalidData,
            "the row that starts with {:?} has {} for {}; {layout}",
            records.cells().next().unwrap_or_default(),
            counted(records.n_cells(), "cell"),
            counted(columns.len(), "column")
        );
        ensure!(
            header.len() < 2 || !records.cells().eq(header.iter().map(String::as_str)),
            InvalidData,
            "the header, which starts with {:?}, is repeated; remove it, or use `CsvReader` with `skip_lines`",
            header[0]
        );
        for (position, cell) in records.cells().enumerate() {
            match columns.get_mut(position).filter(|(name, _)| !name.is_empty()) {
                Some((_, cells)) => cells.push(if self.gaps.iter().any(|gap| *gap == cell) { "" } else { &cell }),
                None => ensure!(
                    cell.is_empty(),
                    InvalidData,
                    "{cell:?}, in cell {}, has no column name; {layout}",
                    position + 1
                ),
            }
        }
        Ok(())
    }
}

/// The most cells that one of the first rows fills. A spreadsheet may pad every row with many more.
fn most_filled(text: &str, separator: u8) -> Result<usize> {
    let (mut records, mut most) = (Records::new(text, separator), 0);
    while records.advance()? {
        most = most.max(records.n_filled());
        if records.line >= SAMPLED_LINES {
            break;
        }
    }
    Ok(most)
}

//! The settings that decide what a file leaves open.

use std::collections::{BTreeMap, BTreeSet};

use crate::data::table::parse::{DateOrder, DecimalMark, Declared, GAPS};

/// Reads a CSV file with settings, for when [`Table::read_csv`](crate::data::Table::read_csv) would have to guess.
/// Its errors name the settings that apply.
///
/// ```
/// # use foldwise::prelude::*;
/// let file = "sold;price\n01/02/2024;800 EUR\n03/02/2024;950\n";
/// assert!(CsvReader::new().read_bytes(file).is_err());
///
/// let table = CsvReader::new().day_first().unit("price", "EUR").read_bytes(file)?;
/// assert_eq!(table.column("price")?.as_numbers(), Some(&[800.0, 950.0][..]));
/// assert_eq!(table.column("sold")?.text(0).unwrap(), "2024-02-01");
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct CsvReader {
    pub(super) separator: Option<u8>,
    pub(super) encoding: Option<String>,
    pub(super) header_line: Option<usize>,
    pub(super) names: Option<Vec<String>>,
    pub(super) numbers_repeats: bool,
    pub(super) skipped_lines: BTreeSet<usize>,
    pub(super) keeps_totals: bool,
    pub(super) dropped: Vec<String>,
    pub(super) gaps: Vec<String>,
    pub(super) mark: Option<DecimalMark>,
    pub(super) order: Option<DateOrder>,
    pub(super) declared: BTreeMap<String, Declared>,
}

impl Default for CsvReader {
    fn default() -> Self {
        Self::new()
    }
}

impl CsvReader {
    /// The settings of `Table::read_csv`.
    pub fn new() -> Self {
        Self {
            separator: None,
            encoding: None,
            header_line: None,
            names: None,
            numbers_repeats: false,
            skipped_lines: BTreeSet::new(),
            keeps_totals: false,
            dropped: Vec::new(),
            gaps: GAPS.map(String::from).into(),
            mark: None,
            order: None,
            declared: BTreeMap::new(),
        }
    }

    /// What stands between cells, such as `b';'`.
    #[doc(alias = "delimiter")]
    pub fn separator(self, separator: u8) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// The file's encoding, by its name on the web, such as `windows-1250` or `shift_jis`.
    pub fn encoding(self, name: impl Into<String>) -> Self {
        Self { encoding: Some(name.into()), ..self }
    }

    /// The line of the header, counted from 1. Those above it are skipped.
    pub fn header_line(self, line: usize) -> Self {
        Self { header_line: Some(line), ..self }
    }

    /// Names the columns of a file that has no header. With [`header_line`](Self::header_line), they replace its names.
    pub fn names(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { names: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Calls a second column named `age` by the name `age 2`, and so on.
    pub fn number_repeated_names(self) -> Self {
        Self { numbers_repeats: true, ..self }
    }

    /// Skips these lines, counted from 1, such as a row of units or of totals.
    pub fn skip_lines(mut self, lines: impl AsRef<[usize]>) -> Self {
        self.skipped_lines.extend(lines.as_ref());
        self
    }

    /// Takes the last row as data, though it looks like a row of totals.
    pub fn keep_last_row(self) -> Self {
        Self { keeps_totals: true, ..self }
    }

    /// Leaves these columns out, whatever they hold.
    pub fn without(mut self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.dropped.extend(columns.into_iter().map(Into::into));
        self
    }

    /// More spellings of a gap, such as `-` or `-999`.
    #[doc(alias = "na_values")]
    pub fn gaps(mut self, spellings: impl IntoIterator<Item: Into<String>>) -> Self {
        self.gaps.extend(spellings.into_iter().map(Into::into));
        self
    }

    /// Takes these usual spellings of a gap as text, such as `NA` for Namibia.
    pub fn not_gaps(mut self, spellings: impl IntoIterator<Item: AsRef<str>>) -> Self {
        spellings.into_iter().for_each(|spelling| self.gaps.retain(|gap| gap != spelling.as_ref()));
        self
    }

    /// Numbers are written as `1,234.5`.
    pub fn decimal_point(self) -> Self {
        Self { mark: Some(DecimalMark::Point), ..self }
    }

    /// Numbers are written as `1.234,5`.
    pub fn decimal_comma(self) -> Self {
        Self { mark: Some(DecimalMark::Comma), ..self }
    }

    /// `01/02/2024` is in February.
    pub fn day_first(self) -> Self {
        Self { order: Some(DateOrder::DayFirst), ..self }
    }

    /// `01/02/2024` is in January.
    pub fn month_first(self) -> Self {
        Self { order: Some(DateOrder::MonthFirst), ..self }
    }

    /// These columns hold numbers, even with leading zeros or too many digits to keep.
    pub fn numbers(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.declare(columns, &Declared::Numbers { unit: String::new() })
    }

    /// This column holds numbers, which may have this unit or currency beside them.
    pub fn unit(self, column: impl Into<String>, unit: impl Into<String>) -> Self {
        self.declare([column], &Declared::Numbers { unit: unit.into() })
    }

    /// These columns hold categories, each as it is written.
    pub fn categories(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.declare(columns, &Declared::Categories)
    }

    /// These columns hold categories, which are put in lower case so that `Male` and `male` are one.
    pub fn lowercase(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.declare(columns, &Declared::Lowercase)
    }

    /// This column holds times in this `strptime` format, such as `%d/%m/%y %H:%M`. `%y` is a year from 1969 to 2068.
    pub fn time_format(self, column: impl Into<String>, format: impl Into<String>) -> Self {
        self.declare([column], &Declared::Times { format: format.into() })
    }

    fn declare(mut self, columns: impl IntoIterator<Item: Into<String>>, declared: &Declared) -> Self {
        self.declared.extend(columns.into_iter().map(|column| (column.into(), declared.clone())));
        self
    }
}

//! A polars data frame as a foldwise [`Table`], and back.
//!
//! ```
//! use foldwise::prelude::*;
//! use foldwise_polars::polars_core::df;
//!
//! let frame = df!["town" => ["Ely", "Bath", "Ely"], "price" => [160, 380, 230]]?;
//! let data = foldwise_polars::to_table(&frame)?.regression("price")?;
//! assert_eq!(data.y(), [160.0, 380.0, 230.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | In a frame | In a table | Back in a frame |
//! |---|---|---|
//! | Integers, floats, `Decimal` | Numbers | `Float64` |
//! | `Categorical`, `Enum`, `Boolean` | Categories, in the order of their texts | `Categorical` |
//! | `Date`, `Datetime` | Times, in UTC if they have a zone | `Datetime`, in microseconds |
//! | `String` | What [`Column::parse`] finds, as in a CSV file | |
//! | Null, NaN | A gap | Null |

use foldwise::data::{Column, Table};
use foldwise::{Error, ErrorKind, Result};
pub use polars_core;
use polars_core::prelude::{
    Categories, Column as FrameColumn, DataFrame, DataType, Float64Chunked, Int64Chunked, IntoColumn, IntoSeries,
    PolarsResult, Series, StringChunked, TimeUnit,
};

/// From here up, an `f64` stands for more than one integer.
const FIRST_INEXACT: f64 = (1u64 << 53) as f64;
const MICROSECONDS_A_DAY: i64 = 86_400_000_000;

/// Copies a data frame into a table.
///
/// # Errors
/// If a column is of another type, such as a list; has integers too long for an `f64`; or has text that is ambiguous,
/// such as a word among numbers.
pub fn to_table(frame: &DataFrame) -> Result<Table> {
    let columns = frame.columns().iter().enumerate().map(|(position, column)| {
        let name = column.name().as_str();
        let converted = column_of(column.as_materialized_series());
        Ok((name, converted.map_err(|error| error.at(format!("column {position} ({name})")))?))
    });
    Table::new(columns.collect::<Result<Vec<_>>>()?)
}

fn column_of(series: &Series) -> Result<Column> {
    let cast = |to: DataType| series.cast(&to).map_err(Error::custom);
    let times = |microseconds: &dyn Fn(i64) -> i64| {
        let counts = series.to_physical_repr().cast(&DataType::Int64).map_err(Error::custom)?;
        Column::times(counts.i64().map_err(Error::custom)?.iter().map(|count| count.map(microseconds)))
    };
    match series.dtype() {
        DataType::Null => Ok(Column::numbers(vec![f64::NAN; series.len()])),
        DataType::String => Column::parse(series.str().map_err(Error::custom)?.iter()),
        DataType::Boolean | DataType::Categorical(..) | DataType::Enum(..) => {
            Ok(Column::categories_with_gaps(cast(DataType::String)?.str().map_err(Error::custom)?.iter()))
        }
        DataType::Date => times(&|days| days.saturating_mul(MICROSECONDS_A_DAY)),
        DataType::Datetime(TimeUnit::Milliseconds, _) => times(&|count| count.saturating_mul(1000)),
        DataType::Datetime(TimeUnit::Microseconds, _) => times(&|count| count),
        DataType::Datetime(TimeUnit::Nanoseconds, _) => times(&|count| count.div_euclid(1000)),
        numeric if numeric.is_numeric() => {
            let floats = cast(DataType::Float64)?;
            let floats = floats.f64().map_err(Error::custom)?;
            let is_inexact =
                |value: Option<f64>| numeric.is_integer() && value.is_some_and(|v| v.abs() >= FIRST_INEXACT);
            match floats.iter().position(is_inexact) {
                Some(row) => {
                    let message = "the integer has more digits than a number keeps; cast the column to `Float64` if it \
                                   is a quantity, or through `String` to `Categorical` if it is a code";
                    Err(Error::new(ErrorKind::InvalidData, message).in_row(row))
                }
                None => Ok(Column::numbers(floats.iter())),
            }
        }
        other => Err(Error::new(
            ErrorKind::Unsupported,
            format!("a table cannot hold the type {other}; drop the column, or cast it to numbers, text or times"),
        )),
    }
}

/// Copies a table into a data frame.
///
/// # Errors
/// If polars refuses a column.
pub fn to_frame(table: &Table) -> Result<DataFrame> {
    let columns = table.columns().map(|(name, column)| Ok(series_of(column)?.with_name(name.into()).into_column()));
    let columns: PolarsResult<Vec<FrameColumn>> = columns.collect();
    columns.and_then(|columns| DataFrame::new(table.n_rows(), columns)).map_err(Error::custom)
}

fn series_of(column: &Column) -> PolarsResult<Series> {
    if let Some(numbers) = column.as_numbers() {
        Ok(numbers.iter().map(|&value| (!value.is_nan()).then_some(value)).collect::<Float64Chunked>().into_series())
    } else if let Some(times) = column.as_times() {
        Ok(times.iter().copied().collect::<Int64Chunked>().into_datetime(TimeUnit::Microseconds, None).into_series())
    } else {
        let texts: StringChunked = column.texts().collect();
        texts.into_series().cast(&DataType::from_categories(Categories::global()))
    }
}

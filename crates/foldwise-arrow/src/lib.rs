//! An Arrow record batch as a foldwise [`Table`], and back.
//!
//! ```
//! use std::sync::Arc;
//!
//! use foldwise_arrow::arrow_array::{ArrayRef, Int32Array, RecordBatch, StringArray};
//!
//! let batch = RecordBatch::try_from_iter([
//!     ("town", Arc::new(StringArray::from(vec!["Ely", "Bath"])) as ArrayRef),
//!     ("price", Arc::new(Int32Array::from(vec![160, 380]))),
//! ])?;
//! let data = foldwise_arrow::to_table(&batch)?.regression("price")?;
//! assert_eq!(data.y(), [160.0, 380.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | In a batch | In a table | Back in a batch |
//! |---|---|---|
//! | Integers, floats, decimals of up to 128 bits | Numbers | `Float64` |
//! | Dictionaries, `Boolean` | Categories | A dictionary of `Utf8` |
//! | Dates, timestamps | Times, in UTC if they have a zone | `Timestamp`, in microseconds |
//! | Strings | What [`Column::parse`] finds, as in a CSV file | |
//! | Null, NaN | A gap | Null |

use std::sync::Arc;

pub use arrow_array;
use arrow_array::builder::StringDictionaryBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, Float64Array, RecordBatch, RecordBatchOptions, TimestampMicrosecondArray,
    downcast_integer_array,
};
use arrow_schema::{DataType, Field, Schema, TimeUnit};
use foldwise::data::{Column, Number, Table};
use foldwise::{Error, ErrorKind, Result};

/// From here up, an `f64` stands for more than one integer.
const FIRST_INEXACT: f64 = (1u64 << 53) as f64;
const MICROSECONDS_A_DAY: i64 = 86_400_000_000;

/// Copies a record batch into a table. Join several batches first, so that each column is judged as a whole.
///
/// # Errors
/// If a name is repeated, or a column is of another type, such as a list; has integers too long for an `f64`; or has
/// text that is ambiguous, such as a word among numbers.
pub fn to_table(batch: &RecordBatch) -> Result<Table> {
    let columns =
        batch.schema_ref().fields().iter().zip(batch.columns()).enumerate().map(|(position, (field, array))| {
            let name = field.name();
            Ok((name, column_of(array).map_err(|error| error.at(format!("column {position} ({name})")))?))
        });
    Table::new(columns.collect::<Result<Vec<_>>>()?)
}

fn column_of(array: &dyn Array) -> Result<Column> {
    if let Some(texts) = texts_of(array) {
        return Column::parse(texts);
    }
    downcast_integer_array!(
        array => integers(array.iter().map(|value| value.to_number()).collect()),
        DataType::Null => Ok(Column::numbers(vec![f64::NAN; array.len()])),
        DataType::Float16 => Ok(Column::numbers(values::<Float16Type>(array).map(|value| value.map(f64::from)))),
        DataType::Float32 => Ok(Column::numbers(values::<Float32Type>(array))),
        DataType::Float64 => Ok(Column::numbers(values::<Float64Type>(array))),
        DataType::Decimal32(_, scale) => Ok(decimals::<Decimal32Type>(array, *scale)),
        DataType::Decimal64(_, scale) => Ok(decimals::<Decimal64Type>(array, *scale)),
        DataType::Decimal128(_, scale) => Ok(decimals::<Decimal128Type>(array, *scale)),
        DataType::Boolean => {
            let text = |value: bool| if value { "true" } else { "false" };
            Ok(Column::categories_with_gaps(array.as_boolean().iter().map(|value| value.map(text))))
        }
        DataType::Dictionary(..) => categories(array),
        DataType::Date32 => times::<Date32Type>(array, |days| days.saturating_mul(MICROSECONDS_A_DAY)),
        DataType::Date64 => times::<Date64Type>(array, |count| count.saturating_mul(1000)),
        DataType::Timestamp(unit, _) => match unit {
            TimeUnit::Second => times::<TimestampSecondType>(array, |count| count.saturating_mul(1_000_000)),
            TimeUnit::Millisecond => times::<TimestampMillisecondType>(array, |count| count.saturating_mul(1000)),
            TimeUnit::Microsecond => times::<TimestampMicrosecondType>(array, |count| count),
            TimeUnit::Nanosecond => times::<TimestampNanosecondType>(array, |count| count.div_euclid(1000)),
        }
        other => Err(Error::new(
            ErrorKind::Unsupported,
            format!("a table cannot hold the type {other}; drop the column, or cast it to numbers, text or times"),
        ))
    )
}

fn values<T: ArrowPrimitiveType>(array: &dyn Array) -> impl Iterator<Item = Option<T::Native>> {
    array.as_primitive::<T>().iter()
}

fn texts_of(array: &dyn Array) -> Option<Vec<Option<&str>>> {
    match array.data_type() {
        DataType::Utf8 => Some(array.as_string::<i32>().iter().collect()),
        DataType::LargeUtf8 => Some(array.as_string::<i64>().iter().collect()),
        DataType::Utf8View => Some(array.as_string_view().iter().collect()),
        _ => None,
    }
}

fn integers(values: Vec<f64>) -> Result<Column> {
    match values.iter().position(|value| value.abs() >= FIRST_INEXACT) {
        Some(row) => {
            let message = "the integer has more digits than a number keeps; cast the column to `Float64` if it is a \
                           quantity, or to a dictionary of strings if it is a code";
            Err(Error::new(ErrorKind::InvalidData, message).in_row(row))
        }
        None => Ok(Column::numbers(values)),
    }
}

fn decimals<T: ArrowPrimitiveType<Native: Number>>(array: &dyn Array, scale: i8) -> Column {
    Column::numbers(values::<T>(array).map(|digits| digits.to_number() / 10f64.powi(scale.into())))
}

fn times<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array, microseconds: fn(i64) -> i64) -> Result<Column> {
    Column::times(values::<T>(array).map(|count| count.map(|count| microseconds(count.into()))))
}

fn categories(array: &dyn Array) -> Result<Column> {
    let dictionary = array.as_any_dictionary();
    if dictionary.values().is_empty() {
        return Ok(Column::categories_with_gaps(vec![None::<&str>; array.len()]));
    }
    let levels = match texts_of(dictionary.values()) {
        Some(texts) => Column::categories_with_gaps(texts),
        None => column_of(dictionary.values())?,
    };
    let keys = dictionary.normalized_keys().into_iter().enumerate();
    Ok(Column::categories_with_gaps(keys.map(|(row, key)| levels.text(key).filter(|_| array.is_valid(row)))))
}

/// Copies a table into a record batch.
///
/// # Errors
/// If a column has more categories than a dictionary can hold.
pub fn to_batch(table: &Table) -> Result<RecordBatch> {
    let arrays = table.columns().map(|(_, column)| array_of(column)).collect::<Result<Vec<_>>>()?;
    let fields =
        table.names().iter().zip(&arrays).map(|(name, array)| Field::new(name, array.data_type().clone(), true));
    let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
    let options = RecordBatchOptions::new().with_row_count(Some(table.n_rows()));
    RecordBatch::try_new_with_options(schema, arrays, &options).map_err(Error::custom)
}

fn array_of(column: &Column) -> Result<ArrayRef> {
    if let Some(numbers) = column.as_numbers() {
        return Ok(Arc::new(numbers.iter().map(|&value| (!value.is_nan()).then_some(value)).collect::<Float64Array>()));
    }
    if let Some(times) = column.as_times() {
        return Ok(Arc::new(TimestampMicrosecondArray::from(times.to_vec())));
    }
    let mut dictionary = StringDictionaryBuilder::<Int32Type>::new();
    for text in column.texts() {
        match text {
            Some(text) => _ = dictionary.append(text).map_err(Error::custom)?,
            None => dictionary.append_null(),
        }
    }
    Ok(Arc::new(dictionary.finish()))
}

//! Record batches against tables that are built by hand.

use std::sync::Arc;

use foldwise::data::{Column, Table};
use foldwise_arrow::arrow_array::*;
use foldwise_arrow::{to_batch, to_table};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn read(array: impl Array + 'static) -> foldwise::Result<Column> {
    let batch = RecordBatch::try_from_iter([("x", Arc::new(array) as ArrayRef)]).unwrap();
    to_table(&batch)?.column("x").cloned()
}

#[test]
fn every_kind_of_column_arrives_with_its_gaps() -> Outcome {
    assert_eq!(read(UInt8Array::from(vec![Some(9), Some(3), None]).slice(1, 2))?, Column::numbers([Some(3), None]));
    assert_eq!(read(Float32Array::from(vec![f32::NAN, 0.25]))?, Column::numbers([None, Some(0.25)]));
    assert_eq!(read(Decimal128Array::from(vec![1230]).with_precision_and_scale(6, 2)?)?, Column::numbers([12.3]));
    assert_eq!(read(StringViewArray::from(vec!["12.5", "NA"]))?, Column::numbers([Some(12.5), None]));
    assert_eq!(read(LargeStringArray::from(vec!["01234", "90210"]))?, Column::categories(["01234", "90210"]));
    assert_eq!(read(BooleanArray::from(vec![Some(true), None]))?, Column::categories_with_gaps([Some("true"), None]));
    let codes = DictionaryArray::new(Int8Array::from(vec![Some(1), None]), Arc::new(Int32Array::from(vec![7, 20])));
    assert_eq!(read(codes)?, Column::categories_with_gaps([Some("20"), None]));
    assert_eq!(read(Date32Array::from(vec![Some(-1), None]))?, Column::parse([Some("1969-12-31"), None])?);
    let two_seconds = Column::times([2_000_000])?;
    assert_eq!(read(TimestampSecondArray::from(vec![2]).with_timezone("+02:00"))?, two_seconds);
    assert_eq!(read(TimestampMillisecondArray::from(vec![2000]))?, two_seconds);
    assert_eq!(read(TimestampNanosecondArray::from(vec![2_000_000_999]))?, two_seconds);
    Ok(())
}

#[test]
fn a_table_comes_back_as_it_was() -> Outcome {
    let table = Table::new([
        ("area", Column::numbers([Some(48.5), None, Some(-2.0)])),
        ("class", Column::categories_with_gaps([Some("1"), Some("NA"), None])),
        ("seen", Column::times([None, Some(-7), Some(1 << 50)])?),
        ("empty", Column::categories_with_gaps([None::<&str>; 3])),
    ])?;
    let batch = to_batch(&table)?;
    assert!(batch.columns().iter().map(|array| array.null_count()).eq([1, 1, 1, 3]));
    assert_eq!(to_table(&batch)?, table);
    Ok(())
}

#[test]
fn what_a_table_would_get_wrong_is_refused() {
    let words = read(StringArray::from(vec!["750", "800 EUR", "920"])).unwrap_err();
    assert_eq!((words.row(), words.column_name()), (Some(1), Some("x")));
    assert!(words.to_string().contains("800 EUR"));
    assert_eq!(read(Int64Array::from(vec![1, (1 << 53) + 1])).unwrap_err().row(), Some(1));
    assert_eq!(read(Date32Array::from(vec![0, i32::MAX])).unwrap_err().row(), Some(1));
    assert_eq!(read(BinaryArray::from(vec![&b"a"[..]])).unwrap_err().kind(), foldwise::ErrorKind::Unsupported);
}

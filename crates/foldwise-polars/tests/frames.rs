//! Data frames against tables that are built by hand.

use foldwise::data::{Column, Table};
use foldwise_polars::polars_core::df;
use foldwise_polars::polars_core::prelude::{DataType, NamedFrom, Series, TimeUnit};
use foldwise_polars::{to_frame, to_table};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn every_kind_of_column_arrives_with_its_gaps() -> Outcome {
    let at = |count: i64, unit| Series::new("".into(), [Some(count), None]).cast(&DataType::Datetime(unit, None));
    let mut frame = df![
        "count" => [Some(3u32), None],
        "share" => [f32::NAN, 0.25],
        "town" => [None, Some("Ely")],
        "zip" => ["01234", "90210"],
        "price" => ["12.5", "NA"],
        "sold" => [Some(true), None],
        "day" => Series::new("".into(), [Some(-1), None]).cast(&DataType::Date)?,
        "ms" => at(1_500, TimeUnit::Milliseconds)?,
        "ns" => at(1_500_000_000, TimeUnit::Nanoseconds)?,
    ]?;
    // Two chunks, of which the first starts at an offset.
    frame = frame.slice(1, 1).vstack(&frame.slice(0, 1))?;
    let expected = Table::new([
        ("count", Column::numbers([None, Some(3)])),
        ("share", Column::numbers([Some(0.25), None])),
        ("town", Column::categories_with_gaps([Some("Ely"), None])),
        ("zip", Column::categories(["90210", "01234"])),
        ("price", Column::numbers([None, Some(12.5)])),
        ("sold", Column::categories_with_gaps([None, Some("true")])),
        ("day", Column::parse([None, Some("1969-12-31")])?),
        ("ms", Column::times([None, Some(1_500_000)])?),
        ("ns", Column::times([None, Some(1_500_000)])?),
    ])?;
    assert_eq!(to_table(&frame)?, expected);
    Ok(())
}

#[test]
fn a_table_comes_back_as_it_was() -> Outcome {
    let table = Table::new([
        ("area", Column::numbers([Some(48.5), None, Some(-2.0)])),
        ("class", Column::categories_with_gaps([Some("1"), Some("NA"), None])),
        ("seen", Column::times([None, Some(-7), Some(1 << 50)])?),
    ])?;
    let frame = to_frame(&table)?;
    assert!(frame.columns().iter().all(|column| column.null_count() == 1));
    assert_eq!(to_table(&frame)?, table);
    Ok(())
}

#[test]
fn what_a_table_would_get_wrong_is_refused() -> Outcome {
    let words = to_table(&df!["id" => [1, 2, 3], "price" => ["750", "800 EUR", "920"]]?).unwrap_err();
    assert_eq!((words.row(), words.column_name()), (Some(1), Some("price")));
    assert!(words.to_string().contains("800 EUR"));
    assert_eq!(to_table(&df!["id" => [1, (1i64 << 53) + 1]]?).unwrap_err().row(), Some(1));
    let lists = df!["tags" => [Series::new("".into(), [1, 2])]]?;
    assert_eq!(to_table(&lists).unwrap_err().kind(), foldwise::ErrorKind::Unsupported);
    Ok(())
}

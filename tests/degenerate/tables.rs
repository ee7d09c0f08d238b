use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::{Draw, assert_all_survive, entries};

/// The cells of ordinary columns: numbers, categories, dates, and amounts as a spreadsheet shows them.
const ORDINARY: [[&str; 3]; 4] =
    [["1", "2.5", "-30"], ["red", "green", "blue"], ["2024-01-31", "1999-12-01", ""], ["1,5 €", "20 €", "NA"]];

#[rustfmt::skip]
const ODD: [&str; 26] = [
    "", " ", "?", "-", ".", "1e999", "-inf", "9007199254740993", "007", "1,234", "1.234,5", "\"", "\"a\nb\"", "\0", "é", "İ",
    "Red", "=1+1", "|", "Total", "31/02/2024", "1/2/03", "9999-12-31T23:59:60-23:59", "-9999-01-01", "٣", "\u{feff}",
];

/// A text for each row, of one ordinary kind but for a few.
fn cells(d: &Draw, kind: usize) -> Vec<&'static str> {
    let odd_in_24 = d.pick(&[0, 0, 0, 1, 24]);
    (0..d.rows).map(|_| if d.below(24) < odd_in_24 { d.pick(&ODD) } else { d.pick(&ORDINARY[kind]) }).collect()
}

/// Usually this column's name, and otherwise another's or none's.
fn name(d: &Draw, ordinary: &'static str) -> &'static str {
    if d.below(6) > 0 { ordinary } else { d.pick(&["a", "b", "c", "", "é\n"]) }
}

fn names(d: &Draw, ordinary: &'static str) -> Vec<&'static str> {
    (0..d.pick(&[0, 1, 1, 1, 2, 3])).map(|_| name(d, ordinary)).collect()
}

/// `Debug` would show a gap as NaN.
pub fn shown(table: Table) -> String {
    format!("{table} {}", table.to_markdown())
}

#[test]
fn tables_survive() {
    assert_all_survive(
        150,
        entries![d;
            shown(Table::new(names(d, "a").into_iter().map(|name| (name, Column::numbers(d.values(d.count(2).min(3))))))?),
            shown(d.mixed_columns()?.with(name(d, "d"), Column::parse(cells(d, d.below(4)).into_iter().map(Some))?)?),
            shown(d.mixed_columns()?.with(name(d, "d"), Column::times([d.pick(&[Some(0), None, Some(i64::MIN), Some(i64::MAX)])].repeat(d.rows))?)?),
            shown(d.mixed_columns()?.with(name(d, "d"), Column::categories_with_gaps(cells(d, 1).into_iter().map(|cell| (d.below(3) > 0).then_some(cell))))?),
            shown(d.mixed_columns()?.without(names(d, "a"))?),
            shown(d.mixed_columns()?.with_categories(names(d, "a"))?),
            shown(d.mixed_columns()?.without_gaps_in(names(d, "a"))?),
            { let table = d.mixed_columns()?; let column = table.column(name(d, "a"))?; (column.n_gaps(), column.texts().count(), column.text(d.count(0)).map(String::from)) },
            d.mixed_columns()?.classification(name(d, "b"))?.weights_from(name(d, "a"))?.weights(),
            d.mixed_columns()?.classification(name(d, "b"))?.times_from(name(d, "a"))?.times(),
            d.mixed_columns()?.regression(name(d, "a"))?.groups_from(name(d, "b"))?.y(),
            audit_leaks(&d.mixed_columns()?.regression("a")?, d.folds())?.to_string(),
            permutation_importance(&MeanBaseline, &d.numbers()?.with_x(d.mixed_columns()?)?, KFold::new(2), Mae)?.to_string(),
        ],
    );
}

/// Fits on one table, and transforms another, whose columns may be of other kinds.
fn encode<T, Fitted>(d: &Draw, step: T) -> Result<(Array2<f64>, Option<Array2<f64>>)>
where
    T: Transformer<Table, f64, Fitted = Fitted>,
    Fitted: Transform<Table, Output = Array2<f64>>,
{
    let (fitted, train) = step.fit_transform(&d.numbers()?.with_x(d.mixed_columns()?)?)?;
    Ok((train.x().clone(), fitted.transform(&d.mixed_columns()?).ok()))
}

#[test]
fn steps_on_tables_survive() {
    assert_all_survive(
        150,
        entries![d;
            encode(d, TableEncoder::new())?,
            encode(d, TableEncoder::new().categories(OneHotEncoder::new().max_categories(d.count(2)).unseen_as_rare()))?,
            encode(d, TableEncoder::new().categories(TargetEncoder::regression().refuse_unseen()).many_categories(OrdinalEncoder::new()))?,
            encode(d, Pipeline::new(Columns::except(names(d, "a"))).then(OrdinalEncoder::new().order(&["1", "0", "2", "1"][..d.below(5)])))?,
            encode(d, Pipeline::new(Columns::named(names(d, "a"))).then(CalendarParts::new()).then(Imputer::median()))?,
            encode(d, Join::new(Pipeline::new(Columns::numbers()).then(Imputer::median()), Pipeline::new(Columns::categories()).then(OneHotEncoder::new())))?,
            cross_val_predict(&Pipeline::new(TableEncoder::new()).then(Ridge::new(1.0)), &d.numbers()?.with_x(d.mixed_columns()?)?, d.folds())?,
        ],
    );
}

#[cfg(feature = "csv")]
mod files {
    use super::*;

    /// Up to three columns under a header, perhaps with a line out of place, a stray byte or no end.
    fn file(d: &Draw) -> Vec<u8> {
        let (separator, width) = (d.pick(&[",", ";", ";", "\t", "|"]), d.pick(&[1, 2, 3, 3, 3]));
        let columns = Vec::from_iter((0..width).map(|usual| cells(d, d.pick(&[usual, usual, usual, 3]))));
        let mut lines = vec![["a", "b", "c"].map(|usual| name(d, usual))[..width].join(separator)];
        lines.extend((0..d.rows).map(|row| Vec::from_iter(columns.iter().map(|cells| cells[row])).join(separator)));
        if d.below(6) == 0 {
            lines.insert(d.below(lines.len()), d.pick(&[d.pick(&ODD).to_owned(), lines[0].clone()]));
        }
        let text = lines.join(d.pick(&["\n", "\r\n", "\r"]));
        let mut bytes = match d.below(8) {
            0 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.into_bytes(),
        };
        let place = d.below(bytes.len() + 1);
        match d.below(10) {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, d.below(256) as u8),
            _ => {}
        }
        bytes
    }

    fn with_any_setting(d: &Draw, reader: CsvReader) -> CsvReader {
        match d.below(18) {
            0 => reader.separator(d.pick(b";,\"\n\0\xff1")),
            1 => reader.encoding(d.pick(&["utf-8", "utf-16be", "latin1", "replacement", ""])),
            2 => reader.header_line(d.count(1)),
            3 => reader.names([names(d, "a"), vec!["b", "c"]].concat()),
            4 => reader.number_repeated_names(),
            5 => reader.skip_lines([d.count(2), d.count(3)]),
            6 => reader.keep_last_row(),
            7 => reader.without(names(d, "a")),
            8 => reader.gaps([d.pick(&ODD)]),
            9 => reader.not_gaps(["", "NA"]),
            10 => reader.decimal_point(),
            11 => reader.decimal_comma(),
            12 => d.pick(&[reader.clone().day_first(), reader.month_first()]),
            13 => reader.numbers(names(d, "a")),
            14 => reader.unit(name(d, "a"), d.pick(&["€", "", "1", "é"])),
            15 => reader.categories(names(d, "a")),
            16 => reader.lowercase(names(d, "b")),
            _ => reader.time_format(name(d, "c"), d.pick(&["%Y-%m-%d", "", "%", "%s", "%999Y", "%é"])),
        }
    }

    fn rewritten(table: Table) -> Result<Table> {
        let path = std::env::temp_dir().join(format!("foldwise-degenerate-{}.csv", std::process::id()));
        let read = table.write_csv(&path).and_then(|()| Table::read_csv(&path));
        std::fs::remove_file(path).ok();
        read
    }

    #[test]
    fn csv_files_survive() {
        assert_all_survive(
            300,
            entries![d;
                shown(CsvReader::new().read_bytes(file(d))?),
                shown(with_any_setting(d, with_any_setting(d, CsvReader::new())).read_bytes(file(d))?),
            ],
        );
        assert_all_survive(
            60,
            entries![d; shown(rewritten(d.mixed_columns()?.with(name(d, "d"), Column::categories(cells(d, 1)))?)?),],
        );
    }
}

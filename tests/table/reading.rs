use foldwise::prelude::*;
use proptest::prelude::*;

use crate::assert_refused;

fn read(file: impl AsRef<[u8]>) -> Result<Table> {
    CsvReader::new().read_bytes(file)
}

/// A file whose column `x` has these cells.
fn file_of(cells: &[&str]) -> String {
    cells.iter().enumerate().fold("id,x\n".to_owned(), |file, (row, cell)| format!("{file}r{row},\"{cell}\"\n"))
}

fn texts(table: &Table) -> Vec<String> {
    table.column("x").unwrap().texts().map(|text| text.unwrap_or_default().into()).collect()
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_table() -> Result<()> {
    // 2024-01-25 is 19,747 days after 1970-01-01.
    let day = |after: i64| (19_747 + after) * 86_400_000_000;
    let expected = Table::new([
        ("name", Column::categories(["Café Müller", "Lee, Ann", "Bo"])),
        ("zip", Column::categories(["01234", "90210", "10001"])),
        ("price", Column::numbers([Some(1234.5), None, Some(-7.0)])),
        ("sold", Column::times([day(0), day(9), day(1)])?),
    ])?;
    let clean = "name,zip,price,sold\nCafé Müller,01234,1234.5,2024-01-25\n\"Lee, Ann\",90210,,2024-02-03\n\
                 Bo,10001,-7,2024-01-26\n";
    let german = "name;zip;price;sold\r\nCafé Müller;01234;1.234,5;25.01.2024\r\nLee, Ann;90210;NA;03.02.2024\r\n\
                  Bo;10001;-7;26.01.2024\r\n;;;\r\n";
    let american = "name\tzip\tprice\tsold\nCafé Müller\t01234\t1,234.50\t1/25/2024\nLee, Ann\t90210\t?\t2/3/2024\n\
                    Bo\t10001\t-7\t1/26/2024 12:00 AM";
    let files: [Vec<u8>; 10] = [
        clean.into(),
        german.into(),
        american.into(),
        format!("\u{feff}{clean}").into(),
        format!("Sales,,,\n,,,\n{clean}").into(),
        format!("Sales of 2024\n\n{}", clean.replace('\n', "\r\r")).into(),
        clean
            .replace(',', ", ")
            .replace(",  ", ", ")
            .replace("\"Lee, Ann\", 90210, ", " \"Lee, Ann\", 90210,null")
            .into(),
        clean.replace('é', "e\u{301}").replace('\n', ",\n").into(),
        german.chars().map(|letter| letter as u8).collect(),
        format!("\u{feff}{american}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for file in files {
        assert_eq!(read(&file)?, expected, "{}", String::from_utf8_lossy(&file));
    }
    Ok(())
}

#[test]
fn an_ambiguous_value_is_named_and_a_setting_decides_it() -> Result<()> {
    let new = CsvReader::new;
    let cases: [(&[&str], &str, CsvReader, &[&str]); 11] = [
        (&["750", "800 EUR", "920"], "unit", new().unit("x", "EUR"), &["750", "800", "920"]),
        (&["", "$5", "$6.5"], "unit", new().unit("x", "$"), &["", "5", "6.5"]),
        (&["750", "-", "920"], "gaps", new().gaps(["-"]), &["750", "", "920"]),
        (&["2", "1,234"], "decimal_point", new().decimal_point(), &["2", "1234"]),
        (&["2", "1,234"], "decimal_comma", new().decimal_comma(), &["2", "1.234"]),
        (&["01/01/2024", "01/02/2024"], "day_first", new().day_first(), &["2024-01-01", "2024-02-01"]),
        (&["01/01/2024", "01/02/2024"], "month_first", new().month_first(), &["2024-01-01", "2024-01-02"]),
        (&["", "1/31/24"], "time_format", new().time_format("x", "%m/%d/%y"), &["", "2024-01-31"]),
        (&["2024-01-31", "soon", "2024-02-01"], "gaps", new().gaps(["soon"]), &["2024-01-31", "", "2024-02-01"]),
        (&["male", "Male", "male"], "lowercase", new().lowercase(["x"]), &["male"; 3]),
        (&["1", "9007199254740993"], "categories", new().categories(["x"]), &["1", "9007199254740993"]),
    ];
    for (cells, setting, reader, expected) in cases {
        assert_refused(read(file_of(cells)), &["line 3, column \"x\"", cells[1], setting]);
        assert_eq!(texts(&reader.read_bytes(file_of(cells))?), expected);
        assert_eq!(new().without(["x"]).read_bytes(file_of(cells))?.names(), ["id"]);
    }
    Ok(())
}

#[test]
fn names_and_codes_with_digits_are_categories() -> Result<()> {
    let scale = ["36 months", "60 months"].repeat(4);
    for cells in [&["1Story", "1.5Fin"][..], &["1st", "2nd"], &["007", "120", "A12"], &["1.2.10", "1.3.1"], &scale] {
        assert_eq!(read(file_of(cells))?.column("x")?, &Column::categories(cells));
    }
    assert_eq!(texts(&read(file_of(&["TRUE", "False", "true"]))?), ["true", "false", "true"]);
    assert_eq!(texts(&CsvReader::new().not_gaps(["NA"]).read_bytes(file_of(&["NA", "ZA"]))?), ["NA", "ZA"]);
    Ok(())
}

#[test]
fn times_with_an_offset_are_in_utc() -> Result<()> {
    let cells = ["2024-03-01T00:30:00+02:00", "2024-03-01 08:00:00.25Z"];
    assert_eq!(texts(&read(file_of(&cells))?), ["2024-02-29T22:30:00", "2024-03-01T08:00:00.25"]);
    assert_refused(read(file_of(&[cells[0], "2024-03-01 08:00"])), &["line 3", "zone"]);
    Ok(())
}

#[test]
fn a_layout_that_would_lose_or_invent_rows_is_refused() -> Result<()> {
    let new = CsvReader::new;
    let cases = [
        ("a,b,a\n1,2,3\n4,5,7\n", "line 1: two columns are named \"a\"", new().number_repeated_names(), 2),
        ("a,b\r\n1,x\r\n\r\na,b\r\n4,y\r\n", "line 4: the header", new().skip_lines([4]), 2),
        ("a,b\r1,x\r2\r4,y\r", "line 3: the row", new().skip_lines([3]), 2),
        ("a,b\n1,x\n2,y,z\n4,y\n", "line 3: \"z\"", new().skip_lines([3]), 2),
        ("5.1,3.5,x\n4.9,3.0,y\n", "line 1: the header has values", new().names(["a", "b", "c"]), 2),
        ("a,b\nx,1\ny,2\nTotal,3\n", "line 4: the last row", new().keep_last_row(), 3),
        ("a,b\nx,1\ny,2\nx,3\ny,4\nx,5\ny,6\n,21\n", "line 8: the last row", new().skip_lines([8]), 6),
    ];
    for (file, message, reader, rows) in cases {
        assert_refused(read(file), &[message]);
        assert_eq!(reader.read_bytes(file)?.n_rows(), rows);
    }
    assert_refused(read("a,b\n1,x\n2,\"y\n3,z\n4,x\n"), &["line 3", "quote"]);
    assert_refused(read("x\n1,5\n2,25\n3,5\n"), &["line 2", "separator"]);
    assert_refused(read(" \n"), &["empty"]);
    assert_refused(Table::read_csv("no/such.csv"), &["no/such.csv"]);
    assert_refused(new().categories(["prise"]).read_bytes("id,price\nx,2\n"), &["[\"price\""]);
    Ok(())
}

#[test]
fn unusual_headers_are_headers() -> Result<()> {
    assert_eq!(read("#,name\n1,oak\n2,ash\n")?.names(), ["#", "name"]);
    assert_eq!(read("land,2019,2020\nx,5,3\ny,1,8\n")?.names(), ["land", "2019", "2020"]);
    assert_eq!(read("town\nNew York\nEly\nSan Jose\n")?.column("town")?.n_rows(), 3);
    assert_eq!(read("spray;dog\n".to_owned() + &"2,4-D;ill\n".repeat(150))?.names(), ["spray", "dog"]);
    assert_eq!(read(",a\n0,5\n1,7\n")?.names(), ["a"]);
    assert_eq!(read(",a,b\nFiat,5,1\nFord,7,2\n")?.names(), ["unnamed", "a", "b"]);
    Ok(())
}

proptest! {
    #![proptest_config(crate::common::seeded(256))]

    #[test]
    fn any_text_is_read_or_refused_with_a_reason(file in "(a,b\n)?[ab01 ,,;.\"\n\n\r'/é−-]{0,40}") {
        match read(&file) {
            Ok(table) => prop_assert!(table.n_rows() <= file.matches(['\n', '\r']).count()),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::InvalidData),
        }
    }
}

use foldwise::prelude::*;

/// The file's text, once it is known to read back as the same table.
fn written(table: &Table, name: &str) -> Result<String> {
    let path = format!("{}/{name}.csv", env!("CARGO_TARGET_TMPDIR"));
    table.write_csv(&path)?;
    assert_eq!(&Table::read_csv(&path)?, table);
    std::fs::read_to_string(path).map_err(Error::custom)
}

#[test]
fn numbers_keep_every_digit_and_whole_ones_have_no_point() -> Result<()> {
    let table = Table::new([("x", Column::numbers([3.0, -0.1 - 0.2, f64::NAN, 1e300, 2.5e-9, f64::NEG_INFINITY]))])?;
    assert_eq!(written(&table, "numbers")?, "x\n3\n-0.30000000000000004\nNA\n1e300\n2.5e-9\n-inf\n");
    Ok(())
}

#[test]
fn text_cannot_run_as_a_formula() -> Result<()> {
    let texts = ["=A1+1", "@SUM(A1)", "-A1", "+A1", "'=A1", "-1", "a,\"b\"\nc"];
    let table = Table::new([("=name", Column::categories(texts)), ("n", Column::numbers(-3..4))])?;
    let expected = "'=name,n\n'=A1+1,-3\n'@SUM(A1),-2\n'-A1,-1\n'+A1,0\n''=A1,1\n-1,2\n\"a,\"\"b\"\"\nc\",3\n";
    assert_eq!(written(&table, "formulas")?, expected);
    Ok(())
}

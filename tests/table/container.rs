use foldwise::prelude::*;

use crate::assert_refused;

const DAY: i64 = 86_400_000_000;

fn visits() -> Table {
    Table::new([
        ("patient", Column::numbers([10, 9, 10, -3])),
        ("seen", Column::times([3 * DAY, DAY, 7 * DAY, -DAY]).unwrap()),
        ("dose", Column::numbers([Some(0.5), None, Some(2.0), Some(1.25)])),
        ("share", Column::numbers([1.0, 2.0, 0.0, 0.5])),
        ("status", Column::categories(["well", "ill", "well", "well"])),
    ])
    .unwrap()
}

#[test]
fn roles_are_taken_by_name_and_leave_the_features() -> Result<()> {
    let data = visits().classification("status")?.groups_from("patient")?.times_from("seen")?.weights_from("share")?;
    assert_eq!(data.y(), ["well", "ill", "well", "well"]);
    assert_eq!(data.groups(), Some(&[2, 1, 2, 0][..]));
    assert_eq!(data.times(), Some(&[3, 1, 7, -1][..]));
    assert_eq!(data.weights(), Some(&[1.0, 2.0, 0.0, 0.5][..]));
    assert_eq!(data.x().names(), ["dose"]);
    assert_eq!(visits().classification("patient")?.y(), ["10", "9", "10", "-3"]);

    let clocked = visits().with("seen", Column::times([0, 1_500_000, DAY, -1])?)?;
    assert_eq!(clocked.regression("share")?.times_from("seen")?.times(), Some(&[0, 1, 86_400, -1][..]));
    Ok(())
}

#[test]
fn a_column_that_cannot_take_its_role_is_refused() -> Result<()> {
    assert_refused(visits().regression("Doses"), &["\"Doses\"", "[\"dose\""]);
    assert_refused(visits().regression("dose"), &["row 1, column 2 (dose)", "without_gaps_in"]);
    assert_eq!(visits().without_gaps_in(["dose"])?.regression("dose")?.y(), [0.5, 2.0, 1.25]);
    assert_refused(visits().regression("status"), &["\"well\"", "classification"]);
    assert_refused(visits().classification("status")?.times_from("share"), &["row 3", "0.5"]);
    let long_ids = visits().with("patient", Column::numbers((0..4).map(|id| (1u64 << 60) + id)))?;
    assert_refused(long_ids.classification("status")?.groups_from("patient"), &["(patient)", "digit"]);
    Ok(())
}

#[test]
fn columns_must_fit_together() {
    assert_refused(Table::new([("a", Column::numbers([1])), ("a", Column::numbers([2]))]), &["named \"a\""]);
    assert_refused(visits().with("age", Column::numbers([1])), &["\"age\" has 1", "has 4"]);
    assert_refused(Column::times([i64::MAX]), &["row 0"]);
}

#[test]
fn a_selection_equals_the_table_of_those_rows_alone() -> Result<()> {
    let table = |towns: &[&str]| Table::new([("town", Column::categories(towns))]);
    let (selected, alone) = (table(&["Ely", "Bath", "York"])?.select_rows(&[2, 0], None), table(&["York", "Ely"])?);
    assert_eq!(selected, alone);
    assert_eq!((selected.fingerprint(), selected.to_string()), (alone.fingerprint(), alone.to_string()));
    assert_ne!(selected.fingerprint(), table(&["Ely", "York"])?.fingerprint());
    Ok(())
}

#[test]
fn the_summary_has_a_line_for_each_column() {
    let expected = "\
4 rows, 5 columns
column   kind        gaps  values
patient  numbers        0  -3 to 10
seen     times          0  1969-12-31 to 1970-01-08
dose     numbers        1  0.5 to 2
share    numbers        0  0 to 2
status   categories     0  well, ill";
    assert_eq!(visits().to_string(), expected);
}

#[test]
fn markdown_keeps_text_as_text() -> Result<()> {
    let table = Table::new([("*a*", Column::categories(["<b>|\n[x](y)"])), ("n", Column::numbers([1.0 / 3.0]))])?;
    assert_eq!(table.to_markdown(), "| \\*a\\* | n |\n|---|--:|\n| &lt;b&gt;\\| \\[x\\](y) | 0.333333 |\n");
    Ok(())
}

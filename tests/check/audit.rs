use std::collections::BTreeSet;

use foldwise::datasets::{breast_cancer, diabetes, iris, ironslag};
use foldwise::ndarray::{Array2, Axis, concatenate};
use foldwise::prelude::*;
use proptest::prelude::*;

use crate::common::{Noise, assert_error, column, seeded};

const NONE: [usize; 0] = [];

fn giveaways<Y: InspectTarget<Kind>, Kind>(data: &Dataset<Array2<f64>, Y>) -> Vec<usize> {
    let column = |finding: &LeakFinding| match finding {
        LeakFinding::GiveawayColumn { column, .. } => Some(*column),
        _ => None,
    };
    audit_leaks(data, KFold::new(3)).unwrap().findings().iter().filter_map(column).collect()
}

/// The data's first two columns, and a third made of each row's position and target.
fn with_column<Y>(data: &Dataset<Array2<f64>, Y>, mut value: impl FnMut(usize, &Y) -> f64) -> Dataset<Array2<f64>, Y> {
    let extra = column(data.y().iter().enumerate().map(|(row, y)| value(row, y)));
    data.with_x(concatenate![Axis(1), data.x().select(Axis(1), &[0, 1]), extra]).unwrap()
}

#[test]
fn honest_data_identifiers_and_copies_give_nothing_away() {
    assert!(audit_leaks(&breast_cancer(), StratifiedKFold::new(5)).unwrap().is_clean());
    assert_eq!([giveaways(&iris()), giveaways(&diabetes()), giveaways(&ironslag())], [NONE; 3]);
    // Iris is sorted by class.
    assert_eq!(giveaways(&with_column(&iris(), |row, _| 1000.0 + row as f64)), NONE);
    assert_eq!(giveaways(&with_column(&diabetes(), |row, _| (row * 7919 % 1009) as f64)), NONE);
    let copies = Dataset::new(Noise(3).matrix(40, 2), (0..40).map(|row| row % 2)).unwrap();
    assert_eq!(giveaways(&copies.select(&(0..400).map(|row| row % 40).collect::<Vec<_>>()).unwrap()), NONE);
}

#[test]
fn a_column_that_gives_a_class_away_is_found() {
    let code = |class: &&str| [7.0, -2.0, 3.0][class.len() % 3 + usize::from(*class == "virginica") * 2];
    let mut noise = Noise(1);
    assert_eq!(giveaways(&with_column(&iris(), |_, class| code(class))), [2]);
    assert_eq!(giveaways(&with_column(&iris(), |_, class| code(class) + noise.uniform())), [2]);
    assert_eq!(giveaways(&with_column(&iris(), |row, class| code(class) + 20.0 * (row % 4) as f64)), [2]);

    let is_ill = |class: &&str| *class == "malignant";
    assert_eq!(
        giveaways(&with_column(&breast_cancer(), |row, class| f64::from(is_ill(class) != (row % 200 == 0)))),
        [2]
    );
    assert_eq!(
        giveaways(&with_column(&breast_cancer(), |_, y| if is_ill(y) { noise.uniform() } else { f64::NAN })),
        [2]
    );
}

#[test]
fn a_column_that_gives_a_number_away_is_found() {
    let mut noise = Noise(2);
    let data = diabetes().with_y(diabetes().y().iter().map(|y| y + noise.uniform())).unwrap();
    assert_eq!(giveaways(&with_column(&data, |_, y| 1e-300 * (-y / 20.0).exp())), [2]);
    assert_eq!(giveaways(&with_column(&data, |_, y| y + noise.normal())), [2]);
    assert_eq!(giveaways(&with_column(&data, |_, y| [5.0, 1.0, 9.0, 3.0][(y / 100.0) as usize])), [2]);
    assert_eq!(giveaways(&with_column(&data, |_, y| y + 15.0 * noise.normal())), NONE);

    let prices = data.with_y((0..data.len()).map(|row| [9.5, 2.0, 30.0, 4.25, 11.0][row % 5])).unwrap();
    assert_eq!(giveaways(&with_column(&prices, |row, _| (row % 10) as f64)), [2]);
}

#[test]
fn a_patient_number_gives_the_class_away_until_it_is_a_group() {
    let patients = Dataset::new(Noise(4).matrix(120, 2), (0..120).map(|row| row / 4 % 2)).unwrap();
    let data = with_column(&patients, |row, _| (row / 4) as f64);
    assert_eq!(giveaways(&data), [2]);
    assert_eq!(giveaways(&data.with_groups((0..120).map(|row| row / 4)).unwrap()), NONE);
}

#[test]
fn the_audit_prints_what_to_do() -> Result<()> {
    let x = (0..42).map(|row| [f64::from(row.min(40)), f64::from(if row < 40 { row % 2 } else { 0 })]);
    let y = (0..42).map(|row| ["no", "yes", "no", "rare"][if row < 40 { row % 2 } else { row - 38 }]);
    let data = Dataset::new(Array2::from(x.collect::<Vec<_>>()), y)?.with_column_names(["visit", "billed"])?;
    let text = audit_leaks(&data, LeaveOneOut::new())?.to_string();
    assert!(text.starts_with("3 findings in 42 rows and 42 splits\n- duplicates: 2 test rows"), "{text}");
    for part in ["row 40 and row 41", "`with_groups`", r#""rare" tested but not trained on, in 1 split"#] {
        assert!(text.contains(part), "{text}");
    }
    let text = audit_leaks(&data.with_weights((0..42).map(|row| f64::from(row < 41)))?, KFold::new(3))?.to_string();
    assert!(text.starts_with("1 finding in 41 rows and 3 splits\n- giveaway: column 1 (billed)"), "{text}");
    Ok(())
}

#[test]
fn leave_one_out_over_one_row_repeated_is_no_quadratic_job() -> Result<()> {
    let data = Dataset::new(Array2::<f64>::zeros((40_000, 1)), vec![true; 40_000])?;
    let audit = audit_leaks(&data, LeaveOneOut::new())?;
    assert_eq!(audit.findings(), [LeakFinding::DuplicateRows { rows: 40_000, test_row: 0, training_row: 1 }]);
    Ok(())
}

#[test]
fn odd_values_and_no_columns_are_audited() -> Result<()> {
    let odd = Dataset::new(column([f64::NAN, -f64::NAN, 0.0, -0.0, f64::INFINITY, 1e300]), [f64::NAN; 6])?;
    assert!(matches!(audit_leaks(&odd, LeaveOneOut::new())?.findings(), [LeakFinding::DuplicateRows { rows: 4, .. }]));
    assert!(audit_leaks(&odd.with_x(Array2::<f32>::zeros((6, 0)))?, KFold::new(2))?.is_clean());
    Ok(())
}

#[derive(Debug, Clone, PartialEq)]
struct Price(f64);

impl InspectTarget<Price> for Price {
    fn target_values(targets: &[Self]) -> Vec<ColumnValues> {
        vec![ColumnValues::Numbers(targets.iter().map(|price| price.0).filter(|price| !price.is_nan()).collect())]
    }
}

#[test]
fn a_target_that_reads_as_too_few_values_is_refused() -> Result<()> {
    let data = Dataset::new(vec![1, 2, 3], [1.0, f64::NAN, 2.0].map(Price))?;
    assert_error(audit_leaks(&data, LeaveOneOut), ErrorKind::InvalidData, &["the target", "2 values for 3 rows"]);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn duplicates_and_missing_classes_equal_a_search_of_every_pair(
        rows in prop::collection::vec((0..12u8, 0..5u8), 6..24),
        scheme in 0..4usize,
    ) {
        let (x, y): (Vec<u8>, Vec<u8>) = rows.into_iter().unzip();
        let data = Dataset::new(x.clone(), y.clone())?;
        let splitters: [&dyn Splitter<_, _>; 4] = [&KFold::new(3), &LeaveOneOut::new(), &Bootstrap::new(3), &TimeSeriesSplit::new(3)];
        let splits = splitters[scheme].split(&data)?;
        let (mut seen, mut lacking) = (BTreeSet::new(), BTreeSet::new());
        for (index, split) in splits.iter().enumerate() {
            seen.extend(split.test().iter().filter(|&&test| split.train().any(|train| x[train] == x[test])));
            lacking.extend(split.test().iter().filter(|&&test| split.train().all(|train| y[train] != y[test])).map(|_| index));
        }
        let (mut duplicates, mut missing) = (0, Vec::new());
        for finding in audit_leaks(&data, &splits)?.findings() {
            match finding {
                LeakFinding::DuplicateRows { rows, .. } => duplicates = *rows,
                LeakFinding::MissingClasses { splits, .. } => missing = splits.clone(),
                _ => {}
            }
        }
        prop_assert_eq!((duplicates, missing), (BTreeSet::<&usize>::len(&seen), Vec::from_iter(lacking)));
    }
}

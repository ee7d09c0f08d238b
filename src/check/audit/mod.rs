//! Looking for leaks that lie in the data, where no rule on splits can see them.

mod column;
mod findings;
mod giveaway;
mod members;

use std::collections::HashSet;

use self::column::Ranked;
pub use self::findings::{LeakAudit, LeakFinding};
use self::members::Members;
use super::{ColumnValues, Inspect, InspectTarget};
use crate::data::{Coded, Dataset, Rows};
use crate::error::Result;
use crate::split::{Splits, Splitter};

/// Looks for test rows that have a duplicate in training, columns that give the target away, and
/// test classes that training lacks. Print the result to see what to do.
///
/// Pass a splitter, or splits that are already made. Rows of weight 0 are left out. The time is
/// near-linear in the size of the data and of the test sides, under leave-one-out too.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!["win cash", "lunch?", "win cash", "see you"], [true, false, true, false])?;
/// let audit = audit_leaks(&data, LeaveOneOut::new())?;
/// assert!(matches!(audit.findings(), [LeakFinding::DuplicateRows { rows: 2, .. }]));
/// println!("{audit}");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the splitter fails, its splits break a rule on rows, groups or time, or a column does not
/// have one value a row.
pub fn audit_leaks<X: Inspect, Y: InspectTarget<Kind>, Kind>(
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
) -> Result<LeakAudit> {
    let splits = data.valid_splits(&splitter)?;
    let audit = Audit {
        rows: data.row_roles().counted_rows(data.len()),
        number: &|row| data.number_of(row),
        groups: data.groups().filter(|_| !splits.exemptions().groups),
        names: data.x().own_column_names().or(data.column_names().map(|names| &names[..])),
        splits: &splits,
    };
    audit.run(&|| Box::new(data.x().column_values()), &Y::target_values(data.y()))
}

type Columns<'a> = &'a dyn Fn() -> Box<dyn Iterator<Item = ColumnValues> + 'a>;

struct Audit<'a> {
    /// Those that have weight.
    rows: Vec<usize>,
    number: &'a dyn Fn(usize) -> usize,
    /// If the splits keep them whole.
    groups: Option<&'a [usize]>,
    names: Option<&'a [String]>,
    splits: &'a Splits,
}

impl Audit<'_> {
    /// The columns are read twice, so that only one is held at a time.
    fn run(&self, columns: Columns<'_>, targets: &[ColumnValues]) -> Result<LeakAudit> {
        let (mut digests, mut width) = (vec![0; self.splits.n_rows()], 0);
        for column in columns() {
            column::mix_into(&mut digests, &column).map_err(|error| error.at(format!("column {width}")))?;
            width += 1;
        }
        let mut findings = Vec::from_iter(self.duplicates(&digests).filter(|_| width > 0));

        for target in targets {
            column::mix_into(&mut digests, target).map_err(|error| error.at("the target"))?;
        }
        let rows = self.evidence(&digests, width);
        let groups = self.groups.map(|groups| rows.iter().map(|&row| groups[row]).collect::<Vec<_>>());
        let ranked_targets: Vec<Ranked> = targets.iter().map(|target| Ranked::new(target, &rows)).collect();
        for (column, values) in columns().enumerate() {
            let values = Ranked::new(&values, &rows);
            let explained = |target| giveaway::explained(&values, target, groups.as_deref());
            if let Some(explained) = ranked_targets.iter().find_map(explained) {
                let name = self.names.and_then(|names| names.get(column)).cloned();
                findings.push(LeakFinding::GiveawayColumn { column, name, explained });
            }
        }

        if let [ColumnValues::Texts(labels)] = targets {
            findings.extend(self.missing_classes(labels));
        }
        Ok(LeakAudit { findings, rows: self.rows.len(), splits: self.splits.len() })
    }

    fn duplicates(&self, digests: &[u64]) -> Option<LeakFinding> {
        let (mut is_seen, mut example) = (vec![false; digests.len()], None);
        Members::new(&Coded::new(digests).codes, &self.rows).for_each_test_row(self.splits, |_, test, train| {
            if let Some(train) = train {
                is_seen[test] = true;
                example.get_or_insert((test, train));
            }
        });
        let (test_row, training_row) = example.map(|(test, train)| ((self.number)(test), (self.number)(train)))?;
        Some(LeakFinding::DuplicateRows { rows: is_seen.iter().filter(|&&seen| seen).count(), test_row, training_row })
    }

    fn missing_classes(&self, labels: &[String]) -> Option<LeakFinding> {
        let Coded { distinct, codes } = Coded::new(labels);
        let (mut is_missing, mut splits) = (vec![false; distinct.len()], Vec::new());
        Members::new(&codes, &self.rows).for_each_test_row(self.splits, |split, test, train| {
            if train.is_none() {
                is_missing[codes[test]] = true;
                splits.extend(Some(split).filter(|split| splits.last() != Some(split)));
            }
        });
        let classes = distinct.into_iter().zip(is_missing).filter_map(|(class, missing)| missing.then_some(class));
        (!splits.is_empty()).then(|| LeakFinding::MissingClasses { classes: classes.collect(), splits })
    }

    /// The rows by which columns are judged. Duplicates would make every column look like a code for
    /// the target, so each counts once, unless there is so little variety that rows must repeat.
    fn evidence(&self, digests: &[u64], width: usize) -> Vec<usize> {
        const FEWEST_DISTINCT: usize = 20;
        let mut seen = HashSet::new();
        let distinct: Vec<usize> = self.rows.iter().copied().filter(|&row| seen.insert(digests[row])).collect();
        if width > 1 && distinct.len() >= FEWEST_DISTINCT { distinct } else { self.rows.clone() }
    }
}

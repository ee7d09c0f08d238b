//! Splits as a table: sizes, groups and class balance.

use std::fmt;

use super::known::Known;
use super::strata::Strata;
use super::{Split, Splits};
use crate::data::{Dataset, Label};
use crate::error::Result;
use crate::text::{TextTable, counted};

/// Longer lists are cut short.
const MOST_SPLITS: usize = 12;
const MOST_CLASSES: usize = 10;

impl Splits {
    /// What printing the splits shows, with this data's classes and groups whether or not the
    /// splitter looked at them.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec!['a'; 6], ["no", "no", "no", "no", "no", "yes"])?;
    /// let summary = KFold::new(2).in_order().split(&data)?.summary(&data)?;
    /// assert_eq!(summary, r#"2 splits of 6 rows; test rows by class
    /// fold  train  test  "no"  "yes"
    ///    1      3     3     3      0
    ///    2      3     3     2      1
    /// "yes" (1 row) is missing from 1 of 2 test sides and 1 training side"#);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the splits fail their [`check`](Self::check) against this data.
    pub fn summary<X, Y: Label>(&self, data: &Dataset<X, Y>) -> Result<String> {
        self.check(data)?;
        Ok(self.clone().knowing_groups(data.groups()).knowing_strata(Some(Strata::of_classes(data.y()))).to_string())
    }

    fn table(&self) -> TextTable {
        let Known { groups, strata, .. } = self.known();
        let classes = strata.as_ref().map_or(&[][..], |strata| &strata.names[..strata.names.len().min(MOST_CLASSES)]);
        let mut header = vec!["fold", "train", "test"];
        header.extend(groups.iter().flat_map(|_| ["train groups", "test groups"]));
        header.extend(classes.iter().map(|(_, name)| name.as_str()));
        let mut table = TextTable::new(header, &[]);
        let shown = if self.len() <= MOST_SPLITS { self.len() } else { MOST_SPLITS / 2 };
        for (index, split) in self.iter().enumerate().take(shown) {
            let mut cells = vec![index + 1, split.train_len(), split.test().len()];
            if let Some(groups) = groups {
                cells.extend([distinct(groups, split.train()), distinct(groups, split.test().iter().copied())]);
            }
            if let Some(strata) = strata {
                let tested = counts(strata, split.test().iter().copied());
                cells.extend(classes.iter().map(|&(stratum, _)| tested[stratum]));
            }
            table.push(cells);
        }
        if shown < self.len() {
            table.push(["..."]);
        }
        table
    }

    /// For each stratum, the numbers of test sides and of training sides that have some of it.
    fn presence(&self, strata: &Strata) -> Vec<[usize; 2]> {
        let complements = self.iter().filter(Split::is_complement).count();
        let mut presence = vec![[0, complements]; strata.sizes.len()];
        let mut counts = vec![0; strata.sizes.len()];
        for split in self.iter() {
            strata.each_present(split.test().iter().copied(), &mut counts, |stratum, rows| {
                presence[stratum][0] += 1;
                presence[stratum][1] -= usize::from(split.is_complement() && rows == strata.sizes[stratum]);
            });
            if !split.is_complement() {
                strata.each_present(split.train(), &mut counts, |stratum, _| presence[stratum][1] += 1);
            }
        }
        presence
    }

    fn write_absences(&self, strata: &Strata, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (presence, splits) = (self.presence(strata), self.len());
        let mut absent = strata.names.iter().filter(|&&(stratum, _)| presence[stratum] != [splits; 2]);
        for (stratum, name) in absent.by_ref().take(MOST_CLASSES) {
            let [tests, trains] = presence[*stratum].map(|present| splits - present);
            let rows = counted(strata.sizes[*stratum], "row");
            write!(f, "\n{name} ({rows}) is missing from {tests} of {}", counted(splits, "test side"))?;
            if trains > 0 {
                write!(f, " and {}", counted(trains, "training side"))?;
            }
        }
        match absent.count() {
            0 => Ok(()),
            more => write!(f, "\nand {more} more missing from some side"),
        }
    }
}

/// The values of these rows. Splits that were never checked may name rows that have none.
fn values(of_row: &[u32], rows: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    rows.filter_map(|row| of_row.get(row).map(|&value| value as usize))
}

fn distinct(groups: &[u32], rows: impl Iterator<Item = usize>) -> usize {
    let mut seen = vec![false; groups.iter().max().map_or(0, |&last| last as usize + 1)];
    values(groups, rows).filter(|&group| !std::mem::replace(&mut seen[group], true)).count()
}

fn counts(strata: &Strata, rows: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts = vec![0; strata.sizes.len()];
    strata.of_rows(rows).for_each(|stratum| counts[stratum] += 1);
    counts
}

/// A table of the sizes, with the groups and classes if the splitter knew them, and a line for each
/// class that misses a side. Of more than 12 splits, the table shows the first few.
impl fmt::Display for Splits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", counted(self.len(), "split"), counted(self.n_rows(), "row"))?;
        if let repeats @ 2.. = self.repeats().count() {
            write!(f, ", in {repeats} repeats")?;
        }
        let exemptions = [(self.exemptions().groups, ", across groups"), (self.exemptions().time, ", ignoring time")];
        exemptions.iter().filter(|(holds, _)| *holds).try_for_each(|(_, words)| f.write_str(words))?;
        let strata = self.known().strata.as_deref();
        match strata.map(|strata| strata.sizes.len()) {
            None => {}
            Some(..=MOST_CLASSES) => f.write_str("; test rows by class")?,
            Some(classes) => write!(f, "; test rows of the first {MOST_CLASSES} of {classes} classes")?,
        }
        write!(f, "\n{}", self.table())?;
        if self.len() > MOST_SPLITS {
            let range = |size: fn(Split<'_>) -> usize| match self.iter().map(size).fold((usize::MAX, 0), widen) {
                (least, most) if least == most => least.to_string(),
                (least, most) => format!("{least} to {most}"),
            };
            let (train, test) = (range(|split| split.train_len()), range(|split| split.test().len()));
            write!(f, "\nall {}: train {train}, test {test}", self.len())?;
        }
        strata.map_or(Ok(()), |strata| self.write_absences(strata, f))
    }
}

fn widen((least, most): (usize, usize), size: usize) -> (usize, usize) {
    (least.min(size), most.max(size))
}

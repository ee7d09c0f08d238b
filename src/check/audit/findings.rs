//! What an audit found, and what to do about it.

use std::fmt;

use crate::text::counted;

/// One way in which cross-validation on this data may mislead. Printing it gives the remedy.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum LeakFinding {
    /// Some test rows have the same features as a training row of their split.
    DuplicateRows {
        /// How many rows do, in any split.
        rows: usize,
        /// One of them, by its number in your data.
        test_row: usize,
        /// The training row that it equals.
        training_row: usize,
    },
    /// One column alone all but fixes the target.
    GiveawayColumn {
        /// Its position.
        column: usize,
        /// Its name, if the columns have names.
        name: Option<String>,
        /// The share of the target's variation that it accounts for.
        explained: f64,
    },
    /// Some splits test a class that they do not train on.
    MissingClasses {
        /// The `Debug` text of each such class.
        classes: Vec<String>,
        /// The indices of those splits.
        splits: Vec<usize>,
    },
}

/// The result of [`audit_leaks`](crate::check::audit_leaks). Printing it says what to do.
#[derive(Debug, Clone, PartialEq)]
#[must_use = "an audit prints nothing; print it, or ask `is_clean`"]
pub struct LeakAudit {
    pub(super) findings: Vec<LeakFinding>,
    pub(super) rows: usize,
    pub(super) splits: usize,
}

impl LeakAudit {
    /// Duplicates, then giveaway columns in order, then missing classes.
    pub fn findings(&self) -> &[LeakFinding] {
        &self.findings
    }

    /// Whether nothing was found. That does not prove that there is no leak.
    pub fn is_clean(&self) -> bool {
        self.findings.is_empty()
    }
}

impl fmt::Display for LeakFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CLASSES_SHOWN: usize = 5;
        match self {
            Self::DuplicateRows { rows, test_row, training_row } => write!(
                f,
                "duplicates: {} with the same features as a training row, such as row {test_row} and row \
                 {training_row}.\n  If they record one case twice, drop the copies or give them one group with \
                 `with_groups`.\n  If new data will repeat old rows as often, they are harmless.",
                counted(*rows, "test row")
            ),
            Self::GiveawayColumn { column, name, explained } => write!(
                f,
                "giveaway: column {column}{} alone accounts for {:.1}% of the target's variation.\n  Drop it if it \
                 is derived from the target, or is not known when the prediction is made.\n  If it names a patient \
                 or a customer, pass it to `with_groups` instead.",
                name.as_ref().map_or_else(String::new, |name| format!(" ({name})")),
                100.0 * explained
            ),
            Self::MissingClasses { classes, splits } => {
                let more = classes.len().checked_sub(CLASSES_SHOWN + 1).map(|rest| format!(" and {} more", rest + 1));
                write!(
                    f,
                    "missing classes: {}{} tested but not trained on, in {}.\n  Use `StratifiedKFold`, merge rare \
                     classes, or gather more rows of them.",
                    classes[..classes.len().min(CLASSES_SHOWN)].join(", "),
                    more.unwrap_or_default(),
                    counted(splits.len(), "split")
                )
            }
        }
    }
}

impl fmt::Display for LeakAudit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, splits) = (counted(self.rows, "row"), counted(self.splits, "split"));
        if self.is_clean() {
            return write!(f, "no duplicates, giveaway columns or missing classes in {rows} and {splits}");
        }
        write!(f, "{} in {rows} and {splits}", counted(self.findings.len(), "finding"))?;
        self.findings.iter().try_for_each(|finding| write!(f, "\n- {finding}"))
    }
}

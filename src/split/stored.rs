//! The stored form of splits.

use serde::{Deserialize, Serialize};

use super::{Split, Splits};
use crate::data::Exemptions;
use crate::error::{Result, ensure};
use crate::stored::{ensure_ascending, ensure_below, stored};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sides {
    test: Vec<usize>,
    /// The start and end of each run of training rows, or `None` for all the other rows.
    train: Option<Vec<(usize, usize)>>,
}

impl Sides {
    fn of(split: Split<'_>) -> Self {
        let runs = || split.train_runs().map(|run| (run.start, run.end)).collect();
        Self { test: split.test().to_vec(), train: (!split.is_complement()).then(runs) }
    }

    fn push_to(self, splits: &mut Splits) -> Result<()> {
        let Some(runs) = self.train else {
            splits.push_complement(self.test);
            return Ok(());
        };
        // A repeated row ends one run and starts the next.
        let ascend = runs.iter().all(|(start, end)| start < end) && runs.is_sorted_by(|run, next| run.1 - 1 <= next.0);
        ensure!(ascend, Storage, "a run of `train` is empty or out of order");
        ensure_below("train", runs.iter().map(|(_, end)| end - 1), splits.n_rows())?;
        splits.push_runs(runs.into_iter().map(|(start, end)| start..end), self.test);
        Ok(())
    }
}

stored! {
    Splits;
    save |this| {
        rows: usize = this.n_rows(),
        splits: Vec<Sides> = this.iter().map(Sides::of).collect(),
        repeat_starts: Vec<usize> = this.repeat_starts,
        across_groups: bool = this.exemptions().groups,
        ignoring_time: bool = this.exemptions().time,
    }
    load {
        ensure!(u32::try_from(rows).is_ok(), Storage, "{rows} rows are past the limit for splitting");
        ensure!(repeat_starts.first() == Some(&0), Storage, "`repeat_starts` does not begin with 0");
        ensure_ascending("repeat_starts", &repeat_starts)?;
        ensure_below("repeat_starts", repeat_starts.iter().copied(), splits.len() + 1)?;
        let mut loaded = Self::new(rows).exempt_from(Exemptions { groups: across_groups, time: ignoring_time });
        loaded.repeat_starts = repeat_starts;
        splits.into_iter().try_for_each(|sides| sides.push_to(&mut loaded))?;
        loaded.check_without_data().map(|()| loaded)
    }
}

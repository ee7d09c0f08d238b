//! What a run was done on, in words, for its report.

use crate::data::BareRows;
use crate::split::Splits;
use crate::text::counted;

/// It holds no row, so a result can keep it.
#[derive(Debug, Clone)]
#[cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only reports read it"))]
pub(crate) struct Setup {
    pub(crate) data: String,
    pub(crate) splits: String,
    pub(crate) seeds: String,
}

impl Setup {
    pub(crate) fn of(data: &BareRows, splits: &Splits) -> Self {
        const NAMES_SHOWN: usize = 12;
        let roles = [
            ("groups", data.groups().is_some()),
            ("times", data.times().is_some()),
            ("weights", data.weights().is_some()),
        ];
        let roles: Vec<&str> = roles.iter().filter(|(_, is_given)| *is_given).map(|(role, _)| *role).collect();
        let roles = if roles.is_empty() { String::new() } else { format!(" with {}", roles.join(" and ")) };
        let columns = data.column_names().map_or_else(String::new, |names| {
            let more = if names.len() > NAMES_SHOWN { ", …" } else { "" };
            format!("; {}: {}{more}", counted(names.len(), "column"), names[..names.len().min(NAMES_SHOWN)].join(", "))
        });

        let repeats = splits.repeats().count();
        let repeats = if repeats > 1 { format!(" in {repeats} repeats") } else { String::new() };
        let order = if splits.go_forward(data) { ", forward in time" } else { "" };
        let [train, test] =
            [splits.mean_train_len(), splits.test_span(0..splits.len()).len() as f64 / splits.len() as f64];
        let of_splits = splits.seed().map_or_else(String::new, |seed| format!("{seed} for the splits, "));
        Self {
            data: format!("{}{roles}{columns}", counted(data.len(), "row")),
            splits: format!(
                "{}{repeats}{order}, with {train:.0} training rows and {test:.0} test rows{}",
                counted(splits.len(), "split"),
                if splits.len() > 1 { " on average" } else { "" }
            ),
            seeds: format!("{of_splits}{} for the fits", data.seed()),
        }
    }
}

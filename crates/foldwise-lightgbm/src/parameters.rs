//! LightGBM's parameters: under their main names, checked, and as it reads them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldwise::{Error, Result};

use crate::rules::{BINNING, Rule};
use crate::{ensure, error, ffi};

/// Every name that LightGBM knows, with the main name that it stands for.
static MAIN_NAMES: LazyLock<Result<BTreeMap<String, String>>> = LazyLock::new(|| {
    let aliases: BTreeMap<String, Vec<String>> = serde_json::from_str(&ffi::aliases()?).map_err(Error::custom)?;
    let names = aliases.iter().flat_map(|(main, others)| others.iter().chain([main]).map(move |name| (name, main)));
    Ok(names.map(|(name, main)| (name.clone(), main.clone())).collect())
});

/// Values by name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Parameters(BTreeMap<String, String>);

impl Parameters {
    /// Replaces any value that the parameter has, under whichever name.
    pub(crate) fn set(&mut self, name: &str, value: impl ToString) {
        let main = MAIN_NAMES.iter().find_map(|names| names.get(name));
        self.0.insert(main.map_or(name, String::as_str).into(), value.to_string());
    }

    pub(crate) fn set_default(&mut self, name: &str, value: impl ToString) {
        self.0.entry(name.into()).or_insert_with(|| value.to_string());
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn number(&self, name: &str, default: f64) -> f64 {
        self.get(name).and_then(|value| value.parse().ok()).unwrap_or(default)
    }

    pub(crate) fn is(&self, name: &str, values: &[&str]) -> bool {
        self.get(name).is_some_and(|value| values.contains(&value))
    }

    /// Refuses what the user may not set, for features of so many columns.
    pub(crate) fn check(&self, columns: usize) -> Result<()> {
        let names = MAIN_NAMES.as_ref().map_err(Error::clone)?;
        for (name, value) in &self.0 {
            if !names.contains_key(name) {
                let nearest = names.keys().max_by_key(|known| resemblance(known, name)).unwrap_or(name);
                return Err(error!(InvalidSetting, "LightGBM has no parameter {name:?}; the nearest is {nearest:?}"));
            }
            let rule = Rule::of(name).map_err(|remedy| error!(InvalidSetting, "`{name}` cannot be set; {remedy}"))?;
            if let Some(wanted) = rule.complaint(value, columns) {
                return Err(error!(InvalidSetting, "`{name}` is {value:?}; give {wanted}"));
            }
        }
        self.check_together()
    }

    fn check_together(&self) -> Result<()> {
        let is_on = |name| self.is(name, &["true"]);
        let bags = self.number("bagging_freq", 0.0) > 0.0 && self.number("bagging_fraction", 1.0) < 1.0;
        let is_goss = self.is("boosting", &["goss"]) || self.is("data_sample_strategy", &["goss"]);
        let is_l1 = self.is("objective", &["regression_l1", "mean_absolute_error", "l1", "mae"]);
        let refits_leaves = is_l1 || self.is("objective", &["quantile", "mape", "mean_absolute_percentage_error"]);
        let is_forest = self.is("boosting", &["rf", "random_forest"]);
        let conflicts = [
            (is_goss && bags, "GOSS takes no bagging"),
            (
                is_goss && self.number("top_rate", 0.2) + self.number("other_rate", 0.1) > 1.0,
                "`top_rate` and `other_rate` add up to more than 1",
            ),
            (
                is_forest && !is_goss && !bags && self.number("feature_fraction", 1.0) == 1.0,
                "a forest needs bagging, or a `feature_fraction` below 1",
            ),
            (
                is_on("is_unbalance") && self.number("scale_pos_weight", 1.0) != 1.0,
                "`is_unbalance` takes no `scale_pos_weight`",
            ),
            (is_on("force_col_wise") && is_on("force_row_wise"), "`force_col_wise` takes no `force_row_wise`"),
            (
                is_on("linear_tree") && (is_l1 || is_on("zero_as_missing")),
                "`linear_tree` takes neither the L1 objective nor `zero_as_missing`",
            ),
            (
                refits_leaves && self.get("monotone_constraints").is_some(),
                "this objective takes no `monotone_constraints`",
            ),
            (
                self.is("objective", &["quantile"]) && self.number("alpha", 0.9) >= 1.0,
                "a quantile's `alpha` is below 1",
            ),
        ];
        for (is_in_conflict, reason) in conflicts {
            ensure!(!is_in_conflict, InvalidSetting, "the parameters do not go together: {reason}; change one");
        }
        Ok(())
    }

    pub(crate) fn for_boosting(&self) -> String {
        self.text(|_| true)
    }

    /// Columns are not dropped by the leaf size, so that the bins suit any.
    pub(crate) fn for_binning(&self) -> String {
        self.text(|name| BINNING.contains(&name)) + "feature_pre_filter=false"
    }

    fn text(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        self.0.iter().filter(|(name, _)| is_wanted(name)).map(|(name, value)| format!("{name}={value} ")).collect()
    }
}

/// The pairs of letters that two names share, less their difference in length.
fn resemblance(one: &str, other: &str) -> isize {
    let shared = one.as_bytes().windows(2).filter(|pair| other.as_bytes().windows(2).any(|it| it == *pair)).count();
    2 * shared as isize - one.len().abs_diff(other.len()) as isize
}

//! How much a score worsens with each feature shuffled.

use std::fmt;

use crate::order::order_of;
use crate::stats;
use crate::text::{ExtraDigits, TextTable, number};

/// What [`permutation_importance`](crate::evaluate::permutation_importance) finds. It prints as a table, most
/// important first.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Importances {
    /// The metric's name, marked if the rows had weights.
    pub metric: String,
    /// The mean held-out score with nothing shuffled.
    pub baseline: f64,
    /// In the order of the features.
    pub features: Vec<Importance>,
}

/// One feature's entry in [`Importances`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Importance {
    /// The feature's name.
    pub name: String,
    /// How much worse the score got, whichever way is worse: one value a fold, or a pooled repeat, averaged
    /// over the shuffles; or one a shuffle for a model that was already fitted.
    pub values: Vec<f64>,
}

impl Importance {
    /// The mean of the values. Near or below 0, the model does without the feature.
    pub fn mean(&self) -> f64 {
        stats::mean(&self.values)
    }

    /// The sample standard deviation of the values; `None` if there is only one.
    pub fn std(&self) -> Option<f64> {
        stats::sample_std(&self.values)
    }
}

impl Importances {
    /// The feature of this name.
    pub fn of(&self, name: &str) -> Option<&Importance> {
        self.features.iter().find(|feature| feature.name == name)
    }

    /// The features, most important first.
    pub fn ranked(&self) -> Vec<&Importance> {
        let all = &self.features;
        order_of(all.len(), &|a, b| all[b].mean().total_cmp(&all[a].mean())).iter().map(|&index| &all[index]).collect()
    }
}

impl fmt::Display for Importances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = format!("worsens {} ({}) by", self.metric, number(self.baseline));
        let mut table = TextTable::new(["shuffling", &title, "sd"], &[0]);
        let ranked = self.ranked();
        let digits = ExtraDigits::telling_apart(ranked.iter().map(|feature| feature.mean()));
        for feature in ranked {
            table.push([feature.name.clone(), digits.number(feature.mean()), digits.number_or_dash(feature.std())]);
        }
        table.fmt(f)
    }
}

//! The logistic workloads.

use foldwise::prelude::*;

use crate::{Input, Workload, powers_of_ten, ten_folds};

pub const WORKLOADS: &[Workload] = &[("logistic-grid", grid)];

fn grid(input: &Input) -> Result<f64> {
    let model = |&alpha: &f64| Pipeline::new(StandardScaler::new()).then(LogisticRegression::new(alpha));
    let search = GridSearch::new(powers_of_ten(-2.0, 4.0, 20), model, ten_folds(), LogLoss);
    Ok(search.fit(&input.classes)?.best_scores().mean())
}

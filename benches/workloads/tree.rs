//! The tree workloads.

use foldwise::prelude::*;

use crate::{Input, Workload, ten_folds};

pub const WORKLOADS: &[Workload] = &[("tree-grid", grid)];

fn grid(input: &Input) -> Result<f64> {
    let search = GridSearch::new(1..=20, |&depth| TreeClassifier::new().max_depth(depth), ten_folds(), Accuracy);
    Ok(search.fit(&input.classes)?.best_scores().mean())
}

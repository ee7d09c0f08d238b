//! The k-NN workloads.

use foldwise::prelude::*;

use crate::{Input, Workload, ten_folds};

pub const WORKLOADS: &[Workload] = &[
    ("small", |input| {
        Ok(cross_val_score(&scaled(KnnClassifier::new(5)), &input.classes, ten_folds(), Accuracy)?.mean())
    }),
    ("knn-cv", |input| {
        Ok(cross_val_score(&scaled(KnnClassifier::new(19)), &input.classes, ten_folds(), Accuracy)?.mean())
    }),
    ("knn-grid", grid_of_k_and_weighting),
    ("knn-loo", |input| {
        Ok(cross_val_score(&scaled(KnnClassifier::new(19)), &input.classes, LeaveOneOut, Accuracy)?.mean())
    }),
];

fn scaled(model: KnnClassifier) -> Pipeline<StandardScaler, Pipeline<KnnClassifier>> {
    Pipeline::new(StandardScaler::new()).then(model)
}

fn grid_of_k_and_weighting(input: &Input) -> Result<f64> {
    let search = GridSearch::new(
        grid![k = (1..50).step_by(2), weighting = [Weighting::Uniform, Weighting::Distance]],
        |p| scaled(KnnClassifier::new(p.k).weighting(p.weighting)),
        ten_folds(),
        Accuracy,
    );
    Ok(search.fit(&input.classes)?.best_scores().mean())
}

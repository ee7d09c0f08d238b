//! The linear workloads.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::{Input, Workload, powers_of_ten, ten_folds};

pub const WORKLOADS: &[Workload] = &[
    ("ols-loo", least_squares_leave_one_out),
    ("ridge-grid", |input| search(input, powers_of_ten(-2.0, 5.0, 50), Ridge::new)),
    ("lasso-grid", |input| search(input, powers_of_ten(-4.0, 0.0, 100), Lasso::new)),
];

fn least_squares_leave_one_out(input: &Input) -> Result<f64> {
    let model = Pipeline::new(StandardScaler::new()).then(LinearRegression::new());
    Ok(cross_val_score(&model, &input.numbers, LeaveOneOut, Mse)?.mean())
}

fn search<E: Estimator<Array2<f64>, f64>>(
    input: &Input,
    alphas: impl Iterator<Item = f64>,
    model: fn(f64) -> E,
) -> Result<f64> {
    let build = |&alpha: &f64| Pipeline::new(StandardScaler::new()).then(model(alpha));
    Ok(GridSearch::new(alphas, build, ten_folds(), Mse).fit(&input.numbers)?.best_scores().mean())
}

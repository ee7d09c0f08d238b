//! linfa's and smartcore's side of `benches/compare.py`, which runs this as `rust-peers LIBRARY WORKLOAD FOLDER`.
//! It prints the time as JSON, and leaves each fold's score in the folder: NaN where it was not run.

#[path = "../../workloads/floats.rs"]
mod floats;
mod fold_loop;
mod with_linfa;
mod with_smartcore;

use std::path::Path;

use ndarray::{Array1, Array2};

use fold_loop::{Job, Metric, Rows};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// One candidate.
#[derive(Clone, Copy)]
enum Model {
    Knn { k: usize, by_distance: bool },
    LeastSquares,
    Ridge(f64),
    Lasso(f64),
    Logistic(f64),
    Tree(u16),
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [library, workload, folder] = &arguments[..] else {
        return Err("run this with `python3 benches/compare.py`".into());
    };
    let fit_predict = match library.as_str() {
        "linfa" => with_linfa::fit_predict,
        "smartcore" => with_smartcore::fit_predict,
        _ => return Err(format!("no library is called {library}").into()),
    };
    let knn = |k| Model::Knn { k, by_distance: false };
    let weightings = |k| [knn(k), Model::Knn { k, by_distance: true }];
    let alphas = |first, last, count, model: fn(f64) -> Model| Array1::logspace(10.0, first, last, count).mapv(model);
    let (candidates, metric) = match workload.as_str() {
        "small" => (vec![knn(5)], Metric::Accuracy),
        "knn-cv" | "knn-loo" => (vec![knn(19)], Metric::Accuracy),
        "knn-grid" => ((1..50).step_by(2).flat_map(weightings).collect(), Metric::Accuracy),
        "ols-loo" => (vec![Model::LeastSquares], Metric::Mse),
        "ridge-grid" => (alphas(-2.0, 5.0, 50, Model::Ridge).to_vec(), Metric::Mse),
        "lasso-grid" => (alphas(-4.0, 0.0, 100, Model::Lasso).to_vec(), Metric::Mse),
        "logistic-grid" => (alphas(-2.0, 4.0, 20, Model::Logistic).to_vec(), Metric::LogLoss),
        "tree-grid" => ((1..=20).map(Model::Tree).collect(), Metric::Accuracy),
        _ => return Err(format!("no workload is called {workload}").into()),
    };

    let folder = Path::new(folder);
    let (x, y) = (floats::read(&folder.join("x"))?, floats::read(&folder.join("y"))?);
    let fold_of_row = if workload.ends_with("-loo") {
        (0..y.len()).collect()
    } else {
        floats::read(&folder.join("folds"))?.into_iter().map(|fold| fold as usize).collect()
    };
    let rows = Rows { x: Array2::from_shape_vec((y.len(), x.len() / y.len()), x)?, y: y.into() };
    let (seconds, scores) = Job { rows, fold_of_row, candidates, metric, fit_predict }.best_run()?;
    println!(r#"{{"seconds": {seconds}}}"#);
    Ok(floats::write(&folder.join("peer-scores"), &scores)?)
}

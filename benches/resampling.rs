//! foldwise's side of `benches/resampling.py`, which runs this as `resampling JOB FILE` with the
//! data in a JSON file. It prints the job's results and its best time as JSON.

use std::time::{Duration, Instant};

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;
use serde::Deserialize;

type Failure = Box<dyn std::error::Error>;

#[derive(Deserialize)]
struct Input {
    values: Vec<f64>,
    x: Vec<[f64; 4]>,
    y: Vec<u32>,
    folds: Vec<usize>,
}

fn time(job: impl Fn() -> Result<[f64; 2]>) -> Result<(), Failure> {
    let (mut results, mut times) = ([0.0; 2], Vec::new());
    while times.len() < 5 {
        let start = Instant::now();
        results = job()?;
        times.push(start.elapsed());
    }
    println!("{}", serde_json::json!({ "results": results, "seconds": times.iter().min().map(Duration::as_secs_f64) }));
    Ok(())
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [job, path] = &arguments[..] else {
        println!("run this benchmark with `python3 benches/resampling.py`");
        return Ok(());
    };
    let Input { values, x, y, folds } = serde_json::from_slice(&std::fs::read(path)?)?;
    match job.as_str() {
        "bootstrap" => {
            // ndarray's sum is unrolled, as NumPy's is.
            let (values, mean) = (Array1::from(values), |sample: &Array1<f64>| sample.sum() / sample.len() as f64);
            time(|| {
                let interval = Resampling::new().draws(10_000).bootstrap(&values, mean)?.percentile(0.95)?;
                Ok([interval.low(), interval.high()])
            })
        }
        "permutation" => {
            let (data, folds) = (Dataset::new(Array2::from(x), y)?, PredefinedSplit::new(folds));
            let model = Pipeline::new(StandardScaler::new()).then(KnnClassifier::new(5));
            time(|| {
                let test = permutation_test_score(&model, &data, &folds, Accuracy, 1000)?;
                Ok([test.score(), test.permuted_scores().iter().sum::<f64>() / 1000.0])
            })
        }
        _ => Err("the jobs are `bootstrap` and `permutation`".into()),
    }
}

//! foldwise's side of `benches/auc.py`, which makes the data and runs this as `auc FOLDER`. It
//! prints each metric's value and best time as JSON.

use std::collections::BTreeMap;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use foldwise::prelude::*;

const RUNS: usize = 3;

fn read_floats(path: &Path) -> std::io::Result<Vec<f64>> {
    Ok(fs::read(path)?.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect())
}

/// The job's value, and its best time in seconds.
fn measure(job: &dyn Fn() -> Result<f64>) -> Result<(f64, f64)> {
    let (mut value, mut best) = (f64::NAN, Duration::MAX);
    for _ in 0..RUNS {
        let start = Instant::now();
        value = job()?;
        best = best.min(start.elapsed());
    }
    Ok((value, best.as_secs_f64()))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Some(folder) = std::env::args().skip(1).find(|argument| argument != "--bench") else {
        println!("run this benchmark with `python3 benches/auc.py`");
        return Ok(());
    };
    let folder = Path::new(&folder);
    let (truth, scores) = (fs::read(folder.join("truth"))?, read_floats(&folder.join("scores"))?);
    let weights = read_floats(&folder.join("weights"))?;
    let tied: Vec<f64> = scores.iter().map(|score| (score * 128.0).floor()).collect();
    let labels: Vec<u8> = scores.iter().map(|&score| u8::from(score > 0.5)).collect();
    let quantities: Vec<f64> = truth.iter().map(|&class| f64::from(class)).collect();
    let table = Probabilities::new([0, 1], scores.iter().map(|&p| [1.0 - p, p]).collect::<Vec<_>>().into())?;

    // As leave-one-out calls it: through a trait object, on one row at a time.
    let (scorer, one_prediction): (&dyn Scorer<f64>, _) = (black_box(&Mse), Predictions::from(vec![0.5]));
    let row_by_row = || {
        let sum: Result<f64> = scores.chunks(1).map(|row| scorer.score(row, &one_prediction, None)).sum();
        Ok(sum? / scores.len() as f64)
    };

    let jobs: [(&str, &dyn Fn() -> Result<f64>); _] = [
        ("AUC", &|| RocAuc::of(1).compute(&truth, &scores)),
        ("AUC, tied scores", &|| RocAuc::of(1).compute(&truth, &tied)),
        ("AUC, weighted", &|| RocAuc::of(1).compute_weighted(&truth, &scores, &weights)),
        ("log loss", &|| LogLoss.compute(&truth, &table)),
        ("macro F1", &|| F1::macro_average().compute(&truth, &labels)),
        ("accuracy", &|| Accuracy.compute(&truth, &labels)),
        ("MSE", &|| Mse.compute(&quantities, &scores)),
        ("MSE, one call a row", &row_by_row),
    ];
    let results = jobs.into_iter().map(|(name, job)| Ok((name, measure(job)?)));
    println!("{}", serde_json::json!(results.collect::<Result<BTreeMap<_, _>>>()?));
    Ok(())
}

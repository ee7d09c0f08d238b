//! Timing a job, and reporting to `benches/compare.py`. `crates/foldwise-lightgbm` uses this too.

use std::fs;
use std::path::Path;
use std::time::Instant;

use foldwise::Splits;

use crate::floats;

fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
    Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? * 1024)
}

/// The job gives the best candidate's mean score, and every fold's score.
pub fn measure(
    folder: &Path,
    budget: f64,
    folds: impl Fn() -> foldwise::Result<Splits>,
    job: impl Fn() -> foldwise::Result<(f64, Vec<f64>)>,
) -> Result<(), Box<dyn std::error::Error>> {
    let (mut seconds, mut spent, mut runs, mut peak) = (f64::MAX, 0.0, 0, None);
    let (score, fold_scores) = loop {
        let start = Instant::now();
        let outcome = job()?;
        let time = start.elapsed().as_secs_f64();
        (seconds, spent, runs) = (seconds.min(time), spent + time, runs + 1);
        // After more runs it would count what the allocator has kept, which varies with their number.
        peak = peak.or_else(peak_bytes);
        if spent >= if runs < 3 { 10.0 * budget } else { budget } {
            break outcome;
        }
    };
    let threads = rayon::current_num_threads();
    println!("{}", serde_json::json!({ "score": score, "seconds": seconds, "peak": peak, "threads": threads }));

    let folds = folds()?;
    let mut fold_of_row = vec![0.0; folds.n_rows()];
    for (fold, split) in (0u8..).zip(&folds) {
        split.test().iter().for_each(|&row| fold_of_row[row] = fold.into());
    }
    floats::write(&folder.join("folds"), &fold_of_row)?;
    Ok(floats::write(&folder.join("scores"), &fold_scores)?)
}

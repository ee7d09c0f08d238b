//! foldwise's side of `benches/compare.py`, which makes the data and runs this as
//! `workloads JOB FOLDER SECONDS [f32] [column-major]`. It repeats the job for about that long, prints the
//! score, the best time and the peak memory as JSON, and leaves the folds and their scores in the folder.

mod floats;
mod input;
mod jobs;

use std::fs;
use std::path::Path;
use std::time::Instant;

use foldwise::prelude::*;

use input::Input;

type Failure = Box<dyn std::error::Error>;

fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
    Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? * 1024)
}

fn measure<F: Real>(job: &str, folder: &Path, budget: f64, column_major: bool) -> Result<(), Failure> {
    let input = Input::<F>::read(folder, column_major)?;
    let (mut seconds, mut spent, mut runs) = (f64::MAX, 0.0, 0);
    let outcome = loop {
        let start = Instant::now();
        let outcome = jobs::run(job, &input)?;
        let time = start.elapsed().as_secs_f64();
        (seconds, spent, runs) = (seconds.min(time), spent + time, runs + 1);
        if spent >= if runs < 3 { 10.0 * budget } else { budget } {
            break outcome;
        }
    };
    let (score, threads) = (outcome.score, rayon::current_num_threads());
    println!("{}", serde_json::json!({ "score": score, "seconds": seconds, "peak": peak_bytes(), "threads": threads }));

    let mut fold_of_row = vec![0.0; input.numbers.len()];
    for (fold, split) in (0u8..).zip(&jobs::ten_folds().split(&input.numbers)?) {
        split.test().iter().for_each(|&row| fold_of_row[row] = fold.into());
    }
    floats::write(&folder.join("folds"), &fold_of_row)?;
    Ok(floats::write(&folder.join("scores"), &outcome.fold_scores)?)
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [job, folder, budget, options @ ..] = &arguments[..] else {
        println!("run these workloads with `python3 benches/compare.py`");
        return Ok(());
    };
    let has = |option: &str| options.iter().any(|given| given == option);
    let measure = if has("f32") { measure::<f32> } else { measure::<f64> };
    measure(job, Path::new(folder), budget.parse()?, has("column-major"))
}

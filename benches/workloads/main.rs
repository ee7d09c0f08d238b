//! foldwise's side of `benches/compare.py`, which makes the data and runs this as
//! `workloads NAME FOLDER`. It prints the score, the best time and the peak memory as JSON.

mod fold_loop;
mod knn;
mod linear;
mod logistic;
mod tree;

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

type Failure = Box<dyn std::error::Error>;

/// One set of features, with the target as a number and as a class.
struct Input {
    numbers: Dataset<Array2<f64>, f64>,
    classes: Dataset<Array2<f64>, u32>,
}

/// A name, and a job that gives the mean score of its best candidate.
type Workload = (&'static str, fn(&Input) -> Result<f64>);

fn ten_folds() -> KFold {
    KFold::new(10)
}

/// As `numpy.logspace`.
fn powers_of_ten(first: f64, last: f64, count: u32) -> impl Iterator<Item = f64> {
    (0..count).map(move |step| 10f64.powf(first + (last - first) * f64::from(step) / f64::from(count - 1)))
}

fn read_floats(path: &Path) -> Result<Vec<f64>, Failure> {
    let mut values = vec![0.0; fs::metadata(path)?.len() as usize / 8];
    let (mut file, mut bytes) = (BufReader::new(File::open(path)?), [0; 8]);
    for value in &mut values {
        file.read_exact(&mut bytes)?;
        *value = f64::from_le_bytes(bytes);
    }
    Ok(values)
}

fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
    Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? * 1024)
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [name, folder] = &arguments[..] else {
        println!("run these workloads with `python3 benches/compare.py`");
        return Ok(());
    };
    let all = [fold_loop::WORKLOADS, knn::WORKLOADS, linear::WORKLOADS, logistic::WORKLOADS, tree::WORKLOADS].concat();
    let (_, job) = all.iter().find(|(known, _)| known == name).ok_or("no such workload")?;

    let folder = Path::new(folder);
    let (x, y) = (read_floats(&folder.join("x"))?, read_floats(&folder.join("y"))?);
    let numbers = Dataset::new(Array2::from_shape_vec((y.len(), x.len() / y.len()), x)?, y)?;
    let input = Input { classes: numbers.with_y(numbers.y().iter().map(|&y| y as u32))?, numbers };

    let (mut score, mut best, mut runs, start) = (f64::NAN, Duration::MAX, 0, Instant::now());
    while runs < 3 || start.elapsed() < Duration::from_secs(1) {
        let run = Instant::now();
        score = job(&input)?;
        (best, runs) = (best.min(run.elapsed()), runs + 1);
    }
    let (seconds, threads) = (best.as_secs_f64(), rayon::current_num_threads());
    println!("{}", serde_json::json!({ "score": score, "seconds": seconds, "peak": peak_bytes(), "threads": threads }));

    // The peers get the same folds: one byte a row.
    let mut fold_of_row = vec![0; input.numbers.len()];
    for (fold, split) in (0u8..).zip(&ten_folds().split(&input.numbers)?) {
        split.test().iter().for_each(|&row| fold_of_row[row] = fold);
    }
    Ok(fs::write(folder.join("folds"), fold_of_row)?)
}

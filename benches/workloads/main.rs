//! foldwise's side of `benches/compare.py`, which makes the data and runs this as
//! `workloads JOB FOLDER SECONDS [f32] [column-major]`. It repeats the job for about that long, prints the
//! score, the best time and the peak memory as JSON, and leaves the folds and their scores in the folder.

mod floats;
mod input;
mod jobs;
mod measure;

use std::path::Path;

use foldwise::prelude::*;

use input::Input;

type Failure = Box<dyn std::error::Error>;

fn measure<F: Real>(job: &str, folder: &Path, budget: f64, column_major: bool) -> Result<(), Failure> {
    let input = Input::<F>::read(folder, column_major)?;
    let job = || jobs::run(job, &input).map(|outcome| (outcome.score, outcome.fold_scores));
    measure::measure(folder, budget, || jobs::ten_folds().split(&input.numbers), job)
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

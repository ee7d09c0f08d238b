//! Simulates data with a known truth, and prints how often each 95% interval covers it and each
//! test rejects at the 5% level, as Markdown tables.
//!
//! `cargo bench --bench coverage -- DATA_SETS [FILTER..]` runs the cells whose name holds any of
//! the filters, such as `tree` or `"k-NN, MSE, 100"`, or else all of them.

#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../../tests/inference/designs.rs"]
mod designs;
#[path = "../../tests/inference/simulation.rs"]
mod simulation;

mod comparisons;
mod intervals;
mod plain;
mod report;
mod searches;

use std::time::Instant;

use common::Noise;
use foldwise::prelude::*;
use rayon::prelude::*;

const LEVEL: f64 = 0.95;

/// What the command line asks for.
struct Bench {
    data_sets: u64,
    filters: Vec<String>,
}

impl Bench {
    /// What each data set of a cell gives, or `None` if the cell is not asked for.
    ///
    /// Data sets run side by side, which is cheaper than sharing out their tiny fits.
    fn simulate<T: Send>(&self, name: &str, one: &(dyn Fn(u64, &mut Noise) -> T + Sync)) -> Option<Vec<T>> {
        self.wants(name).then(|| {
            let start = Instant::now();
            let results = (0..self.data_sets).into_par_iter().map(|seed| one(seed, &mut Noise(seed << 32))).collect();
            eprintln!("{name}: {:.1?}", start.elapsed());
            results
        })
    }

    fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some((Ok(data_sets @ 1..), filters)) = arguments.split_first().map(|(count, rest)| (count.parse(), rest))
    else {
        println!("give the number of data sets: `cargo bench --bench coverage -- 1000`");
        return Ok(());
    };
    let bench = Bench { data_sets, filters: filters.to_vec() };
    intervals::run(&bench)?;
    comparisons::run(&bench);
    searches::run(&bench)?;
    plain::run(&bench)
}

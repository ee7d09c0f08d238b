//! How much fitting work racing and halving save, and how often their pick is as good as a full
//! grid's. It counts work, not time, so any machine gives the same figures.
//!
//! `cargo bench --bench search` prints the table in docs/tuning.md. A number after `--` replaces the
//! first seed.

#[path = "../../tests/common/mod.rs"]
mod common;
mod learners;

use std::f64::consts::PI;
use std::fmt::Debug;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::datasets;
use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use common::Noise;
use learners::{Boosting, Centroids, Data, Descent, Kernel, Metered};

const SEEDS: u64 = 20;
const FOLDS: usize = 10;

fn main() -> Result<()> {
    let first = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(0);
    let stratified = |seed| StratifiedKFold::new(FOLDS).seed(seed);
    let plain = |seed| KFold::new(FOLDS).seed(seed);
    println!("| Task | Method | Work | Picks within 1 SE |\n|---|---|--:|--:|");

    let cancer = datasets::breast_cancer();
    let cancer = cancer.with_y(cancer.y().iter().map(|&diagnosis| diagnosis == "malignant"))?;
    Task {
        name: "Breast cancer, logistic descent, log loss",
        candidates: grid![rate = logspace(1e-4, 3.0, 10), decay = logspace(1e-4, 3.0, 10)].into_candidates()?,
        budget: Some(9),
    }
    .run(
        first,
        |_| Ok(cancer.clone()),
        stratified,
        LogLoss,
        |p, epochs| Pipeline::new(StandardScaler::new()).then(Descent { rate: p.rate, decay: p.decay, epochs }),
    )?;

    Task {
        name: "Diabetes, kernel smoother, MSE",
        candidates: grid![bandwidth = logspace(0.05, 5.0, 20), focus = linspace(0.0, 4.0, 5)].into_candidates()?,
        budget: None,
    }
    .run(
        first,
        |_| Ok(datasets::diabetes()),
        plain,
        Mse,
        |p, _| Pipeline::new(StandardScaler::new()).then(Kernel { bandwidth: p.bandwidth, focus: p.focus }),
    )?;

    Task {
        name: "Friedman 1, boosting, MSE",
        candidates: grid![rate = logspace(0.01, 1.0, 10), steps = [2, 3, 4, 6, 8, 12, 16, 32, 64, 128]]
            .into_candidates()?,
        budget: Some(54),
    }
    .run(first, friedman, plain, Mse, |p, rounds| Boosting { rate: p.rate, steps: p.steps, rounds })?;

    Task {
        name: "Sparse classes, shrunken centroids, accuracy",
        candidates: grid![threshold = linspace(0.0, 12.0, 10), padding = logspace(1e-3, 100.0, 10)]
            .into_candidates()?,
        budget: None,
    }
    .run(first, sparse_classes, stratified, Accuracy, |p, _| Centroids { threshold: p.threshold, padding: p.padding })
}

/// Friedman's first function of 5 uniform columns, with one more of noise.
fn friedman(seed: u64) -> Result<Data<f64>> {
    let mut noise = Noise(seed);
    let x = Array2::from_shape_simple_fn((1000, 6), || noise.uniform());
    let signal = x
        .rows()
        .into_iter()
        .map(|x| 10.0 * (PI * x[0] * x[1]).sin() + 20.0 * (x[2] - 0.5).powi(2) + 10.0 * x[3] + 5.0 * x[4]);
    Dataset::new(&x, signal.map(|signal| signal + noise.normal()))
}

/// Two classes that differ in 8 of 100 normal columns, whose scales run from 0.1 to 10.
fn sparse_classes(seed: u64) -> Result<Data<bool>> {
    let mut noise = Noise(seed);
    let x = Array2::from_shape_fn((800, 100), |(row, column)| {
        let shift = if row % 2 == 1 && column < 8 { 0.7 } else { 0.0 };
        (noise.normal() + shift) * 10f64.powf((column % 8) as f64 / 3.5 - 1.0)
    });
    Dataset::new(x, (0..800).map(|row| row % 2 == 1))
}

struct Task<P> {
    name: &'static str,
    candidates: Vec<P>,
    /// The epochs or rounds of a full fit, if the estimator has any.
    budget: Option<usize>,
}

impl<P: Clone + Debug + Send + Sync> Task<P> {
    fn run<Y: Target + PartialEq, S: Splitter<Array2<f64>, Y>, E: Estimator<Array2<f64>, Y>>(
        &self,
        first_seed: u64,
        data: impl Fn(u64) -> Result<Data<Y>>,
        splitter: impl Fn(u64) -> S,
        scorer: impl Scorer<Y>,
        build: impl Fn(&P, usize) -> E + Sync,
    ) -> Result<()> {
        let work = AtomicUsize::new(0);
        let budgeted = |params: &P, passes| Metered { estimator: build(params, passes), passes, work: &work };
        let whole = |params: &P| budgeted(params, self.budget.unwrap_or(1));
        let mut tallies = ["racing", "halving rows", "halving budget"].map(Tally::new);
        let mut good_candidates = 0;
        for seed in (0..SEEDS).map(|step| first_seed.wrapping_add(step)) {
            let data = data(seed)?.with_seed(seed);
            let search = || GridSearch::new(self.candidates.clone(), &whole, splitter(seed), &scorer);
            let good = within_one_standard_error(search().fit(&data)?.table());
            let full_work = work.swap(0, Relaxed);
            good_candidates += good.iter().filter(|&&good| good).count();

            let mut record = |method: usize, table: &SearchTable| {
                tallies[method].shares.push(work.swap(0, Relaxed) as f64 / full_work as f64);
                tallies[method].good_picks += usize::from(good[table.best_index()]);
            };
            record(0, search().racing().fit(&data)?.table());
            record(1, search().halving().fit(&data)?.table());
            if let Some(budget) = self.budget {
                let search =
                    GridSearch::with_budget(self.candidates.clone(), budget, &budgeted, splitter(seed), &scorer);
                record(2, search.fit(&data)?.table());
            }
        }
        let by_luck = 100.0 * good_candidates as f64 / (self.candidates.len() as f64 * SEEDS as f64);
        println!("| {} | a blind pick | | {by_luck:.0}% |", self.name);
        tallies.iter().filter(|tally| !tally.shares.is_empty()).for_each(Tally::print);
        Ok(())
    }
}

/// For each candidate of a full grid, whether its mean is within the best one's standard error.
fn within_one_standard_error(table: &SearchTable) -> Vec<bool> {
    let best = table.best_scores();
    let error = best.std().unwrap_or(0.0) / (FOLDS as f64).sqrt();
    table.rows().iter().map(|row| row.scores().is_ok_and(|it| (it.mean() - best.mean()).abs() <= error)).collect()
}

struct Tally {
    method: &'static str,
    /// Each run's work, refit included, over the full grid's.
    shares: Vec<f64>,
    good_picks: usize,
}

impl Tally {
    fn new(method: &'static str) -> Self {
        Self { method, shares: Vec::new(), good_picks: 0 }
    }

    fn print(&self) {
        let mean = 100.0 * self.shares.iter().sum::<f64>() / self.shares.len() as f64;
        let most = 100.0 * self.shares.iter().copied().fold(0.0, f64::max);
        println!("| | {} | {mean:.0}% (at most {most:.0}%) | {} of {SEEDS} |", self.method, self.good_picks);
    }
}

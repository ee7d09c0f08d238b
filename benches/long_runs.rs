//! A search of 50 ms fits: two single-threaded ranks against one, and the cost of a progress bar
//! and a checkpoint. Run it on a terminal, or the bar is not drawn.

#[path = "../tests/common/mpirun.rs"]
mod mpirun;

use std::hint::black_box;
use std::io::IsTerminal;
use std::path::Path;
use std::time::Instant;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

type Table = Dataset<Array2<f64>, f64>;

/// A fixed amount of arithmetic, so that time taken from it shows.
struct Busy(u64);

impl Estimator<Array2<f64>, f64> for Busy {
    type Model = MeanModel;

    fn fit(&self, train: &Table) -> Result<MeanModel> {
        black_box((0..self.0).fold(0.5, |value: f64, _| black_box(value * 3.9 * (1.0 - value))));
        MeanBaseline.fit(train)
    }
}

fn seconds<T>(job: impl FnOnce() -> Result<T>) -> f64 {
    let start = Instant::now();
    job().unwrap();
    start.elapsed().as_secs_f64()
}

fn search(steps: u64) -> GridSearch<'static, Array2<f64>, f64, u32, Busy> {
    GridSearch::new(0..16, move |_: &u32| Busy(steps), KFold::new(5), Mse)
}

fn best_of_three(mut time: impl FnMut() -> [f64; 2]) -> [f64; 2] {
    (0..3).map(|_| time()).fold([f64::MAX; 2], |best, run| [best[0].min(run[0]), best[1].min(run[1])])
}

fn main() -> Result<()> {
    let data = foldwise::datasets::diabetes();
    if let Some(steps) = std::env::args().nth(1).and_then(|argument| argument.parse().ok()) {
        let cluster = Cluster::join()?;
        let time = seconds(|| search(steps).jobs(1).fit(&cluster.share(data)?));
        if cluster.rank() == 0 {
            print!("{time}");
        }
        return Ok(());
    }

    const PROBE: u64 = 100_000_000;
    let steps = (0.05 * PROBE as f64 / seconds(|| Busy(PROBE).fit(&data))) as u64;
    let on_ranks = |ranks| {
        let output = mpirun::mpirun(ranks).arg(steps.to_string()).output().unwrap();
        String::from_utf8_lossy(&output.stdout).parse().unwrap()
    };
    let [one, two] = best_of_three(|| [1, 2].map(on_ranks));
    println!("80 fits and the refit: 1 rank {one:.3} s, 2 ranks {two:.3} s, {:.2} times as fast", one / two);

    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("long_runs.checkpoint");
    let [bare, watched] = best_of_three(|| {
        std::fs::write(&path, "").unwrap();
        [seconds(|| search(steps).fit(&data)), seconds(|| search(steps).progress().checkpoint(&path).fit(&data))]
    });
    let bar = if std::io::stderr().is_terminal() { "a bar" } else { "a hidden bar" };
    println!(
        "on threads {bare:.3} s; with {bar} and a checkpoint {watched:.3} s, {:+.2}%",
        100.0 * (watched / bare - 1.0)
    );
    Ok(())
}

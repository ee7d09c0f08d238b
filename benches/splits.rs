//! foldwise's side of `benches/splits.py`, which makes the data and runs this as `splits JOB FOLDER`.
//! It prints the best time as JSON. With no arguments, it times the splitters that need no input.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use foldwise::prelude::*;

type Failure = Box<dyn std::error::Error>;

fn read_integers(path: &Path) -> Result<Vec<i64>, Failure> {
    Ok(fs::read(path)?.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes)).collect())
}

/// The best time to make splits and check them, over runs that take half a second in all.
fn best_seconds<Y>(data: impl Fn() -> Result<Dataset<Vec<()>, Y>>, splitter: impl Splitter<Vec<()>, Y>) -> Result<f64> {
    let (mut best, start) = (Duration::MAX, Instant::now());
    while start.elapsed() < Duration::from_millis(500) {
        let run = Instant::now();
        let data = data()?;
        black_box(splitter.split(&data)?).check(&data)?;
        best = best.min(run.elapsed());
    }
    Ok(best.as_secs_f64())
}

fn time_alone() -> Result<()> {
    let rows = |rows| Dataset::new(vec![(); rows], vec![(); rows]);
    let (million, few) = (rows(1_000_000)?, rows(10_000)?);
    let pairs = few.clone().with_groups((0..10_000).map(|row| row / 2))?;
    let dated = million.clone().with_times((0..1_000_000).map(|row| row * 7919 % 100_003))?;
    // Scattered evenly and in no order, by multiples of two irrational numbers.
    let places = |[width, height]: [f64; 2]| {
        (0..1_000_000)
            .map(f64::from)
            .map(move |row| [(row * 0.754_877_666_2).fract() * width, (row * 0.569_840_291).fract() * height])
    };
    let on_a_plane = SpatialKFold::new(10, places([1000.0, 1000.0])).buffer(50.0);
    let on_the_globe = SpatialKFold::new(10, places([360.0, 80.0])).longitude_latitude().buffer(500.0);
    let jobs: [(_, _, &dyn Splitter<_, _>); 7] = [
        ("10 regions of 1,000,000 points, with a buffer of 5% of the width", &million, &on_a_plane),
        ("10 regions of 1,000,000 points on the globe, with a buffer of 500 km", &million, &on_the_globe),
        ("10 folds of 1,000,000 rows", &million, &KFold::new(10)),
        ("hold-out of 1,000,000 rows", &million, &HoldOut::new(0.2)),
        ("10 forward folds of 1,000,000 unsorted rows", &dated, &TimeSeriesSplit::new(10)),
        ("leave-one-out of 10,000 rows", &few, &LeaveOneOut),
        ("leave-one-out of 5,000 groups", &pairs, &LeaveOneOut),
    ];
    for (name, data, splitter) in jobs {
        println!("{name}: {:.3} ms", best_seconds(|| Ok(data.clone()), splitter)? * 1e3);
    }
    Ok(())
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [job, folder] = &arguments[..] else {
        return Ok(time_alone()?);
    };
    let read = |name| read_integers(&Path::new(folder).join(name));
    let (y, groups) = (read("y")?, read("groups")?);
    let data = Dataset::new(vec![(); y.len()], y)?;
    // scikit-learn encodes the groups inside its split, so that is timed here too.
    let grouped = || data.clone().with_groups(groups.iter().copied());
    let seconds = match job.as_str() {
        "stratified" => best_seconds(|| Ok(data.clone()), StratifiedKFold::new(10))?,
        "grouped" => best_seconds(grouped, KFold::new(10))?,
        "stratified and grouped" => best_seconds(grouped, StratifiedKFold::new(10))?,
        _ => return Err("no such job".into()),
    };
    println!("{}", serde_json::json!({ "seconds": seconds }));
    Ok(())
}

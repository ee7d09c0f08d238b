//! Timing one job beside another.

use std::time::Instant;

use foldwise::Result;

/// The best of seven runs, in seconds.
pub fn time<T>(run: impl Fn() -> Result<T>) -> Result<f64> {
    let once = |_| {
        let start = Instant::now();
        run().map(|_| start.elapsed().as_secs_f64())
    };
    (0..7).map(once).try_fold(f64::INFINITY, |best, time| Ok(best.min(time?)))
}

pub fn report(name: &str, time: f64, base_name: &str, base: f64) {
    println!("{name}: {time:.4} s, {:.2} times {base_name}", time / base);
}

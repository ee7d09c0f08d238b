//! A wrapper and a search strategy, written as an outside crate would.
//!
//! The wrapper keeps ridge's shortcuts, so leave-one-out still costs about one fit.

use foldwise::prelude::*;
use foldwise::search::{Search, Strategy, Trials};

/// Keeps a regressor's predictions within a range.
struct Clipped<E> {
    inner: E,
    low: f64,
    high: f64,
}

impl<X, E: Estimator<X, f64>> Wrapper<X, f64> for Clipped<E> {
    type Inner = E;

    fn inner(&self) -> &E {
        &self.inner
    }

    fn predictions(&self, predicted: Predictions<f64>) -> Result<Predictions<f64>> {
        let clipped: Vec<f64> = predicted.labels()?.iter().map(|value| value.clamp(self.low, self.high)).collect();
        Ok(clipped.into())
    }
}

/// Tries five values across a range, and then five around the best, several times over.
struct ZoomIn {
    low: f64,
    high: f64,
    rounds: usize,
}

impl Strategy<f64> for ZoomIn {
    fn run(&self, trials: &mut dyn Trials<f64>) -> Result<()> {
        let (mut centre, mut step) = (self.low.midpoint(self.high), (self.high - self.low) / 4.0);
        let mut best = f64::NEG_INFINITY;
        for _ in 0..self.rounds {
            let mut ids = Vec::new();
            for value in [-2.0, -1.0, 0.0, 1.0, 2.0].map(|steps| centre + steps * step) {
                if !trials.candidates().contains(&value) {
                    ids.push(trials.add(value)?);
                }
            }
            // Candidates that are scored together share their work.
            trials.score(&ids, trials.folds())?;
            for id in ids {
                if let Some(merit) = trials.merit(id).filter(|&merit| merit > best) {
                    (centre, best) = (trials.candidates()[id], merit);
                }
            }
            step /= 4.0;
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let data = foldwise::datasets::diabetes();
    let model = |&power: &f64| {
        let ridge = Pipeline::new(StandardScaler::new()).then(Ridge::new(10f64.powf(power)));
        Wrapped::new(Clipped { inner: ridge, low: 60.0, high: 300.0 })
    };
    let search = Search::with_strategy(ZoomIn { low: -2.0, high: 4.0, rounds: 3 }, model, LeaveOneOut::new(), Mse);
    println!("{}", search.fit(&data)?.table());
    Ok(())
}

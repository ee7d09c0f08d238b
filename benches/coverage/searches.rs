//! The rules by which a search judges its own noise.

use foldwise::prelude::*;

use crate::Bench;
use crate::designs::{rows, timed};
use crate::report::{Aim, mean, print_header, rate};

pub fn run(bench: &Bench) -> Result<()> {
    racing(bench)?;
    if bench.wants("search: one standard error") {
        print_header("One-standard-error rule, ridge on diabetes", &["alpha"]);
        for repeats in [1, 10, 50] {
            let alphas = (0..=40).map(|step| 10f64.powf(f64::from(step) / 10.0));
            let ridge = |&alpha: &f64| Pipeline::new(StandardScaler::new()).then(Ridge::new(alpha));
            let search = GridSearch::new(alphas, ridge, KFold::new(10).repeats(repeats), Mse);
            let tuned = search.one_standard_error(|alpha| -alpha).fit(&foldwise::datasets::diabetes())?;
            println!("| 10 folds × {repeats} | {:.0} |", tuned.best_params());
        }
    }
    Ok(())
}

/// A light penalty is the best on all 330 rows, and the worst on the few rows of the first folds.
fn racing(bench: &Bench) -> Result<()> {
    let trials = bench.simulate("search: racing", &|_, noise| {
        let data = timed(rows(330, 20, noise, |x, noise| 0.12 * x.iter().sum::<f64>() + noise.normal()));
        let search =
            || GridSearch::new([30.0, 1e3, 1e4, 1e5], |&alpha| Ridge::new(alpha), TimeSeriesSplit::new(10), Mse);
        Ok([search().fit(&data)?, search().racing().fit(&data)?].map(|tuned| f64::from(*tuned.best_params() != 30.0)))
    });
    if let Some(misses) = trials.map(|trials| trials.into_iter().collect::<Result<Vec<_>>>()).transpose()? {
        let [full, raced] = [0, 1].map(|search| mean(misses.iter().map(|miss| miss[search])));
        print_header("Ridge on 10 forward folds", &["misses the best", "target"]);
        println!("| full search | {} |", rate(full, Aim::None));
        println!("| racing | {} |", rate(raced, Aim::AtMost((100.0 * full).round() + 5.0)));
    }
    Ok(())
}

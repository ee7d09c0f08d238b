//! foldwise's side of the workload boost-grid. `benches/compare.py` runs it, as it does `benches/workloads`.

#[path = "../../../benches/workloads/floats.rs"]
mod floats;
#[path = "../../../benches/workloads/measure.rs"]
mod measure;

use std::path::Path;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use foldwise_lightgbm::LightGbm;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, _job, folder, budget] = &arguments[..] else {
        return Err("run this with `python3 benches/compare.py boost-grid`".into());
    };
    let folder = Path::new(folder);
    let (x, y) = (floats::read(&folder.join("x"))?, floats::read(&folder.join("y"))?);
    let data = Dataset::new(Array2::from_shape_vec((y.len(), x.len() / y.len()), x)?, y)?;
    let folds = KFold::new(10);
    let job = || {
        let candidates = grid![leaves = [7, 15, 31], rounds = (50..=400).step_by(50)];
        let tuned =
            GridSearch::new(candidates, |p| LightGbm::regressor(p.rounds).leaves(p.leaves), folds, Mse).fit(&data)?;
        let scores = tuned.table().rows().iter().map(|row| Ok(row.scores()?.values())).collect::<Result<Vec<_>>>()?;
        Ok((tuned.best_scores().mean(), scores.concat()))
    };
    measure::measure(folder, budget.parse()?, || folds.split(&data), job)
}

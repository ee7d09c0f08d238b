//! An estimator of your own is `fit` and `predict`. It then works in pipelines and searches.

use foldwise::ndarray::{Array1, Array2, ArrayView1, Axis};
use foldwise::prelude::*;

/// Predicts a mean of the training targets, weighted by a bell curve round the row.
struct KernelSmoother {
    bandwidth: f64,
}

struct Smoothed {
    bandwidth: f64,
    train: Dataset<Array2<f64>, f64>,
}

impl Estimator<Array2<f64>, f64> for KernelSmoother {
    type Model = Smoothed;

    fn fit(&self, train: &Dataset<Array2<f64>, f64>) -> Result<Smoothed> {
        if self.bandwidth <= 0.0 {
            return Err(Error::custom("the bandwidth must be positive"));
        }
        Ok(Smoothed { bandwidth: self.bandwidth, train: train.clone() })
    }
}

impl Model<Array2<f64>, f64> for Smoothed {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
        Ok(x.map_axis(Axis(1), |row| {
            let squares = (self.train.x() - &row).pow2().sum_axis(Axis(1));
            let weights = (squares / (-2.0 * self.bandwidth.powi(2))).exp();
            weights.dot(&ArrayView1::from(self.train.y())) / weights.sum()
        }))
    }
}

fn main() -> Result<()> {
    let data = foldwise::datasets::diabetes();
    let smoother = |&bandwidth: &f64| Pipeline::new(StandardScaler::new()).then(KernelSmoother { bandwidth });

    println!("the mean:     {}", cross_val_score(&MeanBaseline, &data, KFold::new(10), Rmse)?);
    println!("bandwidth 2:  {}\n", cross_val_score(&smoother(&2.0), &data, KFold::new(10), Rmse)?);

    // The candidate that fails stays in the table, with its reason.
    let search = GridSearch::new([0.0, 0.5, 1.0, 2.0, 4.0], smoother, KFold::new(10), Rmse);
    println!("{}\n", search.fit(&data)?.table());
    println!("tuned, on folds that the search never saw: {}", cross_val_score(&search, &data, KFold::new(5), Rmse)?);
    Ok(())
}

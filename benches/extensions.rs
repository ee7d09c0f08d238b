//! Leave-one-out through wrappers, beside the same call without them: `cargo bench --bench extensions`.

mod timing;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use foldwise::rand::RngExt;

use timing::{report, time};

struct NotNegative<E>(E);

impl<X, E: Estimator<X, f64>> Wrapper<X, f64> for NotNegative<E> {
    type Inner = E;

    fn inner(&self) -> &E {
        &self.0
    }

    fn predictions(&self, predicted: Predictions<f64>) -> Result<Predictions<f64>> {
        Ok(predicted.labels()?.iter().map(|value| value.max(0.0)).collect::<Vec<_>>().into())
    }
}

fn main() -> Result<()> {
    const ROWS: usize = 5000;
    let mut random = Dataset::new(vec![()], [()])?.rng();
    let x = Array2::from_shape_simple_fn((ROWS, 20), || random.random::<f64>());
    let y: Vec<f64> = x.rows().into_iter().map(|row| row[0] + row[1] + random.random::<f64>()).collect();
    let classes = Dataset::new(&x, y.iter().map(|&y| y > 1.8))?;
    let numbers = Dataset::new(x, y)?;

    let knn = Pipeline::new(StandardScaler::new()).then(KnnClassifier::new(19));
    let tuner = ThresholdTuner::new(&knn, true, LeaveOneOut::new(), F1::of(true));
    let plain = time(|| cross_validate(&knn, &classes, LeaveOneOut::new()))?;
    report("ThresholdTuner of 19-NN", time(|| tuner.fit(&classes))?, "cross_validate", plain);

    let ridge = Pipeline::new(StandardScaler::new()).then(Ridge::new(1.0));
    let (own, built_in) = (Wrapped::new(NotNegative(&ridge)), TransformedTarget::log(&ridge));
    let built_in = time(|| cross_val_score(&built_in, &numbers, LeaveOneOut::new(), Mse))?;
    let own = time(|| cross_val_score(&own, &numbers, LeaveOneOut::new(), Mse))?;
    report("A user's wrapper of ridge", own, "TransformedTarget", built_in);
    Ok(())
}

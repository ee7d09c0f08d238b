//! Inputs on which a shortcut could be lost, each beside a like job that has one: `cargo bench --bench cliffs`.

mod timing;

use foldwise::ndarray::{Array2, s};
use foldwise::prelude::*;
use foldwise::rand::RngExt;

use timing::{report, time};

fn numbers(rows: usize) -> Result<Dataset<Array2<f64>, f64>> {
    let mut random = Dataset::new(vec![()], [()])?.rng();
    let x = Array2::from_shape_simple_fn((rows, 20), || random.random::<f64>());
    let y: Vec<f64> = x.rows().into_iter().map(|row| row[0] + row[1] + random.random::<f64>()).collect();
    Dataset::new(x, y)
}

fn main() -> Result<()> {
    let (small, large) = (numbers(2_000)?, numbers(20_000)?);
    let baseline = |data| time(|| cross_val_score(&MeanBaseline, data, LeaveOneOut, Mse));
    report("MeanBaseline, leave-one-out, 20,000 rows", baseline(&large)?, "a tenth of them", baseline(&small)?);

    let origins = |data: &Dataset<_, _>| {
        time(|| cross_val_score(&Ridge::new(1.0), data, TimeSeriesSplit::new(data.len() / 2).horizon(1), Mse))
    };
    report("Ridge, 10,000 origins on 20,000 rows", origins(&large)?, "a tenth of both", origins(&small)?);

    let (wide, least_squares) = (numbers(5_000)?, Pipeline::new(StandardScaler::new()).then(LinearRegression::new()));
    let narrow = Dataset::new(wide.x().mapv(|value| value as f32), wide.y().to_vec())?;
    report(
        "Scaler and least squares, leave-one-out, 5,000 rows of f32",
        time(|| cross_val_score(&least_squares, &narrow, LeaveOneOut, Mse))?,
        "f64",
        time(|| cross_val_score(&least_squares, &wide, LeaveOneOut, Mse))?,
    );

    let (apart, knn) = (numbers(6_000)?, Pipeline::new(StandardScaler::new()).then(KnnRegressor::new(5)));
    let mut twins = apart.x().clone();
    twins.slice_mut(s![3_000.., ..]).assign(&apart.x().slice(s![..3_000, ..]).mapv(|value| f64::from(value as f32)));
    let twins = Dataset::new(twins, apart.y().to_vec())?;
    let leave_one_out = |data| time(|| cross_val_score(&knn, data, LeaveOneOut, Mse));
    report("k-NN, leave-one-out, 6,000 rows in twins", leave_one_out(&twins)?, "no twins", leave_one_out(&apart)?);

    let (data, path) = (numbers(10_000)?, std::env::temp_dir().join(format!("cliffs-{}", std::process::id())));
    let search = || GridSearch::new((1..=50).map(f64::from), |&alpha| Ridge::new(alpha), LeaveOneOut, Mse);
    let stored = time(|| {
        search().checkpoint(&path).fit(&data)?;
        std::fs::remove_file(&path).map_err(Error::custom)
    });
    report("A checkpoint on 500,000 scores", stored?, "the search alone", time(|| search().fit(&data))?);
    Ok(())
}

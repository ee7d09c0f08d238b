//! Sparse fits equal dense ones, which other solvers make.

use foldwise::ndarray::{Array1, Array2, array, s};
use foldwise::prelude::*;
use foldwise::sprs::CsMat;
use proptest::prelude::*;

use crate::common::{Noise, Plain, assert_close, assert_error, seeded};
use crate::sparse;

type Table<Y> = Dataset<Array2<f64>, Y>;
type Sparse<Y> = Dataset<CsMat<f64>, Y>;

/// A smaller matrix would be handed to the dense solvers.
fn too_wide_to_fill<Y: Target>(data: &Table<Y>) -> Sparse<Y> {
    let wide = Dataset::new(sparse(data.x(), 140_000 / data.len()), data.y().to_vec()).unwrap();
    data.weights().map_or(wide.clone(), |weights| wide.with_weights(weights).unwrap())
}

/// Two one-hot fields, so that columns are collinear; a timestamp; a constant; and then counts in mixed units.
fn table(seed: u64, rows: usize, counts: usize) -> Table<f64> {
    let mut noise = Noise(seed);
    let mut x = Array2::zeros((rows, 10 + counts));
    for mut row in x.rows_mut() {
        (row[noise.below(2)], row[2 + noise.below(6)]) = (1.0, 1.0);
        (row[8], row[9]) = (1.7e9 + noise.normal(), 0.1);
        for _ in 0..3 {
            let column = (noise.uniform().powi(2) * counts as f64) as usize;
            row[10 + column] += [1.0, 30.0, 0.2][column % 3];
        }
    }
    let effects = Array1::from_shape_fn(x.ncols(), |_| 0.5 * noise.normal());
    let signal = x.mapv(|value| f64::from(value != 0.0)).dot(&effects);
    let mean = signal.mean().unwrap();
    let data = Dataset::new(x, signal.mapv(|signal| signal - mean + noise.normal())).unwrap();
    match seed % 2 {
        0 => data,
        _ => data.with_weights((0..rows).map(|_| [0.0, 0.3, 1.0, 1.0, 2.0][noise.below(5)])).unwrap(),
    }
}

fn classes_of(data: &Table<f64>, classes: usize) -> Table<usize> {
    data.with_y(data.y().iter().map(|y| ((y / 0.8 + classes as f64 / 2.0) as usize).min(classes - 1))).unwrap()
}

#[track_caller]
fn assert_same_line<E>(settings: E, data: &Table<f64>)
where
    E: Estimator<Matrix, f64, Model = LinearModel> + Estimator<CsMat<f64>, f64, Model = LinearModel>,
{
    let wide = too_wide_to_fill(data);
    let wide = if data.len().is_multiple_of(2) { wide.with_x(wide.x().to_csc()).unwrap() } else { wide };
    let (expected, model) = (settings.fit(data).unwrap(), settings.fit(&wide).unwrap());
    let (used, empty) = model.coefficients().split_at(data.x().ncols());
    assert_close(used, expected.coefficients(), 1e-6);
    assert!(empty.iter().all(|&coefficient| coefficient == 0.0));
    let predictions = expected.predict(data.x()).unwrap();
    assert_close(&model.predict(wide.x()).unwrap(), &predictions, 1e-6);
    assert_close(&expected.predict(&sparse(data.x(), used.len())).unwrap(), &predictions, 1e-12);
}

/// `Array2<f64>`, spelt out for a bound.
type Matrix = foldwise::ndarray::ArrayBase<foldwise::ndarray::OwnedRepr<f64>, foldwise::ndarray::Ix2, f64>;

#[track_caller]
fn assert_same_classifier(settings: LogisticRegression, data: &Table<usize>) {
    let wide = too_wide_to_fill(data);
    let (expected, model) = match (settings.fit(data), settings.fit(&wide)) {
        (Err(expected), Err(error)) => return assert_eq!(error.to_string(), expected.to_string()),
        (expected, model) => (expected.unwrap(), model.unwrap()),
    };
    let class = &expected.classes()[0];
    let coefficients = model.coefficients(class).unwrap();
    assert_close(coefficients.slice(s![..data.x().ncols()]), &expected.coefficients(class).unwrap(), 1e-5);
    assert_close(
        model.predict_proba(wide.x()).unwrap().values(),
        expected.predict_proba(data.x()).unwrap().values(),
        1e-5,
    );
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn linear_fits_equal_dense_ones(seed: u64, rows in 20..120usize, counts in 3..60usize, power in -3.0..0.0) {
        let (data, alpha) = (table(seed, rows, counts), 10f64.powf(power));
        assert_same_line(LinearRegression::new(), &data);
        assert_same_line(Ridge::new(30.0 * alpha), &data);
        assert_same_line(Lasso::new(alpha), &data);
        assert_same_line(ElasticNet::new(alpha, 0.6), &data);
    }

    #[test]
    fn logistic_fits_equal_dense_ones(seed: u64, rows in 30..90usize, counts in 3..40usize, classes in 2..5usize, power in -2.0..1.0) {
        let data = classes_of(&table(seed, rows, counts), classes);
        for ratio in [0.0, 0.5, 1.0] {
            assert_same_classifier(LogisticRegression::new(10f64.powf(power)).l1_ratio(ratio), &data);
        }
    }

    #[test]
    fn with_no_penalty_they_find_the_same_fit_or_the_same_separation(seed: u64, rows in 30..200usize, classes in 2..4usize) {
        assert_same_classifier(LogisticRegression::new(0.0), &classes_of(&table(seed, rows, 3), classes));
    }
}

#[track_caller]
fn assert_search_is_plain<Y: Target>(
    all: Vec<BoxedEstimator<CsMat<f64>, Y>>,
    data: &Sparse<Y>,
    scorer: impl Scorer<Y>,
) {
    for splits in [KFold::new(3).split(data).unwrap(), Bootstrap::new(2).split(data).unwrap()] {
        let tuned = GridSearch::new(0..all.len(), |&index| &all[index], &splits, &scorer).fit(data).unwrap();
        for (row, candidate) in tuned.table().rows().iter().zip(&all) {
            let plain = cross_val_score(&Plain(candidate), data, &splits, &scorer).unwrap();
            assert_close(row.scores().unwrap().values(), plain.values(), 1e-6);
        }
    }
}

#[test]
fn searches_equal_the_plain_loop_on_small_and_on_wide_matrices() -> Result<()> {
    let data = table(3, 90, 12);
    let (small, wide) = (data.with_x(sparse(data.x(), 22))?, too_wide_to_fill(&data));
    let by_columns = Dataset::new(wide.x().to_csc(), data.y().to_vec())?;
    for data in [small, wide, by_columns] {
        let nets = [(0.01, 1.0), (0.2, 1.0), (0.1, 0.0), (0.0, 0.0), (0.05, 0.5), (0.05, 1.0)];
        assert_search_is_plain(nets.map(|(alpha, ratio)| ElasticNet::new(alpha, ratio).boxed()).into(), &data, Mse);
        let settings = [(0.3, 0.0), (5.0, 0.0), (0.3, 1.0), (2.0, 1.0)];
        let all = settings.map(|(alpha, ratio)| LogisticRegression::new(alpha).l1_ratio(ratio).boxed());
        assert_search_is_plain(all.into(), &data.with_y(data.y().iter().map(|&y| y > 0.0))?, LogLoss);
    }
    Ok(())
}

#[test]
fn a_value_that_is_not_finite_is_named() -> Result<()> {
    let data = Dataset::new(sparse(&array![[1.0, 0.0], [0.0, 2.0], [3.0, f64::NAN]], 70_000), [1.0, 2.0, 4.0])?;
    let data = data.with_column_names((0..70_000).map(|column| format!("c{column}")))?;
    let words = ["row 2", "c1", "NaN"];
    assert_error(cross_val_score(&Ridge::new(1.0), &data, LeaveOneOut, Mse), ErrorKind::InvalidData, &words);
    assert_error(LogisticRegression::new(1.0).fit(&data.with_y([0, 1, 1])?), ErrorKind::InvalidData, &words);
    let model = Ridge::new(1.0).fit(&data.select(&[0, 1])?)?;
    assert_error(model.predict(data.x()), ErrorKind::InvalidData, &["row 2", "column 1", "NaN"]);
    assert_error(model.predict(&CsMat::zero((1, 5))), ErrorKind::InvalidData, &["5 columns"]);
    Ok(())
}

#[test]
fn a_spare_reference_to_an_array_still_compiles() -> Result<()> {
    let data = foldwise::datasets::diabetes();
    let model = Ridge::new(1.0).fit(&data)?;
    assert_eq!(model.predict(&data.x())?, model.predict(data.x())?);
    Ok(())
}

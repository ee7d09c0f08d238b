use foldwise::datasets::{breast_cancer, diabetes};
use foldwise::ndarray::array;
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error, column};
use crate::support::{Matrix, assert_matches_on_diabetes, names, output, rows_of, stored};

#[test]
fn selection_and_projection_match_scikit_learn() {
    assert_matches_on_diabetes(VarianceThreshold::new(20.0), "variance");
    assert_matches_on_diabetes(SelectKBest::regression(4), "regression_best");
    assert_matches_on_diabetes(Pca::new(6), "pca");
    let pca = Pca::new(10).fit(&breast_cancer()).unwrap();
    assert_close(pca.components(), stored("pca_components"), 1e-9);
    assert_close(pca.explained_variance_ratios(), stored("pca_ratios"), 1e-9);
}

#[test]
fn scores_give_scikit_learns_f_statistics() {
    let f = |fitted: FittedSelectKBest, rows: f64| -> Vec<f64> {
        fitted.scores().iter().map(|share| share / (1.0 - share) * (rows - 2.0)).collect()
    };
    assert_close(&f(SelectKBest::anova(1).fit(&breast_cancer()).unwrap(), 569.0), stored("f_classif"), 1e-9);
    assert_close(&f(SelectKBest::regression(1).fit(&diabetes()).unwrap(), 442.0), stored("f_regression"), 1e-9);
}

#[test]
fn scores_do_not_depend_on_units_and_stay_finite_at_the_extremes() {
    // The class means 2, 4 and 9 explain 52 of the sum of squares 58.
    let spread = [1.0, 3.0, 3.0, 5.0, 8.0, 10.0];
    let rows =
        (0..6).map(|row| [7.0, spread[row] + 1.7e9, spread[row] * 1e-300, spread[row] * 1e300, (row / 2) as f64]);
    let data = Dataset::new(Matrix::from(rows.collect::<Vec<_>>()), "aabbcc".chars()).unwrap();
    let share = 52.0 / 58.0;
    assert_close(SelectKBest::anova(1).fit(&data).unwrap().scores(), &[0.0, share, share, share, 1.0], 1e-12);
}

#[test]
fn kept_columns_keep_their_names_and_order_and_the_first_wins_a_tie() {
    assert_eq!(names(SelectKBest::regression(3), &diabetes()), ["bmi", "bp", "s5"]);
    let twins = rows_of(array![[5.0, 1.0, 1.0], [5.0, 2.0, 2.0], [5.0, 4.0, 4.0]]);
    assert_eq!(names(SelectKBest::regression(1), &twins), ["x1"]);
    assert_eq!(names(VarianceThreshold::default(), &twins), ["x1", "x2"]);
    assert_eq!(names(Pca::new(2), &twins), ["pc1", "pc2"]);
}

#[test]
fn columns_tied_but_for_rounding_give_the_first_in_any_row_order() -> Result<()> {
    // Each word is in three spam texts and one other, so all have one score.
    let holds = |(row, word): (usize, usize)| (row + 2 * word) % 11 < if row < 11 { 3 } else { 1 };
    let data =
        Dataset::new(Matrix::from_shape_fn((22, 9), |cell| f64::from(holds(cell))), (0..22).map(|row| row < 11))?;
    let numbers = data.with_y(data.y().iter().map(|&is_spam| if is_spam { 0.7 } else { 0.1 }))?;
    for stride in [1, 3, 5, 7, 9] {
        let order: Vec<usize> = (0..22).map(|row| row * stride % 22).collect();
        assert_eq!(SelectKBest::anova(3).fit(&data.select(&order)?)?.kept(), [0, 1, 2]);
        assert_eq!(SelectKBest::regression(3).fit(&numbers.select(&order)?)?.kept(), [0, 1, 2]);
    }
    Ok(())
}

#[test]
fn a_variance_threshold_of_zero_drops_rounding_but_keeps_small_units() {
    let data = rows_of(array![[0.3, 1e-200, 1.7e9], [0.1 + 0.2, 2e-200, 1.7e9 + 1.0]]);
    assert_eq!(VarianceThreshold::new(0.0).fit(&data).unwrap().kept(), [1, 2]);
}

#[test]
fn a_direction_that_training_lacks_projects_to_zero() {
    let line = rows_of(array![[1.0, 2.0, 7.0], [2.0, 4.0, 7.0], [4.0, 8.0, 7.0]]);
    let projected = Pca::new(3).fit(&line).unwrap().transform(&array![[9.0, -9.0, 0.0]]).unwrap();
    assert_eq!(projected.row(0).to_vec()[1..], [0.0, 0.0]);
    assert_eq!(output(Pca::new(1), &rows_of(array![[3.0, 4.0]])), column([0.0]));
}

#[test]
fn a_direction_that_is_only_rounding_projects_to_zero() -> Result<()> {
    let celsius = [36.4, 36.6, 36.9, 37.1, 37.3, 37.8, 38.2, 39.0];
    let x = Matrix::from(celsius.map(|degrees| [degrees, degrees + 273.15]).to_vec());
    let data = Dataset::new(x.clone(), [70.0, 74.0, 73.0, 79.0, 78.0, 88.0, 90.0, 101.0])?;
    let scaled = Pipeline::new(StandardScaler::new()).then(Pca::new(2));
    let predicted = scaled.clone().then(LinearRegression::new()).fit(&data)?.predict(&array![[37.0, 310.2]])?;
    assert_close(&predicted, &[77.03], 1e-4);
    assert!(output(scaled, &rows_of(x.mapv(|value| value as f32))).column(1).iter().all(|&value| value == 0.0));

    // The rounding of a large offset outweighs a real column in small units.
    let noise = Noise(1).matrix(20, 3);
    let far = |row: usize| [noise[[row, 0]], noise[[row, 0]] + 1e12, 1e-7 * noise[[row, 1]]];
    let ratios = Pca::new(3).fit(&rows_of(Matrix::from((0..20).map(far).collect::<Vec<_>>())))?;
    assert!(matches!(ratios.explained_variance_ratios(), &[_, small, 0.0] if small > 0.0 && small < 1e-13));

    let mut sums = noise.mapv(|value| value as f32);
    sums.rows_mut().into_iter().for_each(|mut row| row[2] = row[0] + row[1]);
    assert!(matches!(Pca::new(3).fit(&rows_of(sums))?.explained_variance_ratios(), &[_, real, 0.0] if real > 0.01));
    Ok(())
}

#[test]
fn a_fold_with_fewer_columns_than_asked_for_keeps_them_all() -> Result<()> {
    let (data, encoded) = (rows_of("abcabcabcabd".chars().collect::<Vec<_>>()), || Pipeline::new(OneHotEncoder::new()));
    let all = cross_val_score(&encoded().then(Ridge::new(1.0)), &data, KFold::new(3), Mse)?;
    let (best, rotated) = (encoded().then(SelectKBest::regression(4)), encoded().then(Pca::new(4)));
    for model in [best.then(Ridge::new(1.0)).boxed(), rotated.then(Ridge::new(1.0)).boxed()] {
        assert_close(cross_val_score(&model, &data, KFold::new(3), Mse)?.values(), all.values(), 1e-9);
    }
    Ok(())
}

#[test]
fn components_do_not_depend_on_the_unit_and_come_from_wide_data_too() {
    let x = Noise(3).matrix(4, 9);
    let expected = output(Pca::new(3), &rows_of(x.clone()));
    // Three components hold all that four centred rows have, so distances are kept.
    let gap = |x: &Matrix| (&x.row(0) - &x.row(1)).pow2().sum();
    assert_close([&gap(&expected)], [&gap(&x)], 1e-12);
    for unit in [1e-300, 1e300] {
        assert_close(&(output(Pca::new(3), &rows_of(&x * unit)) / unit), &expected, 1e-9);
    }
}

#[test]
fn settings_and_data_that_leave_nothing_to_choose_are_errors() {
    let data = rows_of(array![[1.0, 2.0], [2.0, 1.0], [4.0, 2.0]]);
    assert_error(SelectKBest::regression(0).fit(&data), ErrorKind::InvalidSetting, &["at least one"]);
    assert_error(Pca::new(0).fit(&data), ErrorKind::InvalidSetting, &["at least one"]);
    for (threshold, part) in [(-1.0, "negative"), (f64::NAN, "NaN"), (2.0, "the largest is 1.556")] {
        assert_error(VarianceThreshold::new(threshold).fit(&data), ErrorKind::InvalidSetting, &[part]);
    }
    assert_error(SelectKBest::anova(1).fit(&data.with_y(["a"; 3]).unwrap()), ErrorKind::InvalidData, &["class a"]);
    assert_error(
        SelectKBest::regression(1).fit(&data.with_y([0.1; 3]).unwrap()),
        ErrorKind::InvalidData,
        &["constant"],
    );
}

#[test]
fn selection_on_noise_scores_as_chance_only_inside_a_pipeline() {
    let (mut inside, mut before) = (0.0, 0.0);
    for seed in 0..20 {
        let mut noise = Noise(seed);
        let data = Dataset::new(noise.matrix(50, 5000), (0..50).map(|_| noise.below(2))).unwrap();
        let (select, nearest, folds) = (SelectKBest::anova(100), KnnClassifier::new(1), StratifiedKFold::new(2));
        // Only a data set built anew forgets where its features came from.
        let picked = Dataset::new(select.fit_transform(&data).unwrap().1.x(), data.y().to_vec()).unwrap();
        before += cross_val_score(&nearest, &picked, folds, Accuracy).unwrap().mean() / 20.0;
        inside += cross_val_score(&Pipeline::new(select).then(nearest), &data, folds, Accuracy).unwrap().mean() / 20.0;
    }
    assert!((0.4..0.6).contains(&inside) && before > 0.9, "{inside} inside, {before} before");
}

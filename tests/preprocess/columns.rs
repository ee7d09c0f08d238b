use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::array;
use foldwise::prelude::*;

use crate::common::{Plain, assert_error};
use crate::support::{Matrix, Penguin, Probe, labels, measurements, names, output, penguins, rows_of, search_scores};

#[test]
fn fields_are_read_as_numbers_gaps_and_computed_categories() {
    let data = rows_of(vec![(1.5, None, 1987), (2.5, Some(4.0), 1993)]);
    let numbers = Columns::new().numeric("a", |row: &(f64, Option<f64>, u32)| row.0).numeric("b", |row| row.1);
    let decades = Columns::new().categorical_with("decade", |row: &(f64, Option<f64>, u32)| row.2 / 10 * 10);
    let join = Join::new(
        Pipeline::new(numbers).then(Imputer::constant(-1.0)),
        Pipeline::new(decades).then(OneHotEncoder::new()),
    );
    assert_eq!(names(join.clone(), &data), ["a", "b", "decade=1980", "decade=1990"]);
    assert_eq!(output(join, &data), array![[1.5, -1.0, 1.0, 0.0], [2.5, 4.0, 0.0, 1.0]]);
}

#[test]
fn a_search_fits_each_distinct_branch_once_a_fold() {
    static READS: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
    fn counted<const BRANCH: usize>() -> FnStep<Matrix, Matrix> {
        FnStep::new(|x: &Matrix| {
            READS[BRANCH].fetch_add(1, Relaxed);
            x.clone()
        })
    }
    let build = |&(imputer, most, degree): &(Imputer, usize, usize)| {
        Pipeline::new(Join::new(
            Pipeline::new(measurements()).then(imputer).then(counted::<0>()),
            Pipeline::new(labels()).then(OneHotEncoder::new().max_categories(most)).then(counted::<1>()),
        ))
        .then(PolynomialFeatures::new(degree))
        .then(Probe)
    };
    // Row 3 has gaps, so the imputers have something to learn.
    let data = penguins().select(&(3..344).step_by(8).collect::<Vec<_>>()).unwrap();
    let imputers = [Imputer::mean(), Imputer::median(), Imputer::most_frequent()];
    for (lefts, rights) in [(1, 1), (2, 3), (3, 2)] {
        let candidates: Vec<_> = (0..lefts * rights * 2)
            .map(|i| (imputers[i % lefts], i / lefts % rights + 1, i / (lefts * rights) + 1))
            .collect();
        let plain = search_scores(candidates.clone(), |p| Plain(build(p)), &data);
        READS.iter().for_each(|reads| reads.store(0, Relaxed));
        assert_eq!(search_scores(candidates, build, &data), plain);
        // Both sides of three folds, and the refit. A training side is read whole, and then in two halves.
        assert_eq!(READS.each_ref().map(|reads| reads.load(Relaxed)), [12 * lefts + 3, 12 * rights + 3]);
    }
}

#[test]
fn fields_that_capture_different_values_are_not_shared() {
    let field = |scale: f64| Columns::new().numeric("mass", move |p: &Penguin| scale * p.body_mass_g.unwrap_or(0.0));
    let scores = search_scores([1.0, 2.0], |&scale| Pipeline::new(field(scale)).then(Probe), &penguins());
    assert_ne!(scores[0], scores[1]);
}

#[test]
fn a_branch_that_changes_rows_or_weights_is_an_error() {
    let data = Dataset::new(Matrix::zeros((8, 1)), "aaabaaab".chars()).unwrap();
    let parts = ["branch 3", "before or after the `Join`"];
    let two = || Join::new(Columns::at([0]), Columns::at([0]));
    assert_error(two().and(RandomUnderSampler::new()).fit(&data), ErrorKind::Unsupported, &parts);
    assert_error(two().and(BalancedWeights::new()).fit(&data), ErrorKind::Unsupported, &parts);
    let model = Pipeline::new(two().and(RandomOverSampler::new())).then(MostFrequentBaseline);
    assert_error(cross_val_score(&model, &data, KFold::new(2).in_order(), Accuracy), ErrorKind::Unsupported, &parts);
}

#[test]
fn an_error_names_the_branch_the_step_and_the_callers_row() {
    let rotated = Pipeline::new(measurements()).then(Pca::new(2));
    let model = Pipeline::new(Join::new(Pipeline::new(labels()).then(OrdinalEncoder::new()), rotated)).then(Probe);
    let place = "fold 1 of 2, step 1 (Join), branch 2, step 2 (Pca), row 271";
    let folds = KFold::new(2).in_order();
    assert_error(cross_val_score(&model, &penguins(), folds, Mse), ErrorKind::InvalidData, &[place, "Imputer"]);
    assert_error(cross_val_score(&Plain(model), &penguins(), folds, Mse), ErrorKind::InvalidData, &[place]);
}

#[test]
fn a_branch_that_ignores_weights_is_refused() {
    struct Unweighted;
    impl Transformer<Matrix, f64> for Unweighted {
        type Fitted = Elementwise;
        fn fit(&self, _train: &Dataset<Matrix, f64>) -> Result<Elementwise> {
            Ok(Elementwise::new(f64::abs))
        }
    }
    let data = rows_of(Matrix::ones((4, 1))).with_weights([2.0; 4]).unwrap();
    let model = Pipeline::new(Join::new(Unweighted, Columns::at([0]))).then(Probe);
    assert_error(
        cross_val_score(&model, &data, KFold::new(2), Mse),
        ErrorKind::Unsupported,
        &["branch 1", "Unweighted"],
    );
}

#[test]
fn branches_of_different_float_types_are_joined() {
    let data = rows_of(array![[0.1_f32, 2.0], [0.2, 3.0]]);
    let join = Join::new(Pipeline::new(Columns::at([0])).then(OneHotEncoder::new()), Columns::at([1]));
    assert_eq!(names(join.clone(), &data), ["x0=0.1", "x0=0.2", "x1"]);
    assert_eq!(output(join, &data), array![[1.0, 0.0, 2.0], [0.0, 1.0, 3.0]]);
}

#[test]
fn a_column_that_is_not_there_is_an_error() {
    let unnamed = rows_of(Matrix::zeros((1, 3)));
    let named = unnamed.clone().with_column_names(["a", "b", "b"]).unwrap();
    for (columns, data, part) in [
        (Columns::at([0, 3]), &unnamed, "column 3 is out of range"),
        (Columns::at(1..), &unnamed, "end the list within the 3"),
        (Columns::at([]), &unnamed, "no columns"),
        (Columns::named(["a"]), &unnamed, "with_column_names"),
        (Columns::named(["c"]), &named, r#"no column is named "c"; the nearest names are ["a", "b", "b"]"#),
        (Columns::named(["b"]), &named, "columns [1, 2]"),
    ] {
        assert_error(columns.fit(data), ErrorKind::InvalidSetting, &[part]);
    }
}

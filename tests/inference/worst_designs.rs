//! A few data sets of the designs on which simple methods fail worst. The coverage benchmark runs a thousand.

use foldwise::ndarray::array;
use foldwise::prelude::*;

use crate::common::Noise;
use crate::designs::*;
use crate::simulation::X;

/// On how many of some seeded data sets it happens.
fn count(data_sets: u64, happens: impl Fn(&mut Noise) -> Result<bool>) -> usize {
    (0..data_sets).filter(|seed| happens(&mut Noise(seed << 32)).unwrap()).count()
}

/// Predicts the sum of the two columns, which is the truth in these designs.
fn true_model() -> impl Model<X, f64> {
    let exact = Dataset::new(array![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]], [0.0, 1.0, 1.0]).unwrap();
    LinearRegression::new().fit(&exact).unwrap()
}

#[test]
fn r2_on_sites_is_that_of_all_sites_together() {
    // The line explains 2 of a variance of 4, less about 0.15 for learning from 18 sites.
    let covers = |noise: &mut _| {
        let data = sites([5; 20].into_iter(), noise);
        Ok(generalization_interval(&LinearRegression::new(), &data, R2)?.contains(0.46))
    };
    assert!(count(12, covers) >= 11);
}

#[test]
fn auc_with_a_rare_class_is_answered() {
    let interval =
        generalization_interval(&KnnClassifier::new(15), &rare(100, &mut Noise(4)), RocAuc::of(true)).unwrap();
    assert!(interval.low() > 0.0 && interval.contains(0.75) && interval.high() < 1.0, "{interval}");
}

#[test]
fn a_test_error_is_covered_on_a_series_and_on_three_groups() {
    let model = true_model();
    let covers = |data, truth| Ok(test_set(data, true).evaluate(&model)?.interval(Mse, 0.95)?.contains(truth));
    assert!(count(30, |noise| covers(serial(151, 0.9, noise), 1.0)) >= 25);
    assert!(count(30, |noise| covers(equal_sites(4, noise), 2.0)) >= 27);
}

#[test]
fn equal_forecasters_are_seldom_told_apart() {
    let rejects = |noise: &mut _| {
        let data = serial(200, 0.9, noise);
        let score = |column| {
            let data = data.with_x(OnColumn(column, ()).column(data.x()))?;
            cross_val_score(&LinearRegression::new(), &data, TimeSeriesSplit::new(50).horizon(2), Mse)
        };
        Ok(compare(&score(0)?, &score(1)?)?.p_value() <= 0.05)
    };
    assert!(count(25, rejects) <= 3);
}

#[test]
fn memory_within_groups_is_not_taken_for_signal() {
    let rejects = |noise: &mut _| {
        let data = drifting_patients([15; 8].into_iter(), noise);
        Ok(permutation_test_score(&LinearRegression::new(), &data, KFold::new(2), Mse, 4)?.p_value() <= 0.2)
    };
    assert!(count(100, rejects) <= 27);
}

//! What holds for every logistic regression.

use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;
use proptest::prelude::*;

use crate::cases::{
    Table, assert_no_leak, assert_search_is_plain, every_splitter, random_table, weighted_and_repeated,
};
use crate::common::{assert_close, seeded};

fn probabilities(alpha: f64, train: &Table<usize>, x: &Array2<f64>) -> Array2<f64> {
    LogisticRegression::new(alpha).fit(train).unwrap().predict_proba(x).unwrap().values().to_owned()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn weight_0_removes_a_row_and_weight_2_repeats_it(seed: u64, classes in 2..5usize, alpha in 0.01..10.0) {
        let data = random_table(seed, 40, classes);
        let (weighted, repeated) = weighted_and_repeated(&data, seed);
        assert_close(&probabilities(alpha, &weighted, data.x()), &probabilities(alpha, &repeated, data.x()), 1e-6);
    }

    #[test]
    fn with_no_penalty_the_columns_units_change_nothing(seed: u64, classes in 2..4usize) {
        let data = random_table(seed, 80, classes);
        let converted = data.with_x(data.x() * array![1e-9, 1.0, 1e200] + array![0.0, 1.7e9, 0.0])?;
        assert_close(&probabilities(0.0, &converted, converted.x()), &probabilities(0.0, &data, data.x()), 1e-6);
    }

    #[test]
    fn the_penalty_is_in_the_columns_own_units(seed: u64, classes in 2..5usize, unit in prop_oneof![Just(1e-9), Just(1e9)]) {
        let data = random_table(seed, 40, classes);
        let converted = data.with_x(data.x() * unit)?;
        let expected = probabilities(3.0, &data, data.x());
        assert_close(&probabilities(3.0 * unit * unit, &converted, converted.x()), &expected, 1e-6);
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn the_path_matches_the_plain_loop(seed: u64, classes in 2..4usize) {
        let data = random_table(seed, 40, classes).with_weights((0..40).map(|row| f64::from(row % 7)))?;
        let path = [0.5, 1e4, 3.0, 3.0, 1.0, 6.0].map(LogisticRegression::new);
        let scaled = [0.5, 20.0].map(|alpha| Pipeline::new(StandardScaler::new()).then(LogisticRegression::new(alpha)));
        for splits in every_splitter(&data) {
            assert_search_is_plain(&path, &data, &splits, LogLoss, 1e-6);
            assert_search_is_plain(&scaled, &data, &splits, LogLoss, 1e-6);
            assert_search_is_plain(&scaled[..1], &data, &splits, LogLoss, 1e-6);
        }
    }

    #[test]
    fn changing_held_out_targets_changes_no_prediction(seed: u64, classes in 2..4usize) {
        let data = random_table(seed, 40, classes);
        for splits in every_splitter(&data) {
            assert_no_leak(&LogisticRegression::new(5.0), &data, &splits, 0);
        }
    }
}

//! Row weights.

use foldwise::prelude::*;

use crate::common::{assert_close, assert_error, column};
use crate::{on_a_line, predict_at, probabilities_at};

#[test]
fn a_weight_multiplies_the_vote_and_k_counts_rows() -> Result<()> {
    let data = on_a_line([1.0, 2.0, 3.0], [10.0, 20.0, 1000.0]).with_weights([3.0, 1.0, 5.0])?;
    assert_eq!(predict_at(KnnRegressor::new(2), &data, 0.0), 12.5);
    let by_distance = predict_at(KnnRegressor::new(2).weighting(Weighting::Distance), &data, 0.0);
    assert_close(&[by_distance], &[40.0 / 3.5], 1e-15);
    Ok(())
}

#[test]
fn a_row_of_weight_zero_is_not_there() -> Result<()> {
    let data = on_a_line([0.0, 1.0, f64::NAN, 3.0], "ABAC".chars()).with_weights([0.0, 1.0, 0.0, 1.0])?;
    let model = KnnClassifier::new(1).fit(&data)?;
    assert_eq!(model.classes(), ['B', 'C']);
    assert_eq!(model.predict(&column([0.0]))?[0], 'B');
    assert_error(KnnClassifier::new(3).fit(&data), ErrorKind::InvalidSetting, &["k = 3 exceeds the 2 training rows"]);
    assert_error(KnnClassifier::new(1).fit(&data.select(&[0])?), ErrorKind::InvalidData, &["weight 0"]);
    Ok(())
}

#[test]
fn weights_may_be_of_any_size() -> Result<()> {
    let line = on_a_line([0.0, 1.0, 10.0, 11.0], [4e300, 8e300, 4.0, 8.0]);
    for (near, far) in [(1e300, 1e300), (5e-324, 5e-324), (1e-200, 1e200), (1e200, 1e-200)] {
        let data = line.clone().with_weights([near, 3.0 * near, far, 3.0 * far])?;
        assert_close(&[predict_at(KnnRegressor::new(2), &data, 0.0)], &[7e300], 1e-15);
        assert_close(
            &probabilities_at(KnnClassifier::new(2), &data.with_y("ABAB".chars())?, 10.0),
            &[0.25, 0.75],
            1e-15,
        );
    }
    let data = line.with_weights([5e-324, 1e308, 5e-324, 1.0])?;
    assert_close(&[predict_at(KnnRegressor::new(1), &data, 0.0)], &[4e300], 1e-15);
    Ok(())
}

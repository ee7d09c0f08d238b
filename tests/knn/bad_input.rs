//! Bad settings and degenerate data.

use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;

use crate::common::{assert_error, column};
use crate::{on_a_line, scaled};

fn six_rows() -> Dataset<Array2<f64>, f64> {
    on_a_line((0..6).map(f64::from), (0..6).map(f64::from))
}

#[test]
fn k_must_lie_between_one_and_the_training_rows() {
    let data = six_rows();
    assert_error(KnnRegressor::new(0).fit(&data), ErrorKind::InvalidSetting, &["k = 0", "at least 1"]);
    assert_error(KnnRegressor::new(usize::MAX).fit(&data), ErrorKind::InvalidSetting, &["exceeds the 6 training rows"]);
    let error = cross_val_score(&scaled(KnnRegressor::new(6)), &data, LeaveOneOut, Mse).unwrap_err();
    let message = "fold 1 of 6, step 2 (KnnRegressor): k = 6 exceeds the 5 training rows; lower `k` or use more folds";
    assert_eq!(error.to_string(), message);
}

#[test]
fn a_bad_k_fails_its_candidate_alone() -> Result<()> {
    for folds in [2, 6] {
        let search = GridSearch::new([0, 2, usize::MAX, 1], |&k| KnnRegressor::new(k), KFold::new(folds), Mse);
        let failed: Vec<_> = search.fit(&six_rows())?.table().rows().iter().map(|row| row.rank().is_none()).collect();
        assert_eq!(failed, [true, false, true, false]);
    }
    Ok(())
}

#[test]
fn minkowski_needs_a_p_of_at_least_one() {
    for p in [0.5, -1.0, f64::NAN] {
        let model = KnnRegressor::new(1).distance(Distance::Minkowski(p));
        assert_error(
            cross_val_score(&model, &six_rows(), LeaveOneOut, Mse),
            ErrorKind::InvalidSetting,
            &["at least 1"],
        );
    }
}

#[test]
fn values_that_are_not_finite_are_refused_by_row() -> Result<()> {
    let model = KnnRegressor::new(1);
    let gap = six_rows().with_x(column([0.0, 1.0, 2.0, f64::NAN, 4.0, 5.0]))?;
    let endless = six_rows().with_y([0.0, 1.0, 2.0, f64::INFINITY, 4.0, 5.0])?;
    for (data, cause) in [(gap, "the value is NaN"), (endless, "the target is inf")] {
        let data = data.with_weights([1.0, 0.0, 1.0, 1.0, 1.0, 1.0])?;
        assert_error(cross_val_score(&model, &data, LeaveOneOut, Mse), ErrorKind::InvalidData, &["row 3", cause]);
    }
    let fitted = model.fit(&six_rows())?;
    assert_error(fitted.predict(&column([0.0, f64::NAN])), ErrorKind::InvalidData, &["row 1", "NaN"]);
    assert_error(fitted.predict(&array![[0.0, 1.0]]), ErrorKind::InvalidData, &["2 columns", "saw 1"]);
    Ok(())
}

#[test]
fn a_distance_that_overflows_is_an_error_only_where_it_is_needed() -> Result<()> {
    let (data, queries) = (on_a_line([-1e308, 1e308], [1.0, 2.0]), column([0.0, 1e308]));
    assert_eq!(KnnRegressor::new(1).fit(&data)?.predict(&queries)?, array![1.5, 2.0]);
    assert_error(KnnRegressor::new(2).fit(&data)?.predict(&queries), ErrorKind::InvalidData, &["row 1", "overflows"]);
    Ok(())
}

#[test]
fn without_columns_every_row_is_tied() -> Result<()> {
    let data = six_rows().with_x(Array2::<f64>::zeros((6, 0)))?;
    let held_out = cross_validate(&scaled(KnnRegressor::new(2)), &data, LeaveOneOut)?;
    assert_eq!(held_out.predictions(), [3.0, 2.8, 2.6, 2.4, 2.2, 2.0]);
    Ok(())
}

#[test]
fn one_row_makes_a_model_and_no_rows_make_a_query() -> Result<()> {
    let model = KnnClassifier::new(1).fit(&on_a_line([1.0], ["only"]))?;
    assert_eq!(model.predict_proba(&column([7.0; 5]))?.of(&"only").to_vec(), [1.0; 5]);
    assert_eq!(model.predict_proba(&Array2::<f64>::zeros((0, 1)))?.values().dim(), (0, 1));
    Ok(())
}

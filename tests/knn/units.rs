//! Large, small and offset values, and other forms of array.

use foldwise::ndarray::{Array2, ShapeBuilder};
use foldwise::prelude::*;

use crate::common::{Noise, assert_close};
use crate::{DISTANCES, on_a_line, predict_at};

#[test]
fn timestamps_find_themselves() -> Result<()> {
    for width in [1, 16] {
        let mut x = Array2::zeros((6, width));
        x.column_mut(0).iter_mut().zip(0..).for_each(|(time, row)| *time = f64::from(1_700_000_000 + 3 * row));
        let model = KnnClassifier::new(1).fit(&Dataset::new(&x, 0..6)?)?;
        assert_eq!(model.predict(&x)?.to_vec(), [0, 1, 2, 3, 4, 5]);
    }
    Ok(())
}

#[test]
fn the_unit_of_the_features_changes_nothing() -> Result<()> {
    let mut noise = Noise(2);
    let (x, y, queries) = (noise.matrix(60, 9), noise.matrix(60, 1), noise.matrix(8, 9));
    for distance in DISTANCES {
        let model = KnnRegressor::new(4).distance(distance).weighting(Weighting::Distance);
        let predict = |unit: f64| model.fit(&Dataset::new(&x * unit, y.clone())?)?.predict(&(&queries * unit));
        for unit in [1e-300, 1e-160, 1e-9, 1e154, 1e300] {
            assert_close(&predict(unit)?, &predict(1.0)?, 1e-12);
        }
    }
    Ok(())
}

#[test]
fn huge_and_tiny_targets_are_averaged_side_by_side() {
    let data = on_a_line([0.0, 1.0, 10.0, 11.0], [f64::MAX, f64::MAX, 1e-200, 3e-200]);
    assert_eq!(predict_at(KnnRegressor::new(2), &data, 0.0), f64::MAX);
    assert_close(&[predict_at(KnnRegressor::new(2), &data, 10.0)], &[2e-200], 1e-15);
}

#[test]
fn column_major_and_f32_arrays_give_the_same_predictions() -> Result<()> {
    let mut noise = Noise(3);
    let narrow = noise.matrix(50, 5).mapv(|value| value as f32);
    let (wide, y) = (narrow.mapv(f64::from), noise.matrix(50, 1));
    let column_major = Array2::from_shape_fn(wide.dim().f(), |index| wide[index]);
    let model = KnnRegressor::new(3);
    let expected = model.fit(&Dataset::new(&wide, y.clone())?)?.predict(&wide)?;
    assert_eq!(model.fit(&Dataset::new(column_major.clone(), y.clone())?)?.predict(&column_major)?, expected);
    let all_f32 = Dataset::new(&narrow, y.mapv(|y| y as f32))?;
    assert_close(&model.fit(&all_f32)?.predict(&narrow)?.mapv(f64::from), &expected, 1e-6);
    Ok(())
}

//! A model that needs its rows' times gets them inside every other.

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, column};

type Matrix = Array2<f64>;

/// A season of four steps, and a feature that says nothing.
fn seasons() -> Result<Dataset<Matrix, f64>> {
    Dataset::new(Noise(1).matrix(60, 1), (0..60).map(|time| [3.0, -1.0, 8.0, 0.5][time % 4]))?.with_times(0..60)
}

#[test]
fn a_forecaster_predicts_inside_an_ensemble_a_stack_and_several_targets() -> Result<()> {
    let (data, folds) = (seasons()?, TimeSeriesSplit::new(3));
    let error = |model: BoxedEstimator<Matrix, f64>| {
        let (train, test) = train_test_split(data.clone(), HoldOut::latest(0.2))?;
        test.evaluate(&model.fit(&train)?)?.score(Mae)
    };
    let members = || [SeasonalBaseline::new(4).boxed(), Ridge::new(1.0).boxed()];
    assert!(error(Ensemble::new(members(), folds, Mae).boxed())? < 1e-12);
    assert!(error(Stack::new(members(), LinearRegression::new(), folds).boxed())? < 1e-9);

    let pairs = data.with_y(data.y().iter().map(|&y| [y, -y]))?;
    assert_eq!(cross_val_score(&PerTarget::new(SeasonalBaseline::new(4)), &pairs, folds, Mae)?.mean(), 0.0);
    Ok(())
}

/// Knows that the odd rows are the positive ones, if it is told the rows' numbers.
#[derive(Clone, Copy, Debug)]
struct ByNumber;

impl Estimator<Matrix, bool> for ByNumber {
    type Model = Self;

    fn fit(&self, _train: &Dataset<Matrix, bool>) -> Result<Self> {
        Ok(Self)
    }
}

impl Model<Matrix, bool> for ByNumber {
    fn predict(&self, x: &Matrix) -> Result<Array1<bool>> {
        Ok(Array1::from_elem(x.nrows(), false))
    }

    fn predict_proba(&self, x: &Matrix) -> Result<Probabilities<bool>> {
        Probabilities::new(vec![false, true], Array2::from_elem((x.nrows(), 2), 0.5))
    }

    fn predict_rows(&self, x: &Matrix, keys: RowKeys<'_>, _wants: Wants) -> Result<Predictions<bool>> {
        let odd = Array1::from_iter((0..x.nrows()).map(|row| keys.number(row).unwrap() % 2 == 1));
        let chances = Array2::from_shape_fn((x.nrows(), 2), |(row, it)| if odd[row] == (it == 1) { 0.9 } else { 0.1 });
        Ok(Predictions::new(Some(odd), Some(Probabilities::new(vec![false, true], chances)?), None))
    }
}

#[test]
fn a_classifier_gets_the_keys_when_calibrated_tuned_bagged_or_stopped_early() -> Result<()> {
    let data = Dataset::new(column([0.0; 80]), (0..80).map(|row| row % 2 == 1))?;
    let (folds, bags) = (StratifiedKFold::new(3), |count: usize| Bagging::new(ByNumber, count));
    let models = [
        Calibrated::isotonic(ByNumber, folds).boxed(),
        ThresholdTuner::new(ByNumber, true, folds, Accuracy).boxed(),
        bags(3).boxed(),
    ];
    for model in &models {
        assert_eq!(cross_val_score(model, &data, folds, Accuracy)?.mean(), 1.0, "{}", model.name());
        let (train, test) = data.cut(HoldOut::new(0.25))?;
        assert_eq!(TestSet::new(test).evaluate(&model.fit(&train)?)?.score(Accuracy)?, 1.0, "{}", model.name());
    }
    let stopped = EarlyStopping::new(bags(3), HoldOut::new(0.25), Accuracy).fit(&data)?;
    assert_eq!(stopped.scores(), [1.0; 3]);
    for point in validation_curve([1, 3], |&count| bags(count), &data, folds, Accuracy)?.points {
        assert_close(&[point.training.mean(), point.held_out.mean()], &[1.0; 2], 0.0);
    }
    Ok(())
}

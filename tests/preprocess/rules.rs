//! The rules that every step obeys, each checked on all of them.

use foldwise::ndarray::{Array2, ShapeBuilder};
use foldwise::prelude::*;
use proptest::prelude::*;

use crate::common::{Noise, Plain, assert_close, seeded};
use crate::support::{Matrix, Probe, search_scores};

type Data = Dataset<Matrix, f64>;
type Probed = BoxedEstimator<Matrix, f64>;

/// Fits a step without cross-fitting, whose inner folds depend on the rows, and to the target's sign.
struct OnSigns<T>(T);

impl<T: Transformer<Matrix, bool>> Transformer<Matrix, f64> for OnSigns<T> {
    type Fitted = T::Fitted;

    fn fit(&self, train: &Data) -> Result<T::Fitted> {
        self.0.fit(&train.with_y(train.y().iter().map(|&y| y > 0.0))?)
    }

    fn uses_weights(&self) -> bool {
        self.0.uses_weights()
    }
}

/// Every step before a probe, most with several settings.
fn steps() -> Vec<Probed> {
    macro_rules! probed {
        ($($step:expr),+ $(,)?) => { vec![$(Pipeline::new($step).then(Probe).boxed()),+] };
    }
    let with_gaps = |imputer: Imputer| {
        Pipeline::new(FnStep::new(|x: &Matrix| x.mapv(|value| if value == 2.0 { f64::NAN } else { value })))
            .then(imputer)
    };
    let scaled = |column| Pipeline::new(Columns::at([column])).then(StandardScaler::new());
    probed![
        StandardScaler::new(),
        MinMaxScaler::new(),
        RobustScaler::new(),
        PolynomialFeatures::new(1),
        PolynomialFeatures::new(2),
        Elementwise::new(f64::sin),
        Elementwise::new(f64::cos),
        with_gaps(Imputer::mean()),
        with_gaps(Imputer::median().with_indicators()),
        with_gaps(Imputer::most_frequent()),
        with_gaps(Imputer::constant(9.0)),
        OneHotEncoder::new(),
        OneHotEncoder::new().max_categories(3),
        OneHotEncoder::new().min_count(4),
        OrdinalEncoder::new(),
        OnSigns(TargetEncoder::classification()),
        VarianceThreshold::new(0.0),
        VarianceThreshold::new(1.5),
        SelectKBest::regression(1),
        SelectKBest::regression(2),
        OnSigns(SelectKBest::anova(1)),
        Pca::new(1),
        Pca::new(3),
        Join::new(scaled(0), scaled(2)),
        Join::new(scaled(0), scaled(1)),
        Join::new(scaled(0), Columns::at([1])),
        Join::new(Columns::at([2]), Columns::at([1])),
    ]
}

/// Few distinct values, so that categories repeat and medians tie; the last column is the widest.
fn sample(noise: &mut Noise, rows: usize) -> Data {
    let x = Array2::from_shape_fn((rows, 3), |(_, column)| noise.below([3, 5, 12][column]) as f64);
    Dataset::new(x, (0..rows).map(|row| (0.1 + noise.uniform()) * [1.0, -0.5][row % 2])).unwrap()
}

fn predictions(step: &Probed, train: &Data, test: &Matrix) -> Vec<f64> {
    step.fit(train).unwrap().predict(test).unwrap().to_vec()
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_whole_weight_equals_that_many_copies_in_any_order(seed: u64) {
        let noise = &mut Noise(seed);
        let (data, test) = (sample(noise, 24), sample(noise, 10));
        let counts: Vec<usize> = (0..24).map(|_| noise.below(4)).collect();
        let copies: Vec<usize> = (0..24).rev().flat_map(|row| vec![row; counts[row]]).collect();
        let mut x = data.x().clone();
        (0..24).filter(|&row| counts[row] == 0).for_each(|row| x.row_mut(row).fill(1e6));
        let weighted = data.with_x(x).unwrap().with_weights(counts.iter().map(|&count| count as f64)).unwrap();
        for step in steps() {
            let expected = predictions(&step, &data.select(&copies).unwrap(), test.x());
            assert_close(&predictions(&step, &weighted, test.x()), &expected, 1e-9);
        }
    }

    #[test]
    fn shortcuts_equal_the_plain_loop(seed: u64, weighted: bool) {
        let noise = &mut Noise(seed);
        let mut data = sample(noise, 30);
        if weighted {
            data = data.with_weights((0..30).map(|_| 2.0 * noise.uniform())).unwrap();
        }
        let (all, step) = (0..steps().len(), |&index: &usize| steps().swap_remove(index));
        let plain = search_scores(all.clone(), |index| Plain(step(index)), &data);
        for (shared, plain) in search_scores(all, step, &data).iter().zip(&plain) {
            assert_close(shared, plain, 1e-9);
        }
    }

    #[test]
    fn a_held_out_prediction_ignores_the_other_held_out_rows_and_every_held_out_target(seed: u64) {
        let data = sample(&mut Noise(seed), 30);
        let (mut x, mut y) = (data.x().clone(), data.y().to_vec());
        (25..30).for_each(|row| x.row_mut(row).fill(row as f64));
        y[24..].fill(-50.0);
        let changed = Dataset::new(x, y).unwrap();
        let split = PredefinedSplit::from_pairs([(0..24, 24..30)]);
        for step in steps().into_iter().chain([Pipeline::new(TargetEncoder::regression()).then(Probe).boxed()]) {
            let [before, after] = [&data, &changed].map(|data| cross_validate(&step, data, &split).unwrap());
            prop_assert_eq!(before.predictions()[0], after.predictions()[0]);
        }
    }

    #[test]
    fn memory_order_changes_nothing(seed: u64) {
        let data = sample(&mut Noise(seed), 24);
        let by_column = data.with_x(Array2::from_shape_fn((24, 3).f(), |position| data.x()[position])).unwrap();
        for step in steps() {
            assert_close(&predictions(&step, &by_column, by_column.x()), &predictions(&step, &data, data.x()), 1e-12);
        }
    }
}

#[test]
fn odd_shapes_and_extreme_values_give_numbers_or_errors() {
    let shapes = [(1, 3), (2, 3), (4, 0), (4, 1)];
    for (shape, size) in shapes.into_iter().flat_map(|shape| [0.0, 1e-300, 1e100, f64::NAN].map(|size| (shape, size))) {
        let x = Array2::from_shape_fn(shape, |(row, column)| size * (row + column) as f64);
        let data = Dataset::new(x.clone(), (0..shape.0).map(|row| row as f64)).unwrap();
        // The last step only passes columns on, whatever their size.
        for (index, step) in steps().iter().enumerate().rev().skip(1) {
            let Ok(model) = step.fit(&data) else { continue };
            if let Ok(predicted) = model.predict(&x) {
                // Some steps pass gaps on, but none makes one.
                assert!(size.is_nan() || !predicted.iter().any(|value| value.is_nan()), "step {index} on {x}");
            }
            assert_eq!(model.predict(&Matrix::zeros((0, shape.1))).unwrap().len(), 0);
            assert_eq!(model.predict(&Matrix::zeros((1, 7))).unwrap_err().kind(), ErrorKind::InvalidData);
        }
    }
}

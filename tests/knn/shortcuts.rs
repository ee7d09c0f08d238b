//! Shared work gives what the plain loop gives, and is really shared.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use proptest::prelude::*;

use crate::common::{Noise, Plain, assert_close, seeded};
use crate::{DISTANCES, WEIGHTINGS, scaled};

type Data<Y> = Dataset<Array2<f64>, Y>;

const ROWS: usize = 36;

/// With this many columns, the data is large enough for k-fold to read it in place.
const WIDE: usize = 912;

/// Makes a value from its row and column.
type Shape = fn(&mut Noise, usize, usize) -> f64;

const SHAPES: [Shape; 9] = [
    |noise, _, column| noise.normal() * 10f64.powi(column as i32 % 3),
    |noise, _, _| noise.below(2) as f64,
    |noise, _, _| 1.7e9 + noise.below(5) as f64,
    |noise, _, _| 1e-300 * noise.below(4) as f64,
    |noise, row, _| noise.normal() + if row == 7 { 1e13 } else { 0.0 },
    |noise, row, column| noise.normal() + if (row, column) == (7, 0) { 12.0 } else { 0.0 },
    // One column is constant but for one row, and one but for rounding.
    |noise, row, column| [f64::from(row == 3), 1.0 + f64::EPSILON * (row % 2) as f64, noise.normal()][column % 3],
    |noise, row, _| (row / 2) as f64 + 1e-13 * noise.normal(),
    |_, row, column| f64::from(row % 3 == column),
];

fn sample(seed: u64, shape: usize, weighted: bool) -> (Data<f64>, Data<usize>) {
    let mut noise = Noise(seed);
    let x = Array2::from_shape_fn((ROWS, 1 + noise.below(3)), |(row, column)| SHAPES[shape](&mut noise, row, column));
    with_targets(x, noise, weighted.then_some(seed.is_multiple_of(3)))
}

fn wide(shape: Shape) -> Array2<f64> {
    let mut noise = Noise(2);
    Array2::from_shape_fn((ROWS, WIDE), |(row, column)| shape(&mut noise, row, column))
}

/// The last class has a single row. If there are weights, one of them may be `huge`.
fn with_targets(x: Array2<f64>, mut noise: Noise, huge: Option<bool>) -> (Data<f64>, Data<usize>) {
    let mut numbers = Dataset::new(x, noise.matrix(ROWS, 1)).unwrap();
    if let Some(huge) = huge {
        let weight = |row| if row == 11 && huge { 1e9 } else { [0.0, 0.3, 1.0, 2.0][noise.below(4)] };
        numbers = numbers.with_weights((0..ROWS).map(weight)).unwrap();
    }
    let classes = numbers.with_y((0..ROWS).map(|row| if row == 5 { 3 } else { noise.below(3) })).unwrap();
    (numbers, classes)
}

fn splits(kind: usize, data: &Data<f64>) -> Result<PredefinedSplit> {
    let splits = match kind {
        0..3 => LeaveOneOut.split(data),
        3 => LeaveOneOut.split(&data.clone().with_groups((0..ROWS).map(|row| row * 2 / 5))?),
        4 => KFold::new(14).split(data),
        5 => KFold::new(3).repeats(2).split(data),
        6 => Bootstrap::new(4).split(data),
        _ => return Ok(PredefinedSplit::from_pairs((26..ROWS).map(|now| (0..now, [now])))),
    }?;
    Ok(PredefinedSplit::from_pairs(splits.iter().map(|split| (split.train(), split.test().to_vec()))))
}

fn both<Y: Target, E: Estimator<Array2<f64>, Y> + Copy>(
    (model, with_scaler): (E, bool),
    data: &Data<Y>,
    splitter: &PredefinedSplit,
) -> Result<[HeldOut<Y>; 2]> {
    Ok(if with_scaler {
        [cross_validate(&scaled(model), data, splitter)?, cross_validate(&Plain(scaled(model)), data, splitter)?]
    } else {
        [cross_validate(&model, data, splitter)?, cross_validate(&Plain(model), data, splitter)?]
    })
}

/// The weighting and the distance are positions in their lists.
fn check_shortcuts(
    (numbers, classes): &(Data<f64>, Data<usize>),
    splitter: &PredefinedSplit,
    (k, weighting, distance): (usize, usize, usize),
    with_scaler: bool,
) -> Result<()> {
    let (weighting, distance) = (WEIGHTINGS[weighting], DISTANCES[distance]);
    let regressor = KnnRegressor::new(k).weighting(weighting).distance(distance);
    let [shared, plain] = both((regressor, with_scaler), numbers, splitter)?;
    assert_close(shared.predictions(), plain.predictions(), 1e-9);

    let classifier = KnnClassifier::new(k).weighting(weighting).distance(distance);
    let [shared, plain] = both((classifier, with_scaler), classes, splitter)?;
    assert_eq!(shared.predictions(), plain.predictions());
    for (shared, plain) in shared.fold_predictions().iter().zip(plain.fold_predictions()) {
        let (shared, plain) = (shared.probabilities()?, plain.probabilities()?);
        assert_eq!(shared.classes(), plain.classes());
        assert_close(shared.values(), plain.values(), 1e-9);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn shortcuts_equal_the_plain_loop(
        (seed, shape, kind) in (any::<u64>(), 0..SHAPES.len(), 0..8usize),
        (weighted, with_scaler) in (any::<bool>(), prop::bool::weighted(0.7)),
        (k, weighting, distance) in (1..9usize, 0..2usize, 0..4usize),
    ) {
        let data = sample(seed, shape, weighted);
        check_shortcuts(&data, &splits(kind, &data.0)?, (k, weighting, distance), with_scaler)?;
    }
}

#[test]
fn folds_of_large_data_equal_the_plain_loop() -> Result<()> {
    let one_hot: Shape = |_, row, column| f64::from(row % 25 == column);
    let whole_range: Shape =
        |noise, _, column| if column == 0 { [-1e308, 1e308][noise.below(2)] } else { noise.normal() };
    for (case, shape) in SHAPES.into_iter().chain([one_hot, whole_range, one_hot, SHAPES[0]]).enumerate() {
        let data = with_targets(wide(shape), Noise(case as u64), (case % 3 == 0).then_some(case == 6));
        let splitter = PredefinedSplit::from_pairs([(0..24, 24..ROWS), (8..ROWS, 0..8)]);
        check_shortcuts(&data, &splitter, (1 + case % 5, case % 2, [0, 0, 1, 0, 2, 0, 0][case % 7]), case < 11)?;
    }
    Ok(())
}

#[test]
fn a_search_scores_each_candidate_as_the_plain_loop_does() -> Result<()> {
    let grid = || grid![k = [9, 1, 4, 4], weighting = WEIGHTINGS, distance = [DISTANCES[0], DISTANCES[2]]];
    for (shape, kind) in [(0, 0), (2, 4), (1, 5), (2, 6)] {
        let (data, _) = sample(4, shape, false);
        let splitter = splits(kind, &data)?;
        let model = |k, weighting, distance| scaled(KnnRegressor::new(k).weighting(weighting).distance(distance));
        let shared = GridSearch::new(grid(), |p| model(p.k, p.weighting, p.distance), &splitter, Mse).fit(&data)?;
        for (p, row) in shared.candidates().iter().zip(shared.table().rows()) {
            let plain = cross_val_score(&Plain(model(p.k, p.weighting, p.distance)), &data, &splitter, Mse)?;
            assert_close(row.scores()?.values(), plain.values(), 1e-9);
        }
    }
    Ok(())
}

#[test]
fn a_held_out_target_changes_no_bit_of_its_prediction() -> Result<()> {
    let (data, _) = sample(1, 1, false);
    let predict = |data: &Data<f64>| cross_val_predict(&scaled(KnnRegressor::new(3)), data, LeaveOneOut);
    let changed = data.with_y([1e30].into_iter().chain(data.y()[1..].iter().copied()))?;
    assert_eq!(predict(&data)?[0], predict(&changed)?[0]);
    Ok(())
}

#[test]
fn a_held_out_row_of_large_data_changes_no_bit_of_the_rest_of_its_fold() -> Result<()> {
    let model = scaled(KnnRegressor::new(3).weighting(Weighting::Distance));
    let predict = |data: &Data<f64>| cross_val_predict(&model, data, KFold::new(2).in_order());
    let (data, _) = with_targets(wide(SHAPES[0]), Noise(1), None);
    let mut x = data.x().clone();
    x.row_mut(0).fill(3.0);
    let changed = Dataset::new(x, [1e30].into_iter().chain(data.y()[1..].iter().copied()))?;
    assert_eq!(predict(&data)?.to_vec()[1..ROWS / 2], predict(&changed)?.to_vec()[1..ROWS / 2]);
    Ok(())
}

#[test]
fn a_larger_k_in_the_search_changes_no_bit_of_a_wide_tie() -> Result<()> {
    // Scaling breaks these ties by a few ulps.
    let x =
        Array2::from_shape_fn((60, 30), |(row, column)| f64::from(row % 30 == column) * (1.0 + column as f64 / 7.0));
    let (data, splitter) = (Dataset::new(x, Noise(3).matrix(60, 1))?, KFold::new(2).in_order());
    let model = |&k: &usize| scaled(KnnRegressor::new(k));
    let search = GridSearch::new([4, 29], model, &splitter, Mse).fit(&data)?;
    assert_eq!(
        search.table().rows()[0].scores()?.values(),
        cross_val_score(&model(&4), &data, splitter, Mse)?.values()
    );
    Ok(())
}

#[test]
fn the_thread_count_changes_no_bit() -> Result<()> {
    let mut noise = Noise(8);
    let model = scaled(KnnRegressor::new(3).weighting(Weighting::Distance));
    for (columns, folds) in [(4, 2), (4, 200), (170, 2)] {
        let data = Dataset::new(noise.matrix(200, columns), noise.matrix(200, 1))?;
        let predict = |jobs| CrossValidation::new(KFold::new(folds)).jobs(jobs).predict(&model, &data);
        assert_eq!(predict(1)?, predict(3)?);
    }
    Ok(())
}

/// Counts the fits and the searches within a fold that reach the model.
struct Counted<'a>(KnnRegressor, &'a [AtomicUsize; 2]);

impl Estimator<Array2<f64>, f64> for Counted<'_> {
    type Model = KnnRegressorModel<f64>;

    fn fit(&self, train: &Data<f64>) -> Result<Self::Model> {
        self.1[0].fetch_add(1, Relaxed);
        self.0.fit(train)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        Estimator::<Array2<f64>, f64>::shares_work_with(&self.0, &other.0)
    }

    fn across_candidates(all: &[&Self], train: &Data<f64>, test: &Array2<f64>, fold: Fold<'_, f64>) {
        all[0].1[1].fetch_add(1, Relaxed);
        KnnRegressor::across_candidates(&all.iter().map(|one| &one.0).collect::<Vec<_>>(), train, test, fold);
    }

    fn applies(&self, scaling: Scaling) -> bool {
        scaling == Scaling::Standard
    }

    fn across_folds(all: &[&Self], data: &Data<f64>, scaling: Scaling, folds: Folds<'_, f64>) {
        KnnRegressor::across_folds(&all.iter().map(|one| &one.0).collect::<Vec<_>>(), data, scaling, folds);
    }
}

fn fits_and_searches(data: &Data<f64>, folds: usize) -> Result<[usize; 2]> {
    let counts = [0, 0].map(AtomicUsize::new);
    let distances = [Distance::Euclidean, Distance::Minkowski(2.0), Distance::Manhattan];
    let model = |k, weighting, distance| Counted(KnnRegressor::new(k).weighting(weighting).distance(distance), &counts);
    let grid = grid![k = [1, 5], weighting = WEIGHTINGS, distance = distances];
    GridSearch::new(grid, |p| scaled(model(p.k, p.weighting, p.distance)), KFold::new(folds), Mse).fit(data)?;
    Ok(counts.map(AtomicUsize::into_inner))
}

#[test]
fn a_grid_takes_one_search_for_each_fold_and_distance() -> Result<()> {
    assert_eq!(fits_and_searches(&sample(1, 0, false).0, 3)?, [1, 3 * 2]);
    Ok(())
}

#[test]
fn folds_of_large_data_are_copied_only_where_a_scaler_would_blur_a_distance() -> Result<()> {
    let mut x = wide(SHAPES[0]);
    assert_eq!(fits_and_searches(&with_targets(x.clone(), Noise(1), None).0, 2)?, [1, 0]);
    let twin = x.row(0).to_owned();
    (1..ROWS).step_by(2).for_each(|row| x.row_mut(row).assign(&(&twin * (1.0 + 1e-9 * row as f64))));
    assert_eq!(fits_and_searches(&with_targets(x, Noise(1), None).0, 2)?, [1, 2 * 2]);
    Ok(())
}

/// Each row of the first `1 / copies` is repeated, with each value as `change` leaves it.
fn near_copies(copies: usize, mut change: impl FnMut(f64) -> f64) -> (Data<f64>, Data<usize>) {
    let first = Noise(5).matrix(ROWS / copies, 4);
    let value = |(row, column)| match first[[row % first.nrows(), column]] {
        value if row < first.nrows() => value,
        value => change(value),
    };
    with_targets(Array2::from_shape_fn((ROWS, 4), value), Noise(6), None)
}

#[test]
fn leave_one_out_serves_twins_rounded_to_f32() -> Result<()> {
    let data = near_copies(2, |value| f64::from(value as f32));
    assert_eq!(fits_and_searches(&data.0, ROWS)?, [1, 0]);
    let splitter = splits(0, &data.0)?;
    [(1, 0, 0), (1, 1, 1), (2, 1, 0), (5, 0, 2), (5, 1, 3)]
        .into_iter()
        .try_for_each(|settings| check_shortcuts(&data, &splitter, settings, true))
}

#[test]
fn near_copies_at_any_distance_equal_the_plain_loop() -> Result<()> {
    let mut noise = Noise(7);
    for (copies, power) in [2, 3].into_iter().flat_map(|copies| (6..=16).step_by(2).map(move |power| (copies, power))) {
        // Few steps, so that some copies are exact and some distances tie.
        let data = near_copies(copies, |value| value + 0.1f64.powi(power) * (noise.below(3) as f64 - 1.0));
        let splitter = splits(0, &data.0)?;
        for settings in [(1, 0, 2), (1, 1, 0), (3, 0, 1), (3, 1, 0)] {
            check_shortcuts(&data, &splitter, settings, true)?;
        }
    }
    Ok(())
}

#[test]
fn leave_one_out_declines_only_the_split_that_holds_an_outlier() -> Result<()> {
    let (data, _) = sample(1, 0, false);
    assert_eq!(fits_and_searches(&data, ROWS)?, [1, 0]);
    assert_eq!(fits_and_searches(&data.clone().with_weights((1..=36).map(f64::from))?, ROWS)?, [1, 0]);
    let mut x = data.x().clone();
    x[[4, 0]] = 200.0;
    assert_eq!(fits_and_searches(&data.with_x(x)?, ROWS)?, [1, 2]);
    Ok(())
}

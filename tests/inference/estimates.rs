//! The .632 estimates, the parts of squared error, and the winner's optimism.

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error, column};
use crate::simulation::draw;
use crate::{Echo, Spy, mean};

#[test]
fn point_632_plus_sees_through_a_model_that_memorises_noise() {
    let data = Dataset::new(Noise(1).matrix(120, 2), (0..120).map(|row| row % 2)).unwrap();
    let scores = out_of_bag_scores(&KnnClassifier::new(1), &data, Bootstrap::new(20), Accuracy).unwrap();
    assert_eq!((scores.apparent(), scores.no_information(), scores.fits()), (1.0, 0.5, 21));
    // Efron and Tibshirani's example: errors of 0.316 and 0.5.
    assert!((scores.point_632() - 0.684).abs() < 0.06 && (scores.point_632_plus() - 0.5).abs() < 0.1, "{scores}");
}

#[test]
fn point_632_plus_weights_the_two_scores_by_the_overfitting_rate() {
    let (data, model) = (draw::<f64>(30, &mut Noise(2)), KnnRegressor::new(2));
    let scores = out_of_bag_scores(&model, &data, Bootstrap::new(10), Mse).unwrap();
    let predicted = model.fit(&data).unwrap().predict(data.x()).unwrap().to_vec();
    let apparent = Mse.compute(data.y(), &predicted).unwrap();
    let pairs: Vec<f64> = data.y().iter().flat_map(|y| predicted.iter().map(move |p| (y - p).powi(2))).collect();
    let out_of_bag = cross_val_score(&model, &data, Bootstrap::new(10), Mse).unwrap().mean();
    let weight = 0.632 / (1.0 - 0.368 * (out_of_bag - apparent) / (mean(&pairs) - apparent));
    let expected = [0.632, weight].map(|weight| weight * out_of_bag + (1.0 - weight) * apparent);
    assert_close(&[scores.point_632(), scores.point_632_plus()], &expected, 1e-12);
}

#[test]
fn the_overfitting_rate_stays_within_zero_and_one() {
    let run = |x: Vec<f64>, y: Vec<f64>| {
        out_of_bag_scores(&Echo, &Dataset::new(x, y).unwrap(), Bootstrap::new(5), Mse).unwrap()
    };
    let flat = run(vec![1.0; 5], vec![1.0; 5]);
    assert_eq!((flat.overfitting_rate(), flat.point_632_plus()), (0.0, 0.0));
    assert_eq!(run(vec![1.0, 2.0, 3.0], vec![3.0, 2.0, 1.0]).overfitting_rate(), 0.0);
    let alternating = Dataset::new(column((0..20).map(f64::from)), (0..20).map(|row| row % 2)).unwrap();
    let worse_than_chance =
        out_of_bag_scores(&KnnClassifier::new(1), &alternating, Bootstrap::new(9), Accuracy).unwrap();
    assert_eq!(worse_than_chance.overfitting_rate(), 1.0);
    assert_close(&[worse_than_chance.point_632_plus()], &[0.632 * worse_than_chance.out_of_bag() + 0.368 * 0.5], 1e-12);
}

#[test]
fn the_no_information_score_obeys_weights_and_scales_to_many_rows() {
    let score = |data: Result<_>| {
        out_of_bag_scores(&Echo, &data.unwrap(), Bootstrap::new(2), Accuracy).unwrap().no_information()
    };
    let rows =
        |count: usize| Dataset::new((0..count).map(|row| row % 2).collect::<Vec<_>>(), (0..count).map(|row| row % 2));
    assert_close(&[score(rows(10).unwrap().with_weights([3.0, 1.0].repeat(5)))], &[10.0 / 16.0], 1e-14);
    assert_close(&[score(rows(1500))], &[0.5], 0.004);
}

/// The number of rows that it is asked to score, whatever their weights.
struct RowCount(Wants);

impl<Y> Scorer<Y> for RowCount {
    fn name(&self) -> String {
        "rows".into()
    }

    fn goal(&self) -> Goal {
        Goal::Minimize
    }

    fn wants(&self) -> Wants {
        self.0
    }

    fn score(&self, truth: &[Y], _: &Predictions<Y>, _: Option<&[f64]>) -> Result<f64> {
        Ok(truth.len() as f64)
    }
}

#[test]
fn the_no_information_score_of_many_classes_copies_at_most_64_megabytes() -> Result<()> {
    let data = Dataset::new(vec![(); 256], 0..256)?;
    let pairs = |wants| out_of_bag_scores(&MostFrequentBaseline, &data, Bootstrap::new(2), RowCount(wants));
    assert_eq!(pairs(Wants::LABELS)?.no_information(), 256.0 * 256.0);
    assert_eq!(pairs(Wants::PROBABILITIES)?.no_information() * 256.0 * 8.0, f64::from(64 << 20));
    Ok(())
}

#[test]
fn out_of_bag_scores_of_rows_that_all_have_weight_zero_are_refused() -> Result<()> {
    let data = Dataset::new(vec![0.0; 6], [0.0; 6])?.with_weights([1.0, 0.0, 0.0, 0.0, 0.0, 0.0])?;
    let scores = out_of_bag_scores(&Echo, &data.select(&[1, 2, 3, 4, 5])?, Bootstrap::new(2), RowCount(Wants::LABELS));
    assert_error(scores, ErrorKind::InvalidData, &["weight 0"]);
    Ok(())
}

#[test]
fn the_mean_of_a_line_has_the_bias_variance_and_noise_on_paper() {
    let mut noise = Noise(4);
    let x: Vec<f64> = (0..3000).map(|_| 2.0 * noise.normal()).collect();
    let data = Dataset::new(x.clone(), x.iter().map(|x| x + noise.normal())).unwrap();
    let study = BiasVariance::new(HoldOut::rows(2000)).draws(150).subsamples(10);
    let parts = study.run_with_truth(&MeanBaseline, &data, |x| x.clone().into()).unwrap();
    assert_close(&[parts.bias_squared() / 4.0, parts.noise().unwrap()], &[1.0, 1.0], 0.1);
    assert_close(&[parts.variance()], &[5.0 / 10.0], 0.3);
}

#[test]
fn the_parts_obey_weights_and_groups() {
    let data = Dataset::new(vec![0.0; 8], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 3.0]).unwrap();
    let data = data
        .with_groups([0, 0, 1, 1, 2, 2, 3, 3])
        .unwrap()
        .with_weights([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 3.0, 1.0])
        .unwrap();
    let mut splits = Splits::new(8);
    splits.push_complement([6, 7]);
    let spy = Spy(|train: &Dataset<_, f64>| {
        assert!((0..3).all(|group| train.groups().unwrap().iter().filter(|&&known| known == group).count() % 2 == 0));
    });
    let parts = bias_variance(&spy, &data, &splits).unwrap();
    assert_eq!(parts.to_string(), "squared error 3.000 = bias² and noise 3.000 + variance 0.000 (200 fits)");

    let study = BiasVariance::new(&splits);
    assert_error(study.clone().draws(1).run(&Echo, &data), ErrorKind::InvalidSetting, &["draws = 1"]);
    assert_error(study.clone().subsamples(3).run(&Echo, &data), ErrorKind::InvalidSetting, &["3 training groups"]);
    assert_error(
        study.run_with_truth(&Echo, &data, |_| Array1::zeros(5)),
        ErrorKind::InvalidOutput,
        &["true function"],
    );
    assert_error(study.run(&Echo, &data.with_times(0..8).unwrap()), ErrorKind::Unsupported, &["ignoring_time"]);
}

#[test]
fn the_parts_ignore_whatever_a_test_row_of_weight_zero_holds() -> Result<()> {
    let data = Dataset::new(vec![0.0, 0.0, 1.0, 1e300, 0.0], [0.0, 0.0, 3.0, 0.0, f64::NAN])?;
    let mut splits = Splits::new(5);
    splits.push_complement(2..5);
    let parts =
        |weights: [f64; 5]| BiasVariance::new(&splits).draws(2).run(&Echo, &data.clone().with_weights(weights)?);
    assert_eq!(parts([1.0, 1.0, 1.0, 0.0, 0.0])?.expected_error(), 4.0);
    assert_error(parts([1.0, 1.0, 0.0, 0.0, 0.0]), ErrorKind::InvalidData, &["every test row has weight 0"]);
    Ok(())
}

/// Predicts one column, whatever it is trained on.
struct Column(usize);

impl Estimator<Array2<bool>, bool> for Column {
    type Model = Self;

    fn fit(&self, _: &Dataset<Array2<bool>, bool>) -> Result<Self> {
        Ok(Self(self.0))
    }
}

impl Model<Array2<bool>, bool> for Column {
    fn predict(&self, x: &Array2<bool>) -> Result<Array1<bool>> {
        Ok(x.column(self.0).to_owned())
    }
}

fn coin_flips(seed: u64) -> Dataset<Array2<bool>, bool> {
    let mut noise = Noise(seed << 32);
    Dataset::new(noise.matrix(40, 12).mapv(|x| x > 0.0), (0..40).map(|row| row % 2 == 0)).unwrap()
}

#[test]
fn the_correction_takes_a_winner_on_noise_back_to_chance() {
    for folds in [KFold::new(5), KFold::new(5).repeats(3)] {
        let run = |seed| {
            let tuned =
                GridSearch::new(0..12, |&column| Column(column), &folds, Accuracy).fit(&coin_flips(seed)).unwrap();
            (tuned.best_scores().mean(), tuned.optimism().unwrap().corrected_score())
        };
        let (best, corrected): (Vec<f64>, Vec<f64>) = (0..25).map(run).unzip();
        assert!(mean(&best) > 0.6 && (mean(&corrected) - 0.5).abs() < 0.035, "{} {}", mean(&best), mean(&corrected));
    }
}

#[test]
fn the_correction_removes_most_of_the_luck_of_tuned_neighbours_on_noise() {
    let run = |seed: u64| {
        let mut noise = Noise(seed << 32);
        let data = Dataset::new(noise.matrix(40, 2), (0..40).map(|_| noise.uniform() < 0.5)).unwrap();
        let search = GridSearch::new((1..20).step_by(2), |&k| KnnClassifier::new(k), KFold::new(5), Accuracy);
        let tuned = search.fit(&data).unwrap();
        (tuned.best_scores().mean(), tuned.optimism().unwrap().corrected_score())
    };
    let (best, corrected): (Vec<f64>, Vec<f64>) = (0..40).map(run).unzip();
    assert!(mean(&best) > 0.56 && (mean(&corrected) - 0.5).abs() < 0.04, "{} {}", mean(&best), mean(&corrected));
}

#[test]
fn a_winner_that_always_wins_has_no_optimism() {
    let data = coin_flips(0);
    let data = data.with_y(data.x().column(3).to_vec()).unwrap();
    let tuned = GridSearch::new(0..6, |&column| Column(column), KFold::new(4), Accuracy).fit(&data).unwrap();
    let optimism = tuned.optimism().unwrap();
    assert_eq!(optimism.bias(), 0.0);
    let printed = optimism.to_string();
    assert!(printed.starts_with("accuracy 1.000, corrected from 1.000 as the best of 6 candidates (no new fits)"));
    assert!(printed.contains("removes only part of the luck"));
    let raced = GridSearch::new(0..6, |&column| Column(column), KFold::new(4), Accuracy).racing().fit(&data).unwrap();
    assert!(raced.table().rows().iter().any(|row| row.dropped().is_some()));
    assert_eq!(raced.optimism().unwrap().bias(), 0.0);
}

#[test]
fn the_correction_takes_the_winner_of_a_race_on_noise_back_to_chance() {
    for folds in [&KFold::new(8) as &dyn Splitter<_, _>, &TimeSeriesSplit::new(7)] {
        let run = |seed| {
            let search = GridSearch::new(0..12, |&column| Column(column), folds, Accuracy).racing();
            let tuned = search.fit(&coin_flips(seed)).unwrap();
            (tuned.best_scores().mean(), tuned.optimism().unwrap().corrected_score())
        };
        let (best, corrected): (Vec<f64>, Vec<f64>) = (0..50).map(run).unzip();
        assert!(mean(&best) > 0.58 && (mean(&corrected) - 0.5).abs() < 0.035, "{} {}", mean(&best), mean(&corrected));
    }
}

#[test]
fn a_loss_is_corrected_upward() {
    let data = draw::<f64>(40, &mut Noise(6));
    let tuned = GridSearch::new(1..12, |&k| KnnRegressor::new(k), KFold::new(8), Mse).fit(&data).unwrap();
    assert!(tuned.optimism().unwrap().corrected_score() > tuned.best_scores().mean());
}

#[test]
fn searches_that_the_correction_cannot_replay_are_refused() {
    let (data, build) = (coin_flips(1), |&column: &usize| Column(column));
    let single = GridSearch::new(0..4, build, HoldOut::new(0.3), Accuracy).fit(&data).unwrap();
    assert_error(single.optimism(), ErrorKind::Unsupported, &["several folds"]);
    let pooled = GridSearch::new(0..4, build, KFold::new(4), Pooled(Accuracy)).fit(&data).unwrap();
    assert_error(pooled.optimism(), ErrorKind::Unsupported, &["Pooled"]);
    let halved = GridSearch::new(1..10, |&k| KnnRegressor::new(k), KFold::new(3), Mse).halving();
    let halved = halved.fit(&draw::<f64>(600, &mut Noise(1))).unwrap();
    assert_error(halved.optimism(), ErrorKind::Unsupported, &["dropped", "cross_val_score"]);
}

#[test]
fn repeated_hold_outs_whose_sizes_add_up_like_folds_get_no_correction() -> Result<()> {
    let data = Dataset::new(vec![(); 20], (0..20).map(f64::from))?;
    let tuned = GridSearch::new([()], |()| MeanBaseline, HoldOut::new(0.2).repeats(5), Mse).fit(&data)?;
    assert_eq!(tuned.best_scores().repeats(), 5);
    assert_error(tuned.optimism(), ErrorKind::Unsupported, &["do not overlap"]);
    Ok(())
}

#[test]
fn forward_folds_are_corrected_with_or_without_a_window() -> Result<()> {
    let data = coin_flips(2).with_times(0..40)?;
    let optimism = |folds| GridSearch::new(0..12, |&column| Column(column), folds, Accuracy).fit(&data)?.optimism();
    assert!(optimism(TimeSeriesSplit::new(4))?.bias() > 0.0);
    assert_eq!(optimism(TimeSeriesSplit::new(4).window(4))?, optimism(TimeSeriesSplit::new(4))?);
    Ok(())
}

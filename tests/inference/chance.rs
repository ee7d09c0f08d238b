use foldwise::prelude::*;

use crate::common::{Noise, assert_error};
use crate::designs::relabelled_patients;
use crate::simulation::{draw, uniform};
use crate::{Echo, Spy};

#[test]
fn a_model_with_signal_beats_every_permutation_for_a_gain_and_a_loss() {
    let (data, model) = (draw::<f64>(40, &mut Noise(1)), LinearRegression::new());
    let loss = permutation_test_score(&model, &data, KFold::new(3), Mse, 19).unwrap();
    assert_eq!(loss.score(), cross_val_score(&model, &data, KFold::new(3), Mse).unwrap().mean());
    assert!(loss.to_string().ends_with("by chance, p = 0.050 (19 permutations, 60 fits)"), "{loss}");
    assert_eq!(permutation_test_score(&model, &data, KFold::new(3), Pooled(R2), 19).unwrap().p_value(), 0.05);
}

#[test]
fn scores_that_differ_only_by_rounding_are_ties() {
    let data = Dataset::new(vec![0.0; 30], (1..=30).map(|row| f64::from(row) / 10.0)).unwrap();
    let test = permutation_test_score(&Echo, &data, KFold::new(3), Mse, 50).unwrap();
    assert!(test.permuted_scores().iter().any(|&score| score != test.score()));
    assert_eq!(test.p_value(), 1.0);
}

#[test]
fn labels_that_are_constant_within_groups_move_as_whole_groups_with_their_weights() {
    let groups = [0, 0, 0, 1, 2, 2, 3, 3, 3, 3, 4, 5];
    let y = groups.map(|group| group < 2);
    let data = Dataset::new(y.to_vec(), y).unwrap().with_groups(groups).unwrap();
    let data = data.with_weights(y.map(|y| if y { 2.0 } else { 1.0 })).unwrap();
    let spy = Spy(|train: &Dataset<_, bool>| {
        let (groups, y) = (train.groups().unwrap(), train.y());
        assert!((1..y.len()).all(|row| groups[row] != groups[row - 1] || y[row] == y[row - 1]));
        assert!(y.iter().zip(train.weights().unwrap()).all(|(&y, &weight)| y == (weight == 2.0)));
    });
    let test = permutation_test_score(&spy, &data, KFold::new(2), Accuracy, 299).unwrap();
    // One in 15 ways to label the groups is the real one.
    assert!((test.p_value() - 1.0 / 15.0).abs() < 0.03 && test.to_string().contains("of whole groups"), "{test}");
}

#[test]
fn a_group_takes_anothers_targets_in_their_order() {
    let data = Dataset::new((0..30).collect::<Vec<usize>>(), 0..30).unwrap().with_groups((0..30).map(|row| row / 3));
    let spy = Spy(|train: &Dataset<Vec<usize>, usize>| {
        assert!(train.y().chunks(3).all(|y| y[0] % 3 == 0 && y[1] == y[0] + 1 && y[2] == y[0] + 2));
    });
    let test = permutation_test_score(&spy, &data.unwrap(), KFold::new(2), Accuracy, 19).unwrap();
    assert!(test.to_string().contains("p = 0.050 (19 permutations of whole groups,"), "{test}");
}

#[test]
fn one_relabelled_visit_does_not_change_the_null() {
    let data = relabelled_patients(&mut Noise(1));
    let test = permutation_test_score(&KnnClassifier::new(9), &data, KFold::new(4), Accuracy, 19);
    assert_eq!(test.unwrap().p_value(), 0.05);
}

#[test]
fn labels_stay_within_their_group_on_request() {
    let data = Dataset::new((0..12).collect::<Vec<usize>>(), 0..12).unwrap().with_groups((0..12).map(|row| row / 3));
    let spy =
        Spy(|train: &Dataset<Vec<usize>, usize>| assert!(train.x().iter().zip(train.y()).all(|(x, y)| x / 3 == y / 3)));
    let test = PermutationTest::new(KFold::new(2), 19).within_groups().run(&spy, &data.unwrap(), Accuracy).unwrap();
    assert!(test.to_string().contains("p = 0.050 (19 permutations within groups"), "{test}");
}

#[test]
fn noise_is_rejected_about_as_often_as_the_level() {
    let rejects = |&seed: &u64| {
        let noise = &mut Noise(seed << 32);
        let data = draw::<f64>(12, noise).with_x(uniform(12, noise).column(0).to_vec()).unwrap();
        PermutationTest::new(KFold::new(2), 9).seed(seed).run(&Echo, &data, Mse).unwrap().p_value() <= 0.2
    };
    let rejected = (0..200).filter(rejects).count();
    assert!((25..=55).contains(&rejected), "{rejected}");
}

#[test]
fn every_kind_of_run_can_be_cancelled() {
    let (data, handle) = (draw::<f64>(20, &mut Noise(2)), CancelHandle::new());
    handle.cancel();
    let results = [
        PermutationTest::new(KFold::new(2), 9).cancel_with(&handle).run(&MeanBaseline, &data, Mse).map(drop),
        GeneralizationInterval::new().cancel_with(&handle).run(&MeanBaseline, &data, Mse).map(drop),
        OutOfBag::new(Bootstrap::new(5)).cancel_with(&handle).run(&MeanBaseline, &data, Mse).map(drop),
        BiasVariance::new(HoldOut::new(0.5)).cancel_with(&handle).run(&MeanBaseline, &data).map(drop),
        Resampling::new().cancel_with(&handle).bootstrap(&data, |sample| sample.y()[0]).map(drop),
    ];
    results.into_iter().for_each(|result| assert_error(result, ErrorKind::Stopped, &["cancelled"]));
}

#[test]
fn threads_change_nothing_and_bad_requests_are_refused() {
    let data = draw::<f64>(20, &mut Noise(2));
    let run = |test: PermutationTest<KFold>, data| test.run(&MeanBaseline, data, Mae);
    let test = |permutations| PermutationTest::new(KFold::new(3).ignoring_time(), permutations);
    assert_eq!(run(test(9).jobs(1), &data).unwrap(), run(test(9).jobs(3), &data).unwrap());
    assert_error(run(test(0), &data), ErrorKind::InvalidSetting, &["0 permutations"]);
    assert_error(run(test(usize::MAX), &data), ErrorKind::TooLarge, &[]);
    assert_error(run(test(9).within_groups(), &data), ErrorKind::InvalidSetting, &["no groups"]);
    let timed = data.clone().with_times(0..20).unwrap();
    assert_error(run(test(9), &timed), ErrorKind::Unsupported, &["times", "ignoring_time"]);
    assert!(run(test(9).ignoring_time(), &timed).is_ok());
}
